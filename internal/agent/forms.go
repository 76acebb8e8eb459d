package agent

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/secret"
	"oko/internal/semantic"
	"oko/perception"
	"oko/scenarios"
)

// Forms reads 1C's forms through TestClient, as a *semantic.Session does.
type Forms interface {
	Describe(ctx context.Context) (semantic.Form, error)
	Title(ctx context.Context) (string, error)
	CompleteTyped(ctx context.Context, typed string, captions []string) (semantic.Typed, error)
}

func (a *agent) inspect(ctx context.Context, t *turn, step scenarios.Step) (bool, error) {
	a.Journal.Begin(step, 0)
	evidence := executor.Evidence{Step: step, Route: scenarios.ViaTestClient, Before: a.frame}
	began := time.Now()
	form, err := a.Forms.Describe(ctx)
	if err != nil {
		return false, err
	}
	if evidence.After, err = a.Executor.Look(ctx); err != nil {
		return false, err
	}
	a.frame, evidence.Duration = evidence.After, time.Since(began)
	a.record(t, journal.Entry{Evidence: evidence})
	t.did = append(t.did, "inspect the form")
	// Masked first: a secret that was cut short would no longer be known.
	form, err = secret.FillIn(form, func(text string) (string, error) { return a.Vault.Mask(text), nil })
	t.notef("%s\n", form)
	return true, err
}

func (a *agent) completeTyped(ctx context.Context, t *turn, text string, before *image.RGBA) (semantic.Outcome, error) {
	a.Journal.Doingf(journal.Running, "asking TestClient whether the text went into a reference field")
	began := time.Now()
	captions, err := a.captionsOfChange(ctx, before)
	if err != nil {
		return "", err
	}
	filled, err := a.Vault.Fill(text)
	if err != nil {
		return "", err
	}
	typed, err := a.Forms.CompleteTyped(ctx, filled, captions)
	if err != nil {
		return "", err
	}
	after, err := a.Executor.Look(ctx)
	if err != nil {
		return "", err
	}
	evidence := executor.Evidence{Route: scenarios.ViaTestClient, Before: a.frame, After: after, Duration: time.Since(began)}
	evidence.SetNote(typed.Note)
	if a.frame = after; typed.Outcome == semantic.Plain {
		return typed.Outcome, nil
	}
	evidence.Step.Action = scenarios.SelectReference
	evidence.Step.Field, evidence.Step.Value = &scenarios.Selector{Title: typed.Title}, &text
	if typed.Cell {
		evidence.Step.Table = &scenarios.Selector{}
	}
	if typed.Outcome == semantic.Unresolved {
		evidence.Failure = executor.Failf("%v", typed.Reason)
		a.stepBack = "The typed text did not become a value."
		t.notef("«%s» is a reference field, and the text is not its value: %s. Enter the full name of one item.", typed.Title, typed.Reason)
	} else {
		t.notef("«%s» is a reference field, so the item «%s» was chosen in it for you.", typed.Title, typed.Value)
	}
	a.proof.reference(evidence.Step, a.masked(evidence.Failure))
	a.record(t, journal.Entry{Evidence: evidence, Author: journal.ByOko})
	return typed.Outcome, a.Record(ctx, evidence)
}

// captionsOfChange guesses the caption of the field that was typed in: the text to the left of where the
// screen changed, then the text above it.
func (a *agent) captionsOfChange(ctx context.Context, before *image.RGBA) ([]string, error) {
	lines, err := a.Reader.Read(ctx, a.frame)
	if err != nil || a.pointer == nil || !slices.ContainsFunc(perception.Diff(before, a.frame).Regions, a.onPointerRow) {
		return nil, err
	}
	at := image.Pt(a.pointer.X, a.pointer.Y)
	var left, above []string
	for _, line := range lines {
		switch box := line.Box; {
		case box.Max.X < at.X && a.onPointerRow(box.Inset(-box.Dy()/2)) && strings.HasSuffix(line.Text, ":"):
			left = []string{line.Text}
		case box.Max.Y < at.Y && box.Min.X <= at.X && at.Y-box.Max.Y < 4*box.Dy():
			above = []string{line.Text}
		}
	}
	return append(left, above...), nil
}

func (a *agent) onPointerRow(area image.Rectangle) bool {
	return area.Min.Y-jitter <= a.pointer.Y && a.pointer.Y <= area.Max.Y+jitter
}
