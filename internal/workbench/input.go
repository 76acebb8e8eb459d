package workbench

import (
	"context"
	"image"
	"net/http"
	"unicode/utf8"

	"oko/desktop"
	"oko/internal/jobs"
	"oko/internal/lang"
)

// These keep one request from occupying the desktop for long.
const (
	maxTyped   = 2000
	maxNotches = 30
	maxKeys    = 5
)

// gesture is one thing that a person does with the mouse or the keyboard.
type gesture struct {
	Kind   string
	At, To image.Point
	// Button is numbered as in a browser, and Count is 2 for a double click.
	Button desktop.Button
	Count  int
	// Notches are those of the wheel.
	Notches image.Point
	Text    string
	Keys    []string
}

func (b *bench) input(_ http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	g, err := decode[gesture](r)
	if err != nil {
		return err
	}
	send, err := g.sender(r.Context())
	if err != nil {
		return err
	}
	return b.queue.Control(c, r.PathValue("id"), send)
}

// sender checks the gesture first, since merely borrowing the desktop marks the run as touched.
func (g gesture) sender(ctx context.Context) (func(*desktop.Desktop) error, error) {
	switch g.Kind {
	case "click":
		if g.Button < desktop.Left || g.Button > desktop.Right || g.Count < 1 || g.Count > 3 {
			return nil, lang.Errorf("a click needs a button from 0 to 2 and a count from 1 to 3")
		}
		return func(d *desktop.Desktop) error { return d.Click(ctx, g.At, g.Button, g.Count) }, nil
	case "drag":
		return func(d *desktop.Desktop) error { return d.Drag(ctx, g.At, g.To) }, nil
	case "scroll":
		if !g.Notches.In(image.Rect(-maxNotches, -maxNotches, maxNotches+1, maxNotches+1)) {
			return nil, lang.Errorf("the wheel turns by at most %d notches at once", maxNotches)
		}
		return func(d *desktop.Desktop) error {
			if err := d.Move(ctx, g.At); err != nil {
				return err
			}
			return d.Scroll(ctx, g.Notches.X, g.Notches.Y)
		}, nil
	case "type":
		if g.Text == "" || utf8.RuneCountInString(g.Text) > maxTyped {
			return nil, lang.Errorf("from 1 to %d characters can be typed at once", maxTyped)
		}
		return func(d *desktop.Desktop) error { return d.Type(ctx, g.Text) }, nil
	case "press":
		if len(g.Keys) == 0 || len(g.Keys) > maxKeys {
			return nil, lang.Errorf("from 1 to %d keys can be pressed together", maxKeys)
		}
		return func(d *desktop.Desktop) error { return d.Press(ctx, g.Keys) }, nil
	}
	return nil, lang.Errorf("%.40q is not a kind of input: use click, drag, scroll, type or press", g.Kind)
}
