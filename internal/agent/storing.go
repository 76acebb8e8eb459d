package agent

import (
	"context"
	"strings"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/verdict"
	"oko/scenarios"
)

// storing follows a task that says to save its result. A field shows a value whether or not it was saved,
// so there a check proves nothing until the work is.
type storing struct {
	asked bool
	// mustTry stands for asked where the user's texts decide. They may expect a refusal, so trying is enough.
	mustTry bool
	// tried is set once input has been sent that could write.
	tried bool
	// title is that of the form in front, or nil if input has been sent since it was read.
	title *string
}

func (a *agent) noteForStoring(ctx context.Context, e executor.Evidence) error {
	if a.storing.title = nil; a.storing.tried || !a.storing.mustTry && (!a.storing.asked || !a.OneC) {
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

// unsaved says what shows that the task's result is not stored yet. It is nil if nothing does.
func (a *agent) unsaved(ctx context.Context, check executor.Evidence) (lang.Translatable, error) {
	switch {
	case !a.storing.asked:
		return nil, nil
	case a.OneC && !a.storing.tried:
		return lang.Deferf("nothing had been written"), nil
	case a.storing.title == nil || a.Forms == nil:
		title, err := a.titleInFront(ctx)
		if err != nil {
			return nil, err
		}
		a.storing.title = &title
	}
	if title := strings.TrimSpace(*a.storing.title); starred(title) {
		return lang.Deferf("the title «%s» had the * of unsaved changes", a.Vault.Mask(title)), nil
	}
	// The title is then the dialog's own, which may be a refusal or a question about saving.
	scene, err := a.Reader.Scan(ctx, check.After)
	if dialog, open := meaning.Front(scene); open && dialog.Message && !check.Box.Overlaps(dialog.Box) {
		return lang.Deferf("the dialog «%s» was open", a.Vault.MaskReading(dialog.Words())), err
	}
	return nil, err
}

// neverSaved is the verdict on a task whose expected texts are on the screen, though nothing was done to save it.
func (a *agent) neverSaved(ctx context.Context) error {
	if !a.storing.mustTry || a.storing.tried {
		return nil
	}
	if !a.OneC {
		// Another program may save by itself, or by an icon.
		if title, err := a.titleInFront(ctx); err != nil || !starred(strings.TrimSpace(title)) {
			return err
		}
	}
	return verdict.Errorf(verdict.Unverified, "Unverified", "the expected text is on the screen, but the task says to save and no command to save was given")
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
