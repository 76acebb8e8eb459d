package journal

import (
	"encoding/json"
	"errors"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oko/executor"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/scenarios"
)

const password = "тайный-пароль"

func start(store func() error) *Journal {
	vault := secret.NewVault(func(string) (string, bool) { return "", false })
	vault.Hide(password)
	return Start(Options{RunID: "run", Vault: vault, NameFrame: func(*image.RGBA) (string, func() error) { return "frame", store }})
}

func TestTheHeartbeatNamesTheStepAndItsAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := start(nil)
		time.Sleep(3 * time.Second)
		j.Thinking()
		time.Sleep(18 * time.Second)
		step := scenarios.Step{Action: scenarios.AssertConnected}
		j.Begin(step, 0)
		j.Within("its third part")
		j.Notef(Warning, "a note is no activity")
		time.Sleep(10 * time.Second)
		var beats []string
		for _, e := range j.Finish("passed", "").Events {
			if e.Stage == Waiting && e.CurrentStep == 1 && e.ElapsedSeconds == 10*(len(beats)+1) {
				beats = append(beats, e.Message)
			}
		}
		want := []string{
			"step 1: asking the model (7 s)", "step 1: asking the model (17 s)",
			"step 1: " + step.String() + "; TestClient is at: its third part (9 s)",
		}
		if !slices.Equal(beats, want) {
			t.Errorf("got %q, want %q", beats, want)
		}
	})
}

func TestStepsAreMaskedAndJudged(t *testing.T) {
	full := errors.New("disk full")
	j := start(func() error { return full })
	step := scenarios.Step{Action: scenarios.AssertText, Name: password}
	for _, failure := range []error{nil, &executor.FailedError{Reason: password}, &executor.StaleError{}} {
		j.Begin(step, 0)
		j.Add(Entry{Description: password, StepBack: password, Thought: password, Evidence: executor.Evidence{
			Step: step, Failure: failure, Seen: password, Note: password, Actual: []byte(`["` + password + `"]`), After: new(image.RGBA),
		}})
		j.Observe(password)
	}
	record := j.Finish("failed", password)
	if written, err := json.Marshal(record); err != nil || strings.Contains(string(written), password) {
		t.Errorf("%s, %v", written, err)
	}
	for i, want := range []verdict.Status{verdict.Passed, verdict.Failed, verdict.Skipped} {
		if got := record.Steps[i]; got.Status != want || got.Index != i+1 || !got.Check {
			t.Errorf("step %d: %+v, want %s", i+1, got, want)
		}
	}
	if !errors.Is(record.FrameErr, full) {
		t.Errorf("a frame that was not stored gave %v", record.FrameErr)
	}
}

func TestAStepDoesNotWaitForItsFramesButTheEndDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := errors.New("the disk failed late")
		added := make(chan struct{})
		j := start(func() error { <-added; return late })
		j.Add(Entry{Evidence: executor.Evidence{After: image.NewRGBA(image.Rect(0, 0, 1, 1))}})
		close(added)
		if record := j.Finish(Running, "end"); record.Steps[0].After != "frame" || !errors.Is(record.FrameErr, late) {
			t.Errorf("the frame is %q, and its error %v", record.Steps[0].After, record.FrameErr)
		}
	})
}
