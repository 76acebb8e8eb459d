package replay

import (
	"context"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/journal"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// maxPopUps is how many pop-ups one scenario may close on its way.
const maxPopUps = 5

func (p *player) frontDialog(ctx context.Context) (meaning.Dialog, bool, error) {
	if p.scenario.Oko == 0 || p.frame == nil {
		return meaning.Dialog{}, false, nil
	}
	scene, err := p.Reader.Scan(ctx, p.frame)
	dialog, open := meaning.Front(scene)
	return dialog, open && err == nil, err
}

// dismissPopUp closes the dialog in front if it is in the way of the coming steps and known to be harmless.
// One that comes back is no pop-up.
func (p *player) dismissPopUp(ctx context.Context, coming []scenarios.Step) (bool, error) {
	dialog, open, err := p.frontDialog(ctx)
	if !open || meant(dialog, coming) || len(p.dismissed) == maxPopUps || slices.Contains(p.dismissed, dialog.Words()) {
		return false, err
	}
	for _, check := range absences(coming) {
		// The dialog may be the very message that must not come.
		if text, _ := p.Vault.Fill(check.Text); text != "" {
			if absent, _, err := p.Reader.Absent(ctx, p.frame.SubImage(dialog.Box).(*image.RGBA), text); !absent {
				return false, err
			}
		}
	}
	answer, err := p.answerTo(ctx, dialog)
	if answer == nil || err != nil {
		return false, err
	}
	p.dismissed = append(p.dismissed, dialog.Words())
	p.Journal.Notef(journal.Warning, "closing a pop-up that is in the way: «%s»", p.Vault.MaskReading(dialog.Words()))
	evidence, err := p.Executor.Perform(ctx, []scenarios.Step{*answer}, nil)
	if err != nil {
		return false, err
	}
	closed := evidence[0]
	p.Journal.Add(journal.Entry{Evidence: closed, Author: journal.ByOko, Description: p.Vault.MaskReading(answer.String())})
	p.frame = closed.After
	return closed.Failure == nil, nil
}

// meant reports whether the scenario's next input is for this dialog.
func meant(dialog meaning.Dialog, coming []scenarios.Step) bool {
	i := slices.IndexFunc(coming, func(s scenarios.Step) bool {
		return !s.Action.IsCheck() && s.Action != scenarios.Wait && s.Action != scenarios.Pause
	})
	if i < 0 {
		return slices.ContainsFunc(coming, looksAtForms)
	}
	switch step := coming[i]; {
	case slices.ContainsFunc(coming[:i], looksAtForms):
		return true
	case step.Action == scenarios.HandleDialog && step.Optional && i > 0:
		// It can wait for its turn only if the checks before it can see past the dialog.
		return coming[0].Action == scenarios.AssertText
	case step.At != nil:
		return image.Pt(step.At.X, step.At.Y).In(dialog.Box)
	case step.Action == scenarios.PressKey:
		keys, _ := scenarios.ParseChord(step.Key)
		return slices.Contains(keys, "enter") || slices.Contains(keys, "esc") || slices.Contains(keys, "space")
	default:
		q, _ := executor.QueryOf(step)
		return step.Action != scenarios.CloseForm && slices.ContainsFunc(dialog.Buttons, func(b perception.Element) bool {
			return perception.SameText(b.Caption, q.Caption) || step.DialogButton != nil && q.Caption == ""
		})
	}
}

// looksAtForms reports whether a check through TestClient could be about a dialog.
func looksAtForms(step scenarios.Step) bool {
	return step.Action == scenarios.WaitForm && step.Title != "" || step.Action == scenarios.AssertElement || step.Action == scenarios.WaitElement
}

// answerTo returns the step that closes a harmless dialog, or nil. An optional step that names the dialog's
// text holds wherever the dialog comes.
func (p *player) answerTo(ctx context.Context, dialog meaning.Dialog) (*scenarios.Step, error) {
	for _, step := range p.scenario.Steps {
		if step.Action != scenarios.HandleDialog || !step.Optional || step.Text == "" {
			continue
		}
		match, err := p.Reader.Find(ctx, p.frame.SubImage(dialog.Box).(*image.RGBA), step.Text)
		if match.Found || err != nil {
			return &step, err
		}
	}
	if !dialog.IsNotice() || dialog.Alone || p.scenario.DismissNotices != nil && !*p.scenario.DismissNotices {
		return nil, nil
	}
	// A message that follows a write is that write's answer, however friendly it sounds.
	if p.acted != nil {
		if risk, err := guard.RiskOf(ctx, p.Reader, *p.acted); risk > meaning.Harmless || err != nil {
			return nil, err
		}
	}
	step := scenarios.Step{Action: scenarios.HandleDialog}
	step.DialogButton, step.Text = &scenarios.Selector{Title: dialog.Buttons[0].Caption}, dialog.Text
	return &step, nil
}
