package prompt

import (
	"fmt"
	"strings"
)

// Explore returns the task of a model that is to explore toward a goal.
func Explore(goal string) (string, error) {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, "explore.txt", goal); err != nil {
		return "", fmt.Errorf("prompt template explore.txt: %w", err)
	}
	return strings.TrimSpace(out.String()), nil
}
