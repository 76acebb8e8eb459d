package scenarios

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

// Scenario returns a file's UI scenario, or that of a suite's item. It is nil if there is none.
func (f *File) Scenario(item int) *Scenario {
	switch {
	case f.Hybrid != nil:
		return f.Hybrid.UI
	case f.Suite != nil && item >= 0 && item < len(f.Suite.Items):
		return f.Suite.Items[item].UI
	}
	return f.UI
}

// StepsSource returns the file in which the steps of Scenario(item) are written, which may be a stage's, and
// the keys that lead to them there.
func (f *File) StepsSource(item int) (path string, place []string, err error) {
	text, problems := readText(f.Path)
	var root *node
	if problems == nil {
		root, problems = strictyaml.Parse(f.Path, text)
	}
	if problems != nil {
		return "", nil, problems
	}
	switch {
	case f.Hybrid != nil:
		place = []string{"ui"}
	case f.Suite != nil:
		if place = []string{"scenarios", strconv.Itoa(item), "ui"}; follow(root, place) == nil {
			place[2] = "scenario"
		}
	}
	path = f.Path
	if stage := follow(root, place); stage.IsScalar() {
		path, place = stagePath(stage), nil
	}
	if path, err = filepath.EvalSymlinks(path); err == nil {
		path, err = filepath.Abs(path)
	}
	return path, append(place, "steps"), err
}

func follow(n *node, place []string) *node {
	for _, key := range place {
		n = n.At(key)
	}
	return n
}

// Edited is a file's content after Edit, and its text in UTF-8 before and after.
type Edited struct {
	Content       []byte
	Before, After string
}

// Edit makes changes to the steps at a place in a file's content. Comments, order, layout, encoding and line
// ends stay as they are. The result is read back, and is known to differ in nothing but the changes.
func Edit(path string, content []byte, place []string, changes []StepChange) (Edited, error) {
	code := encodingOf(content)
	text, err := code.NewDecoder().Bytes(content)
	if err != nil {
		return Edited{}, err
	}
	wanted, problems := strictyaml.Parse(path, text)
	if problems != nil {
		return Edited{}, problems
	}
	edited := Edited{Before: string(text)}
	if edited.After, err = splice(edited.Before, follow(wanted, place), place, changes); err == nil {
		got, problems := strictyaml.Parse(path, []byte(edited.After))
		if problems != nil || got == nil || !reflect.DeepEqual(plainValue(got), plainValue(wanted)) {
			err = errLayout
		}
	}
	if err != nil {
		return Edited{}, lang.Errorf("cannot change a step of %s: %w", path, err)
	}
	edited.Content, err = code.NewEncoder().Bytes([]byte(edited.After))
	return edited, err
}

func encodingOf(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(content, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	}
	return encoding.Nop
}

// splice makes the changes in the text, and the same ones in the tree of its steps.
func splice(text string, steps *node, place []string, changes []StepChange) (string, error) {
	root, err := spotsOf(text)
	if err != nil {
		return "", err
	}
	s, list := splicer{text: text, isJSON: json.Valid([]byte(text))}, root.at(place...)
	// From the end, so that added steps do not shift those still to be changed.
	for _, change := range slices.SortedFunc(slices.Values(changes), func(a, b StepChange) int { return b.Index - a.Index }) {
		if change.Index < 0 || change.Index >= len(steps.Items()) {
			return "", lang.Errorf("there is no step %d", change.Index+1)
		}
		item := list.at(strconv.Itoa(change.Index))
		if item == nil {
			return "", errLayout
		}
		if change.Target != nil {
			if err := retarget(&s, item, steps.Children[change.Index], nodeOf(change.Target)); err != nil {
				return "", err
			}
		}
		for i, step := range change.Before {
			added := nodeOf(step)
			if err := s.insert(list, item, added.JSON()); err != nil {
				return "", err
			}
			steps.Children = slices.Insert(steps.Children, change.Index+i, added)
		}
	}
	return s.result()
}

func retarget(s *splicer, item *spot, step, target *node) error {
	for _, key := range []string{"dialogButton", "button", "field", "element"} {
		old, written := step.Get(key), item.at(key)
		switch {
		case old == nil:
			continue
		case written == nil, written.kind == strictyaml.Mapping && len(written.children) == 0:
			return errLayout
		}
		s.retarget(written, old, target)
		if old.IsScalar() && len(target.Children) == 1 && target.Get("title") != nil {
			target = target.Get("title")
		}
		old.Kind, old.Text, old.Children = target.Kind, target.Text, target.Children
		return nil
	}
	return lang.Errorf("it has no target")
}

func nodeOf(value any) *node {
	written, _ := json.Marshal(value) // steps are plain data
	n, _ := strictyaml.Parse("", written)
	return n
}

// plainValue forgets lines, the order of keys and the quoting of scalars.
func plainValue(n *node) any {
	if n.Kind != strictyaml.List && n.Kind != strictyaml.Mapping {
		return n.Text
	}
	values := map[string]any{}
	for i, child := range n.Children {
		if n.Kind == strictyaml.List {
			values[strconv.Itoa(i)] = plainValue(child)
		} else {
			values[child.Key] = plainValue(child)
		}
	}
	return values
}
