package scenarios

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"oko/internal/about"
	"oko/internal/lang"
	"oko/internal/strictyaml"
	"oko/internal/textfile"
)

const (
	maxFileBytes = 1 << 20
	// maxStageBytes bounds all the files that one file names as its stages.
	maxStageBytes = 16 << 20
	// maxStageValues bounds them once their aliases are expanded. A value takes far more memory than its text.
	maxStageValues = 2_000_000
	// maxProblems is how many problems an error lists.
	maxProblems   = 100
	formatVersion = about.ScenarioFormat
)

type (
	// Problem is one fault of a file, with its line.
	Problem = strictyaml.Problem
	// Problems is the error that Load returns: the faults of a file and of its stages. The 101st counts the rest.
	Problems = strictyaml.Problems

	node = strictyaml.Node
)

// Load reads and validates a scenario file of any kind, in YAML or JSON, with the stages that it names
// by path. The error, if any, is Problems.
func Load(path string) (*File, error) {
	text, problems := readText(path)
	if problems != nil {
		return nil, problems
	}
	return Parse(path, text)
}

// Parse is Load for UTF-8 text that is already in memory. The path names it in errors and locates its stages.
func Parse(path string, text []byte) (*File, error) {
	var l loader
	file := &File{Path: path}
	if root := l.parse(path, text); root != nil {
		l.load(root, file)
	}
	if problems, found := errors.AsType[Problems](l.problems.Err()); found {
		return nil, firstOf(problems)
	}
	return file, nil
}

// firstOf keeps a file with one mistake on every line from flooding a console or a model.
func firstOf(problems Problems) Problems {
	if len(problems) <= maxProblems+1 {
		return problems
	}
	next, first := problems[maxProblems], slices.Clone(problems[:maxProblems])
	first.Addf(&node{File: next.File, Line: next.Line}, "%d more problems start here", len(problems)-maxProblems)
	return first
}

func readText(path string) ([]byte, Problems) {
	text, err := textfile.Read(path, maxFileBytes)
	if failure, ok := errors.AsType[*textfile.Error](err); ok {
		return nil, Problems{{File: path, Line: failure.Line, Message: failure.Err.Error()}}
	}
	return text, nil
}

// loader checks a file as a tree of nodes, which know their lines. On the way it rewrites shorthands and
// stage paths in place, so that the tree then decodes into the plain types.
type loader struct {
	problems Problems
	// answers holds the aliases of server answers saved so far. It is nil where there can be none.
	answers                 map[string]bool
	stageBytes, stageValues int
}

func (l *loader) parse(path string, text []byte) *node {
	root, problems := strictyaml.Parse(path, text)
	if root == nil && problems == nil {
		problems = Problems{{File: path, Message: lang.Text("the file is empty")}}
	}
	l.problems = append(l.problems, problems...)
	return root
}

func (l *loader) load(root *node, file *File) {
	kind := kindOf(root)
	if kind == notScenario {
		l.problems.Addf(root, `this is not a scenario: it has no "steps", "ui" or "scenarios"`)
		return
	}
	own, readable := l.version(root)
	if !readable {
		return
	}
	if kind != uiKind {
		l.answers = map[string]bool{"run": true}
	}
	var into any
	switch kind {
	case serverKind:
		into = &file.Server
		l.server(root, own)
	case hybridKind:
		into = &file.Hybrid
		l.values(root, reflect.TypeFor[Hybrid](), own)
		l.stages(root, hybridStages, own)
	case suiteKind:
		into = &file.Suite
		l.suite(root, own)
	default:
		into = &file.UI
		l.ui(root, own)
	}
	l.problems = append(l.problems, root.Decode(into)...)
}

// version reports whether a scenario is in Oko's own format, and whether this Oko can read it.
func (l *loader) version(root *node) (own, readable bool) {
	mark := root.Get("oko")
	if mark == nil {
		return false, true
	}
	version, err := strconv.Atoi(mark.Text)
	if err == nil && version > formatVersion {
		l.problems.Addf(mark, "the file is in format %d and needs a newer Oko; this one reads format %d", version, formatVersion)
		return true, false
	}
	if version != formatVersion {
		l.problems.Addf(mark, `"oko" must be %d`, formatVersion)
	}
	return true, true
}

func (l *loader) suite(root *node, own bool) {
	items := root.Get("scenarios").Items()
	for _, item := range items {
		if scenario := item.Get("scenario"); scenario != nil && item.Get("ui") != nil {
			l.problems.Addf(scenario, `give "ui" or "scenario", not both`)
			remove(item, scenario)
		} else if scenario != nil {
			scenario.Key = "ui"
		}
		if ui := item.Get("ui"); ui.IsScalar() && item.Get("source") == nil {
			add(item, "source", strictyaml.Text, ui.Text)
		}
	}
	l.values(root, reflect.TypeFor[Suite](), own)
	for _, item := range items {
		l.stages(item, itemStages, own)
	}
}

// The keys of stages, in the order in which they run.
var (
	hybridStages = []string{"arrange", "ui", "assert", "cleanup"}
	itemStages   = []string{"before", "ui", "after", "finally"}
)

func (l *loader) stages(parent *node, keys []string, own bool) {
	for _, key := range keys {
		if stage := parent.Get(key); stage != nil && !l.stage(stage, own) {
			// What the stage saves is unknown, and to report each later use of it would bury the cause.
			l.answers[anyAnswer] = true
			remove(parent, stage)
		}
	}
}

// stage checks a stage, first putting the content of its file in its place. It reports whether it could read it.
func (l *loader) stage(stage *node, ownParent bool) bool {
	wanted := serverKind
	if stage.Key == "ui" {
		wanted = uiKind
	}
	content := stage
	switch {
	case isBlank(stage):
		return false
	case stage.Kind == strictyaml.Text:
		content = l.stageFile(stage)
	case ownParent && stage.Kind == strictyaml.Mapping && stage.Get("oko") == nil:
		add(stage, "oko", strictyaml.Number, strconv.Itoa(formatVersion))
	}
	if content == nil {
		return false
	}
	if found := kindOf(content); found != wanted && found != undecided {
		l.problems.Addf(stage, "%q must be %s or the path of one, but is %s", stage.Key, wanted, found)
		return false
	}
	content.Key = stage.Key
	*stage = *content
	own, readable := l.version(stage)
	if readable && wanted == uiKind {
		l.ui(stage, own)
	} else if readable {
		l.server(stage, own)
	}
	return readable
}

func (l *loader) stageFile(stage *node) *node {
	if l.stageBytes > maxStageBytes || l.stageValues > maxStageValues {
		return nil
	}
	path := stagePath(stage)
	text, problems := readText(path)
	if problems != nil {
		l.problems.Addf(stage, "cannot read %q: %v", stage.Key, problems)
		return nil
	}
	if l.stageBytes += len(text); l.stageBytes > maxStageBytes {
		l.problems.Addf(stage, "the stage files together exceed the limit of %d bytes", maxStageBytes)
		return nil
	}
	content := l.parse(path, text)
	for range content.All() {
		l.stageValues++
	}
	if l.stageValues > maxStageValues {
		l.problems.Addf(stage, "the stage files together exceed the limit of %d values", maxStageValues)
		return nil
	}
	rebaseBaselines(content, stage)
	return content
}

// rebaseBaselines keeps a stage file's baselines where they are, now that its steps belong to the file that names it.
func rebaseBaselines(content, stage *node) {
	dir := filepath.Dir(strings.ReplaceAll(stage.Text, `\`, "/"))
	for _, step := range content.Get("steps").Items() {
		if baseline := step.Get("baseline"); baseline != nil && !isBlank(baseline) && !filepath.IsAbs(baseline.Text) {
			baseline.Text = filepath.ToSlash(filepath.Join(dir, baseline.Text))
		}
	}
}

// stagePath takes either slash, since a file written on Windows also runs on Linux.
func stagePath(stage *node) string {
	path := filepath.FromSlash(strings.ReplaceAll(stage.Text, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(stage.File), path)
}

func add(parent *node, key string, kind strictyaml.Kind, text string) {
	parent.Children = append(parent.Children, &node{Kind: kind, Key: key, Text: text, File: parent.File, Line: parent.Line})
}

func remove(parent, member *node) {
	parent.Children = slices.DeleteFunc(parent.Children, func(child *node) bool { return child == member })
}

// wrap turns a shorthand into a mapping that holds it under a key.
func wrap(n *node, key string) {
	inner := *n
	inner.Key = key
	n.Kind, n.Text, n.Children = strictyaml.Mapping, "", []*node{&inner}
}
