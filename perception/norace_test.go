//go:build !race

package perception

const underRace = false
