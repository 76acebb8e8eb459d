package recorder

import (
	"strings"
	"testing"

	"oko/perception"
	"oko/scenarios"
)

// tidied takes moves as "from>to step", where a screen is one letter and ! marks a write.
func tidied(t *testing.T, task string, written ...string) string {
	t.Helper()
	r := New(nil, task)
	for _, line := range written {
		screens, step, _ := strings.Cut(line, " ")
		file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: [{action: "+step+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		m := move{Step: file.UI.Steps[0], from: screens[:1], to: screens[2:3], mayWrite: strings.HasSuffix(screens, "!")}
		if m.Action == scenarios.Click && m.Field != nil {
			m.role = perception.Field
		}
		r.keep(m)
	}
	steps, _, _ := r.Finish(t.Context())
	described := make([]string, len(steps))
	for i, step := range steps {
		described[i] = strings.ReplaceAll(step.String(), `"`, "")
	}
	return strings.Join(described, "; ")
}

func TestTidying(t *testing.T) {
	const open, back, work = "a>b click, button: {title: Склады}", "b>a pressKey, key: esc", "a>c click, button: {title: Создать}"
	for _, c := range []struct {
		name, task string
		moves      []string
		want       string
	}{
		{"a dead end", "", []string{open, back, work}, "click Создать"},
		{"a visit that the task asks for", "открой список складов", []string{open, back, work}, "click Склады; press esc; click Создать"},
		{"a visit that is all there is", "", []string{open, back, "a>a assertText, text: x"}, "click Склады; press esc; check that the screen shows x"},
		{"a visit with a check", "", []string{open, "b>b assertText, text: x", back, work}, "click Склады; check that the screen shows x; press esc; click Создать"},
		{"a visit with a write", "", []string{open, "b>b! click, button: {title: Да}", back, work}, "click Склады; click Да; press esc; click Создать"},
		{"a visit with an edit", "", []string{open, "b>b setCheckbox, field: {title: x}", back, work}, "click Склады; tick x; press esc; click Создать"},
		{"a corrected field", "", []string{
			"a>a click, field: {title: Имя}", "a>b inputText, field: {title: Имя}, value: x", "b>b pressKey, key: ctrl+a", "b>a pressKey, key: backspace",
			"a>c inputText, field: {title: Имя}, value: y", "c>c pressKey, key: tab", "c>d inputText, field: {title: Город}, value: z", "d>d pressKey, key: tab",
		}, "enter y in Имя; enter z in Город; press tab"},
		{"a value that was checked before it was replaced", "", []string{
			"a>b inputText, field: {title: Имя}, value: x", "b>b assertText, text: x", "b>b assertText, text: x", "b>c inputText, field: {title: Имя}, value: y",
		}, "enter x in Имя; check that the screen shows x; enter y in Имя"},
		{"a field that was cleared", "", []string{
			"a>a click, field: {title: Телефон}", "a>a pressKey, key: ctrl+a", "a>b pressKey, key: backspace",
			"b>b click, field: {title: Город}", "b>c inputText, field: {title: Город}, value: z",
		}, "click Телефон; press ctrl+a; press backspace; enter z in Город"},
		{"a look at the choices", "", []string{"a>b pressKey, key: f4", back, work}, "click Создать"},
		{"scrolling", "", []string{"a>b scroll, direction: down", work, "c>d scroll, direction: down", "d>d assertText, text: x"},
			"click Создать; scroll down; check that the screen shows x"},
	} {
		if got := tidied(t, c.task, c.moves...); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}
