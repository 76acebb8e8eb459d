package agent

import (
	"testing"

	"oko/internal/verdict"
)

func TestADialogsTitleSaysNothingOfTheFormBehindIt(t *testing.T) {
	const message = "Заполните поле"
	for asked, want := range map[string]verdict.Status{"готово": verdict.Unverified, message: verdict.Passed} {
		b := run(t, func(b *bench) {
			b.task.Text, b.oneC = "Напиши «готово» и сохрани", true
			b.app.onInput = func(input string) {
				if b.title = "*Заметка"; input == "key ctrl+s" {
					b.title = "Сообщение"
					b.app.show(true, message, "готово")
				} else if input == "key esc" {
					b.app.show(false, "Редактор", "готово")
				}
			}
		}, write, `KEY_PRESS(ctrl+s)`, `ASSERT_TEXT("`+asked+`")`, `KEY_PRESS(esc)`, done)
		if b.status() != want {
			t.Errorf("%q: %s (%v), want %s", asked, b.status(), b.reason, want)
		}
	}
}

func TestSaveAsThatIsCancelledSavesNothing(t *testing.T) {
	b := run(t, func(b *bench) {
		b.task.Text, b.title, b.behind = "Напиши «готово» и сохрани", "Save As", "*Заметка"
	}, write, `KEY_PRESS(ctrl+s)`, check, `KEY_PRESS(esc)`, done)
	if b.status() != verdict.Unverified {
		t.Errorf("%s (%v)", b.status(), b.reason)
	}
}

func TestAnExpectedTextIsNoPassIfNothingWasDoneToSave(t *testing.T) {
	for name, c := range map[string]struct {
		oneC        bool
		title, last string
		want        verdict.Status
	}{
		"only typed":             {false, "*Заметка", `WAIT(1)`, verdict.Unverified},
		"saved by itself":        {false, "Заметка", `WAIT(1)`, verdict.Passed},
		"tried and refused":      {false, "*Заметка", `KEY_PRESS(ctrl+s)`, verdict.Passed},
		"only typed in 1C":       {true, "Заметка", `WAIT(1)`, verdict.Unverified},
		"tried in 1C, to no end": {true, "Заметка *", `KEY_PRESS(ctrl+s)`, verdict.Passed},
	} {
		b := run(t, func(b *bench) {
			b.task.Text, b.task.Expect, b.oneC, b.title = "Напиши «готово» и сохрани", []string{"готово"}, c.oneC, c.title
		}, write, c.last, done)
		if b.status() != c.want {
			t.Errorf("%s: %s (%v), want %s", name, b.status(), b.reason, c.want)
		}
	}
}
