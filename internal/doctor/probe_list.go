package doctor

import (
	"context"
	"errors"
	"image"
	"slices"

	"oko/desktop"
	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

// The pop-up and the wheel are tried in a list form, to which the platform gives «Еще» and a scrolling table.

func (p *prober) openList(ctx context.Context) (string, error) {
	if err := p.look(ctx); err != nil {
		return "", err
	}
	if !p.dialogIsGone() {
		return "", untried(lang.Text("the go-to-link dialog could not be closed"))
	}
	name, err := p.chooseList(ctx)
	if err != nil {
		return "", err
	}
	before, link := p.now, "e1cib/list/"+name
	way, open := "TestClient", p.openByTestClient
	if p.client == nil {
		way, open = lang.Text("the go-to-link dialog"), p.openByKeys
	}
	if err := open(ctx, link); err != nil {
		return "", err
	}
	// An error's window is new text too, but a form brings its tab and its title to the top of the screen.
	atTop := func(line perception.Line) bool { return line.Box.Max.Y < p.now.frame.Rect.Dy()/4 }
	seen, err := p.await(ctx, func() bool {
		fresh := p.now.since(before)
		_, hasMore := p.more(ctx)
		return hasMore && len(fresh) >= 3 && slices.ContainsFunc(fresh, atTop) && p.dialogIsGone()
	})
	if err == nil && !seen {
		err = untried(lang.Sprintf("no list with «Еще» appeared for %s; name another with --list", name))
	}
	return lang.Sprintf("%s opened the list %s", way, name), err
}

func (p *prober) openByTestClient(ctx context.Context, link string) error {
	err := p.batch(ctx, scenarios.Step{Action: scenarios.ExecuteCommand, Opening: scenarios.Opening{Command: link}})
	if errors.As(err, new(stepError)) {
		// The client answered, so the list or the user's rights are at fault, not the desktop.
		return untried(lang.Sprintf("%s was refused: %v; name another list with --list", link, err))
	}
	return err
}

// openByKeys needs Ctrl+A to work, or Enter could follow a link from the clipboard, which may run a command.
func (p *prober) openByKeys(ctx context.Context, link string) error {
	if !p.works[selectProbe] {
		return untried(lang.Sprintf("with no bridge it needs %q to work", titleOf(selectProbe)))
	}
	if _, err := p.openDialog(ctx); err != nil {
		return err
	}
	if err := p.screen.Press(ctx, []string{"ctrl", "a"}); err != nil {
		return err
	}
	if err := p.screen.Type(ctx, link); err != nil {
		return err
	}
	return p.screen.Press(ctx, []string{"enter"})
}

func (p *prober) more(ctx context.Context) (image.Rectangle, bool) {
	line, found := p.find(ctx, "Еще", "Ещё", "More actions", "More")
	return line.Box, found
}

func (p *prober) openMenu(ctx context.Context) (string, error) {
	before := p.now
	button, _ := p.more(ctx) // seen when the list opened
	if err := p.screen.Click(ctx, centre(button), desktop.Left, 1); err != nil {
		return "", err
	}
	entries := 0
	seen, err := p.await(ctx, func() bool {
		entries = len(p.now.since(before))
		return entries >= 3
	})
	switch {
	case err != nil:
		return "", err
	case !seen && !p.works[clickProbe]:
		return "", untried(lang.Text("no menu appeared, but no click is known to arrive either"))
	case !seen:
		return "", lang.Errorf("the frame shows no menu after a click on «Еще»: pop-up windows are not captured, or do not open")
	}
	p.menuIsOpen = true
	return lang.Sprintf("a click on «Еще» opened a menu, and %d of its lines were read", entries), nil
}

func (p *prober) turnWheel(ctx context.Context) (string, error) {
	if err := p.closeMenu(ctx); err != nil {
		return "", err
	}
	if err := p.screen.Move(ctx, centre(p.now.frame.Bounds())); err != nil {
		return "", err
	}
	if err := p.look(ctx); err != nil {
		return "", err
	}
	// One move could be the list still loading, and a list that opens at its end moves only on the way up.
	inARow := 0
	for turn, notches := range []int{6, -3, 3} {
		moved, err := p.scrolls(ctx, func() error { return p.screen.Scroll(ctx, 0, notches) })
		if err != nil {
			return "", err
		}
		if !moved && turn > 0 {
			break
		}
		if moved {
			inARow++
		}
		if inARow == 2 {
			return lang.Text("the list's rows moved with the wheel, both ways"), nil
		}
	}
	// The keys tell a wheel that does not work from a list with nowhere to go.
	for _, key := range []string{"end", "home"} {
		switch moved, err := p.scrolls(ctx, func() error { return p.screen.Press(ctx, []string{key}) }); {
		case err != nil:
			return "", err
		case moved:
			return "", lang.Errorf("the list scrolls by keys, and not by the wheel")
		}
	}
	return "", untried(lang.Text("neither the wheel nor keys move the list, which may fit on the screen; name a longer one with --list"))
}

// closeMenu is left to the next probe, so that the bundle has the frame with the menu. Esc with no menu
// would close the list.
func (p *prober) closeMenu(ctx context.Context) error {
	if !p.menuIsOpen {
		if p.works[clickProbe] {
			return untried(lang.Text("a menu that is not captured may be in the way"))
		}
		return nil
	}
	open := p.now.frame
	if err := p.screen.Press(ctx, []string{"esc"}); err != nil {
		return err
	}
	closed, err := p.await(ctx, func() bool { return !perception.Diff(open, p.now.frame).None() })
	if err == nil && !closed {
		return untried(lang.Text("Esc did not close the menu"))
	}
	return err
}

// scrolls reports whether an input puts other text in the place of the rows, as a new current row does not.
func (p *prober) scrolls(ctx context.Context, input func() error) (bool, error) {
	before := p.now
	if err := input(); err != nil {
		return false, err
	}
	return p.await(ctx, func() bool {
		heights := map[int]bool{}
		for _, line := range p.now.since(before) {
			heights[centre(line.Box).Y/rowHeight] = true
		}
		return len(heights) >= 6
	})
}

// rowHeight is about that of a table's row at 100%.
const rowHeight = 29
