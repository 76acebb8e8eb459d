package agent

import (
	"context"
	"fmt"
	"strings"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/meaning"
	"oko/scenarios"
)

// storing follows a task that says to save its result. A field shows a value whether or not it was saved,
// so there a check proves nothing until the work is.
type storing struct {
	asked bool
	// tried is set once input has been sent that could write.
	tried bool
	// title is that of the form in front, or nil if input has been sent since it was read.
	title *string
}

func (a *agent) noteForStoring(ctx context.Context, e executor.Evidence) error {
	if a.storing.title = nil; !a.storing.asked || !a.OneC || a.storing.tried {
		return nil
	}
	risk, err := guard.RiskOf(ctx, a.Reader, e)
	a.storing.tried = risk > meaning.Harmless
	return err
}

// batch cuts steps short after their first checks. The title is read once a batch has run, and a later step
// could have closed the unsaved form by then.
func (s storing) batch(steps []scenarios.Step) []scenarios.Step {
	for i := 1; s.asked && i < len(steps); i++ {
		if steps[i-1].Action.IsCheck() && !steps[i].Action.IsCheck() {
			return steps[:i]
		}
	}
	return steps
}

// unsaved says what shows that the task's result is not stored yet. It is empty if nothing does.
func (a *agent) unsaved(ctx context.Context, check executor.Evidence) (string, error) {
	switch {
	case !a.storing.asked:
		return "", nil
	case a.OneC && !a.storing.tried:
		return "nothing had been written", nil
	case a.storing.title == nil || a.Forms == nil:
		title, err := a.titleInFront(ctx)
		if err != nil {
			return "", err
		}
		a.storing.title = &title
	}
	if title := strings.TrimSpace(*a.storing.title); starred(title) {
		return fmt.Sprintf("the title «%s» had the * of unsaved changes", a.Vault.Mask(title)), nil
	}
	// The title is then the dialog's own, which may be a refusal or a question about saving.
	scene, err := a.Reader.Scan(ctx, check.After)
	if dialog, open := meaning.Front(scene); open && dialog.Message && !check.Box.Overlaps(dialog.Box) {
		return fmt.Sprintf("the dialog «%s» was open", a.Vault.MaskReading(dialog.Words())), err
	}
	return "", err
}

func starred(title string) bool {
	return strings.HasPrefix(title, "*") || strings.HasSuffix(title, "*")
}

// titleInFront does not read pixels, in which a * is too small to be sure of.
func (a *agent) titleInFront(ctx context.Context) (string, error) {
	if a.Forms != nil {
		return a.Forms.Title(ctx)
	}
	if a.Windows == nil {
		return "", nil
	}
	windows, err := a.Windows()
	for _, window := range windows {
		// The window behind a Save As dialog is not the active one.
		if starred(strings.TrimSpace(window.Title)) {
			return window.Title, err
		}
	}
	return "", err
}
