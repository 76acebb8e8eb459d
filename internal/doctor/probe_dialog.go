package doctor

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"oko/desktop"
	"oko/internal/lang"
	"oko/perception"
)

// Keys, text and the click are tried in the go-to-link dialog: the platform gives it to every
// configuration, and what is typed there is no data.

var (
	aboutLinks = regexp.MustCompile(`(?i)ссылк|\blink|\bURL`)
	cancelWord = regexp.MustCompile(`(?i)(^|\s)(Отмена|Cancel)(\s|$)`)
)

const (
	firstText  = "Жирафы"
	secondText = "Шлюпка"
)

func matching(lines []perception.Line, words *regexp.Regexp) (perception.Line, bool) {
	if i := slices.IndexFunc(lines, func(line perception.Line) bool { return words.MatchString(line.Text) }); i >= 0 {
		return lines[i], true
	}
	return perception.Line{}, false
}

func (p *prober) openDialog(ctx context.Context) (string, error) {
	before := p.now
	if err := p.screen.Press(ctx, []string{"shift", "f11"}); err != nil {
		return "", err
	}
	seen, err := p.await(ctx, func() bool {
		fresh := p.now.since(before)
		heading, isLink := matching(fresh, aboutLinks)
		button, canCancel := matching(fresh, cancelWord)
		if isLink && canCancel {
			p.dialog.heading, p.dialog.cancel = heading.Box, button.Box
		}
		return isLink && canCancel
	})
	if err != nil || seen {
		return lang.Text("the go-to-link dialog appeared"), err
	}
	what := lang.Text("no text appeared")
	if len(p.now.since(before)) > 0 {
		what = lang.Text("the screen changed, but not to the go-to-link dialog")
	}
	// It may be open and not captured, and would then block what follows.
	return "", errors.Join(lang.Errorf("%s after the keys", what), p.screen.Press(ctx, []string{"esc"}))
}

// enter types a word in brackets, which keep it apart from the caret. A space could press a button.
func (p *prober) enter(ctx context.Context, text string) error {
	if err := p.screen.Type(ctx, "("+text+")"); err != nil {
		return err
	}
	return p.expect(ctx, func() bool {
		_, shown := p.find(ctx, text)
		return shown
	}, lang.Sprintf("«%s» was typed, and the screen does not show it", text))
}

func (p *prober) typeText(ctx context.Context) (string, error) {
	if _, shown := p.find(ctx, firstText); shown {
		return "", untried(lang.Sprintf("the screen shows «%s» already", firstText))
	}
	return lang.Sprintf("«%s» was typed and read back", firstText), p.enter(ctx, firstText)
}

// selectAll tries Ctrl with a letter, which unlike a function key depends on the keyboard's layout.
func (p *prober) selectAll(ctx context.Context) (string, error) {
	if err := p.screen.Press(ctx, []string{"ctrl", "a"}); err != nil {
		return "", err
	}
	if err := p.enter(ctx, secondText); err != nil {
		return "", err
	}
	gone, _, err := p.reader.Absent(ctx, p.now.frame, firstText)
	if err == nil && !gone {
		err = lang.Errorf("the text was not selected: the next one was added to it")
	}
	return lang.Text("the text was selected, and the next one replaced it"), err
}

func (p *prober) dialogIsGone() bool {
	return !slices.ContainsFunc(p.now.lines, func(line perception.Line) bool {
		at := centre(line.Box)
		return at.In(p.dialog.heading) && aboutLinks.MatchString(line.Text) || at.In(p.dialog.cancel) && cancelWord.MatchString(line.Text)
	})
}

func (p *prober) clickCancel(ctx context.Context) (string, error) {
	// The word's own box is needed: its line may hold the button that follows the link too.
	button, found := p.find(ctx, "Отмена", "Cancel")
	if !found || !centre(button.Box).In(p.dialog.cancel) {
		return "", cmp.Or[error](p.escapeDialog(ctx), untried(lang.Text("the dialog's cancel button was not found")))
	}
	if err := p.screen.Click(ctx, centre(button.Box), desktop.Left, 1); err != nil {
		return "", err
	}
	if err := p.expect(ctx, p.dialogIsGone, lang.Text("the dialog stayed open after a click on its cancel button")); err != nil {
		return "", errors.Join(err, p.escapeDialog(ctx))
	}
	return lang.Text("a click on its cancel button closed the dialog"), nil
}

// escapeDialog closes the dialog by keys. The first Esc may only drop the edit.
func (p *prober) escapeDialog(ctx context.Context) error {
	for range 2 {
		if p.dialogIsGone() {
			break
		}
		if err := p.screen.Press(ctx, []string{"esc"}); err != nil {
			return err
		}
		if err := p.look(ctx); err != nil {
			return err
		}
	}
	return nil
}
