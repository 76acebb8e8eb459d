package triage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/lang"
	_ "oko/internal/lang/russian"
	"oko/internal/meaning"
	"oko/internal/replay"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient"
)

func failure(t *testing.T, step string, cause error, f replay.Failure) *replay.Failure {
	t.Helper()
	file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: [{"+step+"}]"))
	if err != nil {
		t.Fatal(err)
	}
	f.Evidence = executor.Evidence{Step: file.UI.Steps[0], Route: executor.RouteOf(file.UI.Steps[0]), Failure: cause}
	f.Reason = verdict.Errorf(verdict.Failed, "ScenarioFailure", "step 1 failed")
	return &f
}

func says(text string) *meaning.Dialog {
	return &meaning.Dialog{Dialog: perception.Dialog{Text: text}, Message: true}
}

func TestEveryFailureGetsAClassAndAnOwner(t *testing.T) {
	const (
		click  = "action: click, button: {title: Создать}"
		field  = "action: assertField, field: {title: Всего}, expected: 5"
		choose = "action: selectReference, field: {title: Склад}, value: Дальний"
	)
	lacks := func(lack testclient.Lack) error { return &executor.FailedError{Reason: "no", Lacks: lack} }
	missing, plain := lacks(testclient.LacksElement), replay.Failure{}
	ended := func(status verdict.Status, kind string) error { return verdict.Errorf(status, kind, "no") }
	for name, c := range map[string]struct {
		err   error
		class Class
		owner Owner
	}{
		"a missing button":            {failure(t, click, missing, plain), TargetChanged, Heal},
		"after a failed clean-up":     {fmt.Errorf("%w; more", failure(t, click, missing, plain)), TargetChanged, Heal},
		"behind an error":             {failure(t, click, missing, replay.Failure{Dialog: says("Деление на 0")}), ApplicationBug, Report},
		"behind an objection":         {failure(t, click, missing, replay.Failure{Dialog: says("Поле не заполнено")}), ApplicationBug, Report},
		"in an expected objection":    {failure(t, click, missing, replay.Failure{Dialog: says("Поле не заполнено"), Expected: true}), TargetChanged, Heal},
		"behind a new question":       {failure(t, click, &executor.FailedError{Covered: true}, replay.Failure{Dialog: says("Продолжить?")}), TargetChanged, Replan},
		"after a dead command":        {failure(t, click, missing, replay.Failure{Ignored: &scenarios.Step{}}), ApplicationBug, Report},
		"a late button":               {failure(t, click, missing, replay.Failure{Late: true, Ignored: &scenarios.Step{}}), Timing, Report},
		"a warning that is gone":      {failure(t, "action: handleDialog, dialogButton: Да, text: Долг", missing, plain), ApplicationBug, Report},
		"a renamed answer":            {failure(t, "action: handleDialog, dialogButton: Да, text: Долг", missing, replay.Failure{Expected: true}), TargetChanged, Heal},
		"a wrong value":               {failure(t, field, lacks(""), plain), ApplicationBug, Report},
		"a missing text":              {failure(t, "action: assertText, text: Готово", lacks(""), plain), ApplicationBug, Report},
		"a missing element's check":   {failure(t, "action: assertElement, element: {title: Печать}", missing, plain), ApplicationBug, Report},
		"a missing checked field":     {failure(t, field, missing, plain), TargetChanged, Replan},
		"a lost choice":               {failure(t, choose, lacks(""), plain), ApplicationBug, Report},
		"no such item":                {failure(t, choose, lacks(testclient.LacksData), plain), TestData, Report},
		"no row after a dead command": {failure(t, choose, lacks(testclient.LacksData), replay.Failure{Ignored: &scenarios.Step{}}), ApplicationBug, Report},
		"no such row":                 {failure(t, "action: selectTableRow, table: {}, row: {Код: 1}", missing, plain), TestData, Report},
		"no such form":                {failure(t, "action: activateForm, title: Счёт", lacks(testclient.LacksForm), plain), TargetChanged, Replan},
		"a refused step":              {failure(t, choose, &executor.RefusedError{}, plain), Environment, Report},
		"no fixtures":                 {&FixtureError{ended(verdict.Failed, "ScenarioFailure")}, TestData, Report},
		"no bridge for fixtures":      {&FixtureError{errors.New("refused")}, Environment, Report},
		"a server's check":            {ended(verdict.Failed, "ScenarioFailure"), ApplicationBug, Report},
		"a crash":                     {ended(verdict.Failed, "ApplicationCrash"), Environment, Report},
		"the time limit":              {ended(verdict.Failed, "Timeout"), Timing, Report},
		"a stuck model":               {ended(verdict.Failed, "Stuck"), TargetChanged, Replan},
		"a model that gives up":       {ended(verdict.Failed, "TaskFailed"), Undecided, Replan},
		"a task's expectation":        {ended(verdict.Failed, "CheckFailed"), Undecided, Replan},
		"no licence":                  {ended(verdict.Broken, "StartupDialog"), Environment, Report},
	} {
		for _, language := range []lang.Language{lang.English, lang.Russian} {
			d := Of(c.err, nil, language, secret.NewVault(nil))
			if text := strings.Join(d.Lines(language), "\n"); d.Class != c.class || d.Owner != c.owner || d.Expected == "" || strings.Contains(text, "%!") {
				t.Errorf("%s: %s, %s\n%s", name, d.Class, d.Owner, text)
			}
		}
	}
	if Of(nil, nil, lang.English, nil) != nil || Of(context.Canceled, nil, lang.English, nil) != nil {
		t.Error("a pass or an interruption was diagnosed")
	}
}

func TestTheSummaryIsMaskedAndPointsAtTheStep(t *testing.T) {
	vault := secret.NewVault(nil)
	vault.Hide("hunter2-secret")
	f := failure(t, "action: click, button: {title: Войти}", &executor.FailedError{}, replay.Failure{Dialog: says("Неверный пароль hunter2-secret")})
	steps := []journal.Step{
		{StepName: journal.StepName{Index: 1}, Status: verdict.Passed, After: "frames/0001.png"},
		{StepName: journal.StepName{Index: 2}, Status: verdict.Failed, After: "frames/0002.png"},
		{StepName: journal.StepName{Index: 3}, Status: verdict.Failed, Route: "server"},
	}
	d := Of(f, steps, lang.Russian, vault)
	if d.Step != 2 || d.Picture != "frames/0002.png" || !strings.HasPrefix(d.Seen, "сообщение «Неверный пароль ") || strings.Contains(d.Seen, "hunter2") {
		t.Errorf("%+v", d)
	}
}

func TestOnlyASignOfABugBlamesTheApplicationForAModelsWork(t *testing.T) {
	const check = "action: assertText, text: Готово"
	for name, c := range map[string]struct {
		err  error
		want Class
	}{
		"a failed check":   {failure(t, check, &executor.FailedError{}, replay.Failure{}), Undecided},
		"a server's check": {verdict.Errorf(verdict.Failed, "ScenarioFailure", "no"), Undecided},
		"an error dialog":  {failure(t, check, &executor.FailedError{}, replay.Failure{Dialog: says("Деление на 0")}), ApplicationBug},
	} {
		if d := Of(c.err, []journal.Step{{Author: journal.ByModel}}, lang.English, secret.NewVault(nil)); d.Class != c.want {
			t.Errorf("%s: %s", name, d.Class)
		}
	}
}
