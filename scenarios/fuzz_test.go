package scenarios

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"oko/internal/strictyaml"
)

// fuzzFiles tries texts that grow from the samples, and reads no stage outside the package.
func fuzzFiles(f *testing.F, check func(t *testing.T, path, text string)) {
	const path = "testdata/input.yaml"
	for _, sample := range samples(f) {
		f.Add(read(f, sample))
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, _ := strictyaml.Parse(path, []byte(text))
		if slices.ContainsFunc(stageNodes(root), func(stage *node) bool { return stage.IsScalar() && !filepath.IsLocal(stagePath(stage)) }) {
			t.Skip("a stage lies outside the package")
		}
		check(t, path, text)
	})
}

// FuzzSavedFile requires that a file of any kind that loads can be saved in both formats, and means the same in each.
// One that does not load must be refused with lines that it has.
func FuzzSavedFile(f *testing.F) {
	fuzzFiles(f, func(t *testing.T, path, text string) {
		if !utf8.ValidString(text) {
			t.Skip("not UTF-8")
		}
		file, err := Parse(path, []byte(text))
		problems, _ := errors.AsType[Problems](err)
		// YAML knows several line ends, and places the end of the text on a line of its own.
		lines := 2 + len(text) - len(strings.NewReplacer("\n", "", "\r", "", "\u0085", "", "\u2028", "", "\u2029", "").Replace(text))
		for _, p := range problems {
			if p.Message == "" || strings.Contains(p.Message, "%!") && !strings.Contains(text, "%") || p.File == path && (p.Line < 0 || p.Line > lines) {
				t.Errorf("the problem %+v in a text of %d lines", p, lines)
			}
		}
		if err != nil {
			return
		}
		if root, _ := strictyaml.Parse(path, []byte(text)); root.Get("oko") != nil && slices.ContainsFunc(stageNodes(root), (*node).IsScalar) {
			// Saving writes stage files inline, where those of the bridge come under Oko's stricter rules.
			saved, err := file.Encode()
			if err != nil {
				return
			}
			file, _ = Parse(path, saved)
		}
		requireSameOnceSaved(t, file)
	})
}

func requireSameOnceSaved(t *testing.T, file *File) {
	t.Helper()
	want := encodedAs(t, file, ".json")
	for _, format := range []string{".json", ".yaml"} {
		saved := encodedAs(t, file, format)
		again, err := Parse(file.Path, saved)
		if err != nil {
			t.Fatal(err)
		}
		if got := encodedAs(t, again, ".json"); !bytes.Equal(got, want) {
			t.Fatalf("through\n%s\nit became\n%s\nfrom\n%s", saved, got, want)
		}
	}
}

func encodedAs(t *testing.T, file *File, format string) []byte {
	t.Helper()
	file.Path = "testdata/saved" + format
	text, err := file.Encode()
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return text
}

// FuzzSavedText requires that what a recording types, aims at and expects is read back letter for letter.
func FuzzSavedText(f *testing.F) {
	for _, text := range []string{"000000012", "1 250,50", "null", "<<", "a: b # c", "[x], {y}", "раз\r\nдва\t", "\ufeff\u2028", "? - *"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.TrimSpace(text) == "" || strings.Contains(text, "${") {
			t.Skip("no scenario may hold this text")
		}
		step := Step{Action: InputText}
		step.Field, step.Value = &Selector{Title: text}, &text
		for _, format := range []string{".json", ".yaml"} {
			file := &File{UI: &Scenario{Oko: 1, Name: text, Steps: []Step{step}}}
			saved := encodedAs(t, file, format)
			again, err := Parse(file.Path, saved)
			if err != nil {
				t.Fatal(err)
			}
			if got := again.UI.Steps[0]; again.UI.Name != text || got.Field.Title != text || *got.Value != text {
				t.Fatalf("%q came back as %q, %q and %q from:\n%s", text, again.UI.Name, got.Field.Title, *got.Value, saved)
			}
		}
	})
}
