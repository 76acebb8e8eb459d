package prompt

import (
	"fmt"
	"slices"
	"strings"
)

// spell writes a call of one of our own verbs the way that a dialect writes its calls. The arguments are
// pairs of a name and a sample value; a sample in double quotes is a text.
func spell(dialect, verb string, arguments ...string) string {
	var written []string
	for pair := range slices.Chunk(arguments, 2) {
		name, sample := pair[0], pair[1]
		switch dialect {
		case "native":
			written = append(written, sample)
		case "qwen", "gemini":
			written = append(written, fmt.Sprintf("%q: %s", name, sample))
		default:
			written = append(written, name+"="+strings.ReplaceAll(sample, `"`, "'"))
		}
	}
	switch dialect {
	case "native":
		return strings.ToUpper(verb) + "(" + strings.Join(written, ", ") + ")"
	case "qwen":
		written = slices.Insert(written, 0, fmt.Sprintf(`"action": %q`, verb))
		return `{"name": "computer_use", "arguments": {` + strings.Join(written, ", ") + "}}"
	case "gemini":
		return fmt.Sprintf(`{"name": %q, "args": {%s}}`, verb, strings.Join(written, ", "))
	default:
		return verb + "(" + strings.Join(written, ", ") + ")"
	}
}
