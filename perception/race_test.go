//go:build race

package perception

// underRace is set when the race detector makes work on pixels about ten times slower.
const underRace = true
