package scenarios

import (
	"slices"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

// fileKind is worded for messages.
type fileKind string

const (
	uiKind      fileKind = "a UI scenario"
	serverKind  fileKind = "a server scenario"
	hybridKind  fileKind = "a hybrid scenario"
	suiteKind   fileKind = "a suite"
	notScenario fileKind = "not a scenario"
	// undecided is a UI or a server scenario with no step to tell which.
	undecided fileKind = "a scenario"
)

var kindWords = lang.Words[fileKind]{uiKind, serverKind, hybridKind, suiteKind, notScenario, undecided}

// In implements lang.Translatable.
func (k fileKind) In(l lang.Language) string { return kindWords.In(l, k) }

// kindOf recognises a file by its content. It sees through a mistyped key, so that the mistake can be named.
func kindOf(root *node) fileKind {
	switch {
	case root.Kind != strictyaml.Mapping:
		return notScenario
	case root.Get("steps") != nil:
		return kindOfSteps(root.Get("steps"))
	case root.Get("scenarios") != nil:
		return suiteKind
	case hasAny(root, "ui", "arrange", "assert"):
		return hybridKind
	}
	for _, member := range root.Children {
		if strictyaml.DidYouMean(member.Key, []string{"scenarios"}).String() != "" {
			return suiteKind
		}
		if strictyaml.DidYouMean(member.Key, []string{"steps"}).String() != "" {
			return kindOfSteps(member)
		}
	}
	if root.Get("oko") != nil {
		return undecided
	}
	return notScenario
}

func kindOfSteps(steps *node) fileKind {
	for _, step := range steps.Items() {
		if step.Get("action") != nil {
			return uiKind
		}
		if step.Get("request") != nil {
			return serverKind
		}
	}
	return undecided
}

func hasAny(mapping *node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return mapping.Get(key) != nil })
}
