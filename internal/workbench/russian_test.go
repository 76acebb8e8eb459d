package workbench

import (
	"testing"

	"oko/internal/jobs"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/scenarios"
)

// The steps describe themselves, so a change of their wording shows here.
func TestStepsInRussian(t *testing.T) {
	for step, want := range map[string]string{
		`action: click, button: {title: Создать}`:                          "нажать «Создать»",
		`action: inputText, field: {title: Номер}, value: '$2 "a" in "b"'`: `ввести «$2 "a" in "b"» в поле «Номер»`,
		`action: selectReference, field: {title: Контрагент}, value: Банк`: "выбрать «Банк» в поле «Контрагент»",
		`action: setCheckbox, field: {title: Оригинал}, checked: false`:    "снять флажок «Оригинал»",
		`action: pressKey, key: ctrl+s`:                                    "нажать клавишу ctrl+s",
		`action: assertText, text: Итого`:                                  "на экране есть «Итого»",
		`action: assertText, text: Итого, exists: false`:                   "на экране нет «Итого»",
		`action: assertField, field: {title: Всего}, expected: '5'`:        "значение поля «Всего» равно «5»",
		`action: assertElement, element: {title: А}, enabled: false`:       `check that "А" is disabled`,
	} {
		file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: [{"+step+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		if got := russian(file.UI.Steps[0].String()); got != want {
			t.Errorf("%s: got %s", step, got)
		}
	}
}

func TestOnlyOkosOwnSentencesAreTranslated(t *testing.T) {
	const said = `click "OK"`
	record := &journal.Step{Description: said}
	worded := news{Job: jobs.Job{Question: &jobs.Question{Text: said}}, Events: []jobs.Event{
		{Event: journal.Event{Stage: journal.Starting, Message: said}},
		{Event: journal.Event{Stage: journal.Thinking, Message: said}},
		{Event: journal.Event{Stage: journal.Running, Message: "step 3: " + said, CurrentStep: 3}, Record: record},
	}}.in(lang.Russian)
	got := [...]string{worded.Job.Question.Text, worded.Events[0].Message, worded.Events[1].Message, record.Description, worded.Events[2].Message, worded.Events[2].Record.Description}
	if got != [...]string{said, said, said, said, "нажать «OK»", "нажать «OK»"} {
		t.Errorf("%q", got)
	}
}
