package verdict

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestOnlyAPassExitsWithZero(t *testing.T) {
	for status, want := range map[Status]int{Passed: 0, Failed: 1, Broken: 3, Unverified: 4, Interrupted: 130, Running: 3, Skipped: 3, "": 3} {
		if got := status.ExitCode(); got != want {
			t.Errorf("%q exits with %d, want %d", status, got, want)
		}
	}
}

func TestErrorsAreClassified(t *testing.T) {
	if got := Of(nil); got != nil {
		t.Errorf("no error gave %+v", got)
	}
	for err, want := range map[error][3]string{
		fmt.Errorf("%w; more", Errorf(Failed, "CheckFailed", "no")): {"failed", "CheckFailed", "no; more"},
		fmt.Errorf("typing: %w", context.Canceled):                  {"interrupted", "Interrupted", "the run was interrupted"},
		errors.New("disk full"):                                     {"broken", "EnvironmentFailure", "disk full"},
	} {
		if got := Of(err); [3]string{string(got.Status), got.Type, got.Message} != want {
			t.Errorf("%v: got %+v, want %+v", err, *got, want)
		}
	}
}

func TestASymptomGivesWayToItsCause(t *testing.T) {
	crash, check := Errorf(Failed, "ApplicationCrash", "crashed"), Errorf(Failed, "CheckFailed", "no")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(crash)
	if !errors.Is(Cause(ctx, ctx.Err()), crash) || !errors.Is(Cause(ctx, check), check) || Cause(ctx, nil) != nil {
		t.Error("an ended context's cause must replace only an error with no verdict")
	}
	if plain := errors.New("plain"); !errors.Is(Cause(t.Context(), plain), plain) {
		t.Error("a living context replaced an error")
	}
}
