package target

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"oko/desktop"
	"oko/internal/journal"
	"oko/perception"
)

// politeLimit is how long 1C gets to end its session. A killed client may keep its licence on the server.
const politeLimit = 15 * time.Second

// A question that 1C asks on closing, and the answer that lets it go without writing anything. The save
// prompt comes first: its «Да» writes.
var farewells = []struct{ question, answer string }{
	{"Сохранить изменения", "Нет"},
	{"save the changes", "No"},
	{"Завершить работу с программой", "Завершить работу"},
	{"Завершить работу с программой", "Да"},
}

func (c *client) close(ctx context.Context) (err error) {
	if !c.ended() && c.responds(ctx) {
		c.o.Journal.Doingf(journal.Cleanup, "closing 1C")
		c.askToQuit(ctx)
	}
	if !c.ended() {
		c.o.Journal.Notef(journal.Warning, "1C did not close when asked and is stopped; the server may hold its session for a while")
	}
	stopErr := c.process.Stop()
	c.Processes.ClientLog, err = c.keepLog("client", c.log())
	return errors.Join(stopErr, err)
}

func (c *client) ended() bool {
	select {
	case <-c.process.Done():
		return true
	default:
		return false
	}
}

// askToQuit ignores failures: whatever does not work, the client is stopped next.
func (c *client) askToQuit(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, politeLimit)
	defer cancel()
	if windows, _ := c.Desktop.Windows(); len(windows) == 0 {
		return
	}
	_ = c.Desktop.CloseWindows()
	for round := 0; ; round++ {
		select {
		case <-c.process.Done():
			return
		case <-ctx.Done():
			return
		case <-time.After(300 * time.Millisecond):
		}
		frame, err := c.Desktop.Capture(nil)
		if err != nil {
			return
		}
		if !c.answerFarewell(ctx, frame) && round%3 == 2 {
			// Some other dialog is in the way, and Esc never agrees to anything.
			_ = c.Desktop.Press(ctx, []string{"esc"})
			_ = c.Desktop.CloseWindows()
		}
	}
}

func (c *client) answerFarewell(ctx context.Context, frame *image.RGBA) bool {
	lines, _ := c.o.Reader.Read(ctx, frame)
	for _, f := range farewells {
		question, _ := c.o.Reader.Find(ctx, frame, f.question)
		if !question.Found {
			continue
		}
		asked := question.Line.Box
		i := slices.IndexFunc(lines, func(line perception.Line) bool {
			below := line.Box.Min.Y - asked.Max.Y
			return perception.SameText(line.Text, f.answer) && below > 0 && below < 10*asked.Dy()
		})
		if i >= 0 {
			return c.Desktop.Click(ctx, centre(lines[i].Box), desktop.Left, 1) == nil
		}
		if f.answer == "Нет" || f.answer == "No" {
			return false
		}
	}
	return false
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }
