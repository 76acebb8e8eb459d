// Package family holds the facts on model families that the prompt, the parser and the model client share.
package family

import (
	"regexp"
	"strings"

	"oko/internal/lang"
)

// Family names a group of models that were trained on one action language.
type Family string

// The families. Native is Oko's own language, for models that have none.
const (
	Native   Family = "native"
	UITARS10 Family = "ui-tars-1.0"
	UITARS15 Family = "ui-tars-1.5"
	Doubao   Family = "doubao"
	Qwen25VL Family = "qwen2.5-vl"
	Qwen3VL  Family = "qwen3-vl"
	GLMV     Family = "glm-v"
	Gemini   Family = "gemini"
)

// All lists the families, Native first.
func All() []Family {
	return []Family{Native, UITARS10, UITARS15, Doubao, Qwen25VL, Qwen3VL, GLMV, Gemini}
}

// Parse returns the family with the given name, in any case.
func Parse(name string) (Family, error) {
	return oneOf(lang.Text("model family"), name, All())
}

func oneOf[T ~string](subject, name string, known []T) (T, error) {
	names := make([]string, len(known))
	for i, candidate := range known {
		if strings.EqualFold(strings.TrimSpace(name), string(candidate)) {
			return candidate, nil
		}
		names[i] = string(candidate)
	}
	return "", lang.Errorf("unknown %s %q: use one of %s", subject, name, strings.Join(names, ", "))
}

// namePatterns is searched in order. The hosted doubao-1.5-ui-tars answers on the grid, unlike the open
// UI-TARS 1.5, while "Seed" is also the name of the organisation that publishes the open weights.
var namePatterns = []struct {
	pattern *regexp.Regexp
	family  Family
}{
	{regexp.MustCompile(`doubao|ui-?tars-?2([^b\d]|$)`), Doubao},
	{regexp.MustCompile(`ui-?tars-?v?1[.-]5`), UITARS15},
	{regexp.MustCompile(`ui-?tars`), UITARS10},
	{regexp.MustCompile(`\bseed-?\d`), Doubao},
	{regexp.MustCompile(`qwen-?3-?vl|qwen-?3\.[5-9]|qwen-?3-[5-9]-|gui-?owl-?1[.-]5|\bmai-?ui`), Qwen3VL},
	{regexp.MustCompile(`qwen-?2[.-]?5-?vl|gui-?owl`), Qwen25VL},
	{regexp.MustCompile(`glm-?(\d+([.p-]\d+)?)?-?v\b`), GLMV},
	{regexp.MustCompile(`gemini`), Gemini},
}

// Guess tells the family from a model's name as a provider spells it. An unknown model is Native.
func Guess(modelName string) Family {
	name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(modelName))
	for _, p := range namePatterns {
		if p.pattern.MatchString(name) {
			return p.family
		}
	}
	return Native
}

// Coordinates is the space in which the family was trained to point.
func (f Family) Coordinates() Coordinates {
	switch f {
	case UITARS15, Qwen25VL:
		return QwenPixels
	case UITARS10, Doubao, Qwen3VL, GLMV, Gemini:
		return Grid
	default:
		return Pixels
	}
}
