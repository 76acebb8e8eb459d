package heal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"oko/executor"
	"oko/internal/meaning"
	"oko/internal/replay"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient"
)

func healerOf(file *scenarios.File, budget *Budget) *healer {
	return newHealer(Options{File: file, Failure: &replay.Failure{}, Budget: budget, OneC: true, Vault: secret.NewVault(os.LookupEnv)})
}

func retitled(title string) repair {
	return repair{StepChange: scenarios.StepChange{Target: &scenarios.Selector{Title: title}}}
}

// failedCheck is a replay's failure, as the runner hands it over.
func failedCheck(dialog *meaning.Dialog) error {
	return &replay.Failure{Index: 1, Dialog: dialog, Reason: verdict.Errorf(verdict.Failed, "ScenarioFailure", "step 2 failed")}
}

func TestOnlyAGuessIsFollowedByAnother(t *testing.T) {
	for name, c := range map[string]struct {
		guessed bool
		err     error
		goesOn  bool
	}{
		"a guess":              {true, failedCheck(nil), true},
		"the sure target":      {false, failedCheck(nil), false},
		"a guess and an error": {true, failedCheck(&meaning.Dialog{}), false},
		"no verdict":           {true, errors.New("no desktop"), false},
	} {
		h, r := healerOf(scenarioOf(t, click("А")), &Budget{}), retitled("Б")
		r.guessed = c.guessed
		if err := h.accept(r); err != nil {
			t.Fatal(err)
		}
		if goesOn := ruleOf(h.failed(c.err)) == failsReplay; goesOn != c.goesOn {
			t.Errorf("%s: the search goes on: %v", name, goesOn)
		}
		if c.goesOn && (ruleOf(h.accept(r)) != repeated || h.result.Candidates != 1) {
			t.Errorf("%s: a candidate was taken twice", name)
		}
	}
}

func TestWorkersShareFiftyCandidates(t *testing.T) {
	var budget Budget
	var workers sync.WaitGroup
	counts := make([]int, 4)
	for i := range counts {
		h := healerOf(scenarioOf(t, click("А")), &budget)
		workers.Go(func() {
			for h.accept(retitled(fmt.Sprint(counts[i]))) == nil {
				counts[i], h.repairs = counts[i]+1, nil
			}
		})
	}
	workers.Wait()
	if total := counts[0] + counts[1] + counts[2] + counts[3]; total != 50 || healerOf(scenarioOf(t, click("А")), &budget).mayAsk(0) == nil {
		t.Errorf("%d candidates", total)
	}
}

func TestAGuessNeedsACheckThatDependsOnIt(t *testing.T) {
	for name, c := range map[string]struct {
		control error
		want    []string
	}{
		"it does":              {failedCheck(nil), []string{"assertText", "click assertReaction assertText"}},
		"it does not":          {nil, []string{"assertText"}},
		"a step could not run": {verdict.Errorf(verdict.Broken, "ScenarioFailure", "refused"), []string{"assertText"}},
		"the control died":     {verdict.Errorf(verdict.Failed, "ApplicationCrash", "crashed"), []string{"assertText"}},
	} {
		h := healerOf(scenarioOf(t, click("А"), "action: assertReaction", "action: assertText, text: В"), &Budget{})
		h.repairs = []repair{retitled("Б")}
		h.repairs[0].needsControl = true
		var ran []string
		h.Run = func(_ context.Context, trial Trial) (string, error) {
			var actions []string
			for _, step := range trial.Steps(h.scenario.Steps) {
				actions = append(actions, string(step.Action))
			}
			if ran = append(ran, strings.Join(actions, " ")); len(ran) == 1 {
				return "control", c.control
			}
			return "proof", nil
		}
		if err := h.prove(t.Context()); !slices.Equal(ran, c.want) || (err == nil) != (len(c.want) == 2) {
			t.Errorf("%s: ran %q: %v", name, ran, err)
		}
	}
}

func TestAControlThatFailsForAnotherReasonProvesNoGuess(t *testing.T) {
	for name, c := range map[string]struct {
		next     string
		arranged bool
	}{
		"the data could not be arranged": {"action: assertText, text: В", false},
		"only a click follows":           {click("Закрыть"), true},
	} {
		h := healerOf(scenarioOf(t, click("А"), c.next), &Budget{})
		h.repairs = []repair{retitled("Б")}
		h.repairs[0].needsControl = true
		h.Run = func(_ context.Context, trial Trial) (string, error) {
			if !strings.HasPrefix(trial.Name, "control") {
				return "proof", nil
			}
			if c.arranged {
				trial.Steps(h.scenario.Steps)
			}
			return "control", verdict.Errorf(verdict.Failed, "ScenarioFailure", "it failed")
		}
		if h.prove(t.Context()) == nil {
			t.Errorf("%s: the guess was proved", name)
		}
	}
}

func TestAGuessIsCalledOne(t *testing.T) {
	h := healerOf(scenarioOf(t, click("Создать")), &Budget{})
	for title, guess := range map[string]bool{"Новый документ": false, "Шаблон": true} {
		if h.repairs = []repair{retitled(title)}; strings.Contains(h.caution(), "«Создать» → «"+title+"»") != guess {
			t.Errorf("%s: %q", title, h.caution())
		}
	}
}

func TestAScenarioThatWritesNeedsLeaveToRunAgain(t *testing.T) {
	for name, c := range map[string]struct {
		step         string
		prepare      func(*healer)
		runs, resets bool
	}{
		"it only reads":    {click("Открыть"), func(h *healer) { h.CanReset = true }, true, false},
		"no leave":         {click("Провести"), func(*healer) {}, false, false},
		"a default button": {click("Оплатить"), func(h *healer) { h.pressedDefault = true }, false, false},
		"permission":       {click("Провести"), func(h *healer) { h.MayRepeat = true }, true, false},
		"a reset command":  {click("Провести"), func(h *healer) { h.CanReset = true }, true, true},
		"its own clean-up": {click("Провести"), func(h *healer) { h.File.Hybrid = &scenarios.Hybrid{Cleanup: &scenarios.ServerScenario{}} }, true, false},
		"fixtures that stay": {click("Открыть"), func(h *healer) {
			h.File.Hybrid = &scenarios.Hybrid{Arrange: &scenarios.ServerScenario{Cleanup: new(false)}}
		}, false, false},
	} {
		h := healerOf(scenarioOf(t, c.step), &Budget{})
		var runs, resets bool
		h.Run = func(_ context.Context, trial Trial) (string, error) {
			runs, resets = true, trial.Reset
			return "", nil
		}
		c.prepare(h)
		if _, err := h.run(t.Context(), Trial{}); runs != c.runs || resets != c.resets || (err == nil) != runs {
			t.Errorf("%s: runs %v, resets %v: %v", name, runs, resets, err)
		}
	}
}

func TestACheckFollowsOnlyAnEstablishedRename(t *testing.T) {
	check := func(title string) string { return "action: assertField, expected: А-1, field: {title: " + title + "}" }
	h := healerOf(scenarioOf(t, input("Адрес"), check("Адрес"), check("Город"), check("Адрес")+", table: {}"), &Budget{})
	h.repairs = []repair{retitled("Куда")}
	lacks := &replay.Failure{Evidence: executor.Evidence{Failure: &executor.FailedError{Lacks: testclient.LacksElement}}}
	differs := &replay.Failure{Evidence: executor.Evidence{Failure: &executor.FailedError{}}}
	if h.followRename(lacks, 1) {
		t.Error("followed no rename")
	}
	h.repairs[0].renamed = h.scenario.Steps[0].Field
	if h.followRename(differs, 1) || h.followRename(lacks, 2) || h.followRename(lacks, 3) || !h.followRename(lacks, 1) {
		t.Errorf("followed %+v", h.follow)
	}
	if got := scenarios.Changed(h.scenario.Steps, h.changes())[1]; got.Field.Title != "Куда" || *got.Expected != "А-1" {
		t.Error(got)
	}
}

func TestAFileIsWrittenOnlyAsItWasProved(t *testing.T) {
	const text = "oko: 1\nsteps:\n- {action: click, button: {title: А}}\n"
	for name, c := range map[string]struct {
		now             string
		mode            os.FileMode
		healed, written bool
	}{
		"unchanged":     {text, 0o640, true, true},
		"a new comment": {text + "# ok\n", 0o640, true, true},
		"a new step":    {text + "- {action: wait}\n", 0o640, false, false},
		"read-only":     {text, 0o440, true, false},
	} {
		path := filepath.Join(t.TempDir(), "s.yaml")
		file, _ := scenarios.Parse(path, []byte(text))
		if err := os.WriteFile(path, []byte(c.now), c.mode); err != nil {
			t.Fatal(err)
		}
		before, _ := os.Stat(path)
		h := healerOf(file, &Budget{})
		h.repairs, h.Write = []repair{retitled("Б")}, true
		err := h.describe()
		want := c.now
		if c.written {
			want = strings.Replace(want, "А", "Б", 1)
		}
		got, _ := os.ReadFile(path)
		after, _ := os.Stat(path)
		if string(got) != want || h.result.Healed != c.healed || h.result.Written != c.written || after.Mode() != before.Mode() {
			t.Errorf("%s: %v, %+v\n%s", name, err, h.result, got)
		}
		if err := h.result.Apply(); err == nil || c.written && !errors.Is(err, ErrChanged) {
			t.Errorf("%s: applied again: %v", name, err)
		}
	}
}
