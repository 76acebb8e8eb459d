package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var openMore = []Step{{Action: Click, Target: Target{Button: &Selector{Title: "Еще"}}}}

func TestEditTouchesOnlyWhatChanges(t *testing.T) {
	renamed := &Selector{Title: "Новый"}
	for name, c := range map[string]struct {
		before, after string
		change        StepChange
	}{
		"flow": {
			"steps:  # шаги\n- {action: click, button: { title: 'Создать''' }}   # кнопка\n",
			"steps:  # шаги\n- {action: click, button: { title: Новый }}   # кнопка\n", StepChange{Target: renamed}},
		"a caption that needs quotes": {
			"steps:\n- action: click\n  button: {title: Создать}\n",
			"steps:\n- action: click\n  button: {title: 'Да, # нет'}\n", StepChange{Target: &Selector{Title: "Да, # нет"}}},
		"block": {
			"steps:\n  - action: click\n    button:\n      objectName: Форма # имя\n      near: А\n      group: Б # группа\n      timeout: 5\n",
			"steps:\n  - action: click\n    button:\n      title: Новый # имя\n      # группа\n      timeout: 5\n", StepChange{Target: &Selector{Title: "Новый", Timeout: 5}}},
		"a block that grows": {
			"steps:\n  - action: click\n    button:\n      title: \"Соз\\\"дать\"",
			"steps:\n  - action: click\n    button:\n      near: А\n      title: Новый", StepChange{Target: &Selector{Title: "Новый", Look: Look{Near: "А"}}}},
		"shorthand": {
			"steps:\n- action: handleDialog\n  dialogButton: Да # ответ\n",
			"steps:\n- action: handleDialog\n  dialogButton: Новый # ответ\n", StepChange{Target: renamed}},
		"an added step": {
			"steps:\n    - action: wait\n\n    # создаём\n    -\n      action: click\n      button: {title: А}\n",
			"steps:\n    - action: wait\n\n    - action: click\n      button: {title: Еще}\n    # создаём\n    -\n      action: click\n      button: {title: А}\n",
			StepChange{Index: 1, Before: openMore}},
		"an alias": {
			"steps:\n- {action: click, button: &b {title: А}}\n- {action: click, button: *b}\n",
			"steps:\n- {action: click, button: &b {title: А}}\n- {action: click, button: {title: Новый}}\n", StepChange{Index: 1, Target: renamed}},
		"json": {
			"{\"steps\": [\n\t{\"action\": \"click\", \"button\": {\n\t\t\"objectName\": \"\\u0410\\/\"\n\t}}\n]}",
			"{\"steps\": [\n\t{\"action\":\"click\",\"button\":{\"title\":\"Еще\"}},\n\t{\"action\": \"click\", \"button\": {\n\t\t\"title\": \"Новый\"\n\t}}\n]}",
			StepChange{Before: openMore, Target: renamed}},
	} {
		for _, code := range []encoding.Encoding{encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
			for _, end := range []string{"\n", "\r\n"} {
				saved := func(text string) string {
					content, _ := code.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
					return content
				}
				got, err := Edit("a", []byte(saved(c.before)), []string{"steps"}, []StepChange{c.change})
				if err != nil || string(got.Content) != saved(c.after) {
					t.Fatalf("%s, %v, %q: %v\n%s", name, code, end, err, got.After)
				}
			}
		}
	}
}

func TestEditRefusesWhatWouldChangeAnotherStep(t *testing.T) {
	for text, index := range map[string]int{
		"steps:\n- {action: click, button: &b {title: А}}\n- {action: assertElement, element: *b}\n": 0,
		"steps:\n- &s {action: click, button: {title: А}}\n- *s\n":                                   1,
		"steps:\n- &s {action: click, button: {title: А}}\n- <<: *s\n":                               1,
		"steps:\n- action: click\n  button:\n    title: >\n      А\n":                                0,
		"steps:\n- action: wait\n": 0,
		"steps: []\n":              0,
		"":                         0,
	} {
		if got, err := Edit("a.yaml", []byte(text), []string{"steps"}, []StepChange{{Index: index, Target: &Selector{Title: "Б"}}}); err == nil {
			t.Errorf("%q became %q", text, got.After)
		}
	}
}

func TestAnEditedFileLoadsAsTheChangedSteps(t *testing.T) {
	file, err := Parse("a.yaml", Receipt())
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		file.Path = rapid.SampledFrom([]string{"a.yaml", "a.json"}).Draw(t, "path")
		text, _ := file.Encode()
		var changes []StepChange
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, 13), 1, 3, rapid.ID).Draw(t, "steps") {
			title := rapid.StringMatching(`[а-я0-9#:'"{}&*-][а-я #:,'"\\\]}]{0,6}[а-я:]|null|true|007`).Draw(t, "title")
			changes = append(changes, StepChange{Index: i, Target: &Selector{Title: title}, Before: slices.Repeat(openMore, rapid.IntRange(0, 2).Draw(t, "added"))})
		}
		edited, err := Edit(file.Path, text, []string{"steps"}, changes)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Parse(file.Path, edited.Content)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(Changed(file.UI.Steps, changes), got.UI.Steps); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestStepsAreFoundInStagesAndItems(t *testing.T) {
	const steps = "{steps: [{action: click, button: {title: А}}]}"
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{
		"ui.yaml": steps, "hybrid.yaml": "oko: 1\nui: " + steps, "staged.yaml": "oko: 1\nui: ui.yaml",
		"suite.yaml": "oko: 1\nscenarios:\n- ui: ui.yaml\n- scenario: " + steps,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		file string
		item int
		want string
	}{
		{"ui.yaml", 0, "ui.yaml steps"}, {"hybrid.yaml", 0, "hybrid.yaml ui steps"}, {"staged.yaml", 0, "ui.yaml steps"},
		{"suite.yaml", 0, "ui.yaml steps"}, {"suite.yaml", 1, "suite.yaml scenarios 1 scenario steps"},
	} {
		file, err := Load(filepath.Join(dir, c.file))
		if err != nil {
			t.Fatal(err)
		}
		path, place, err := file.StepsSource(c.item)
		if got := filepath.Base(path) + " " + strings.Join(place, " "); err != nil || got != c.want || len(file.Scenario(c.item).Steps) != 1 {
			t.Fatalf("%s, item %d: %q, %v", c.file, c.item, got, err)
		}
		content, _ := os.ReadFile(path)
		edited, err := Edit(path, content, place, []StepChange{{Target: &Selector{Title: "Б"}, Before: openMore}})
		if err != nil || !strings.Contains(edited.After, "[{action: click, button: {title: Еще}}, {action: click, button: {title: Б}}]") {
			t.Errorf("%s: %v\n%s", c.file, err, edited.After)
		}
	}
}
