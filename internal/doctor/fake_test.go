package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"time"

	"oko/desktop"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient"
)

// client is a 1C client with defects. It is the screen, the reader and the bridge at once: a frame carries
// the number of the text that it shows.
type client struct {
	defects []string
	rows    int

	dialog, selected, list, menu bool
	field                        string
	top, managers                int
	shown                        [][]perception.Line
	// entered holds the field's text at each Enter, and stray whatever was typed outside the dialog.
	entered []string
	stray   string
}

func (c *client) has(defect string) bool { return slices.Contains(c.defects, defect) }

var moreButton, cancelButton = image.Rect(300, 30, 340, 45), image.Rect(250, 200, 300, 215)

func (c *client) lines() []perception.Line {
	var lines []perception.Line
	column := func(x, y int, texts ...string) {
		for i, text := range texts {
			lines = append(lines, perception.Line{Text: text, Box: image.Rect(x, y, x+40, y+15).Add(image.Pt(0, i*rowHeight))})
		}
	}
	column(0, 0, "Главное", "Продажи", "Полезные ссылки")
	if c.has("an error for a list") && c.managers > 0 {
		column(150, 100, "Не удалось перейти", "Подробно", "OK", "Еще")
	} else if c.list {
		column(60, 0, "Товары")
		column(moreButton.Min.X, moreButton.Min.Y, "Еще")
		for row := range min(c.rows, 10) {
			column(60, 60+row*rowHeight, fmt.Sprint("Товар ", c.top+row))
		}
	}
	if c.menu && !c.has("unseen pop-ups") {
		column(300, 60, "Обновить", "Найти", "Справка")
	}
	if c.dialog {
		column(150, 100, "Переход по ссылке", c.field)
		column(cancelButton.Min.X, cancelButton.Min.Y, "Отмена")
	}
	return lines
}

func (c *client) Capture(*image.RGBA) (*image.RGBA, error) {
	frame := image.NewRGBA(image.Rect(0, 0, 120, 100))
	if c.has("blank") {
		return frame, nil
	}
	lines := c.lines()
	if last := len(c.shown) - 1; last < 0 || !slices.Equal(c.shown[last], lines) {
		c.shown = append(c.shown, lines)
	}
	draw.Draw(frame, image.Rect(0, 0, 120, 50).Add(image.Pt(0, len(c.shown)%2*50)), image.NewUniform(color.White), image.Point{}, draw.Src)
	frame.Pix[0] = uint8(len(c.shown) - 1)
	return frame, nil
}

func (c *client) Read(_ context.Context, frame *image.RGBA) ([]perception.Line, error) {
	return c.shown[frame.Pix[0]], nil
}

func (c *client) Find(_ context.Context, frame *image.RGBA, text string) (perception.Match, error) {
	for _, line := range c.shown[frame.Pix[0]] {
		if strings.Contains(line.Text, text) {
			return perception.Match{Found: true, Line: line}, nil
		}
	}
	return perception.Match{}, nil
}

func (c *client) Absent(ctx context.Context, frame *image.RGBA, text string) (bool, perception.Line, error) {
	match, err := c.Find(ctx, frame, text)
	return !match.Found, match.Line, err
}

func (c *client) Sync(context.Context) error { return nil }

func (c *client) Move(context.Context, image.Point) error { return nil }

func (c *client) Click(_ context.Context, at image.Point, _ desktop.Button, _ int) error {
	if !c.has("no mouse") {
		c.menu = c.list && at.In(moreButton)
		c.dialog = c.dialog && !at.In(cancelButton)
	}
	return nil
}

func (c *client) scroll(rows int) { c.top = max(0, min(c.top+rows, c.rows-10)) }

func (c *client) Scroll(_ context.Context, _, dy int) error {
	if !c.has("no mouse") && !c.has("no wheel") && !c.menu {
		c.scroll(3 * dy)
	}
	return nil
}

func (c *client) Type(_ context.Context, text string) error {
	if c.has("wrong code page") {
		text = strings.Repeat("?", len(text)/2)
	}
	switch {
	case !c.dialog:
		c.stray += text
	case c.selected:
		c.field, c.selected = text, false
	default:
		c.field += text
	}
	return nil
}

func (c *client) Press(_ context.Context, keys []string) error {
	switch chord := strings.Join(keys, "+"); {
	case c.has("no keys"), chord == "ctrl+a" && c.has("no Ctrl"):
	case chord == "shift+f11":
		c.dialog, c.field = true, "e1cib/command/from-the-clipboard"
	case chord == "ctrl+a":
		c.selected = true
	case chord == "esc":
		c.list, c.dialog, c.menu = c.list && (c.dialog || c.menu), false, false
	case chord == "enter":
		c.entered, c.list, c.dialog = append(c.entered, c.field), true, false
	case chord == "end":
		c.scroll(c.rows)
	case chord == "home":
		c.scroll(-c.rows)
	}
	return nil
}

func (c *client) Run(ctx context.Context, steps []scenarios.Step) ([]testclient.Result, error) {
	c.managers++
	time.Sleep(7 * time.Second)
	switch {
	case c.has("stall"):
		<-ctx.Done()
		return nil, ctx.Err()
	case c.has("one manager") && c.managers > 2:
		return nil, errors.New("the 1C client is unreachable")
	case c.has("no rights") && steps[0].Command != "":
		return []testclient.Result{{Error: "Нарушение прав доступа"}}, nil
	case steps[0].Command == "e1cib/list/Справочник.Товары":
		c.list = true
		if c.has("opens at its end") {
			c.scroll(c.rows)
		}
	}
	return []testclient.Result{{Passed: true}}, nil
}

func (c *client) command(_ context.Context, request json.RawMessage) (json.RawMessage, error) {
	switch text := string(request); {
	case strings.Contains(text, "Metadata"):
		return []byte(`{"documents": [{"name": "Пустой"}, {"name": "Закрытый"}], "catalogs": [{"name": "Товары ГДЕ"}, {"name": "Товары"}]}`), nil
	case strings.Contains(text, "Закрытый"):
		return nil, errors.New("no rights")
	case strings.Contains(text, "Товары"):
		return fmt.Appendf(nil, `{"count": %d}`, c.rows), nil
	}
	return []byte(`{"count": 0}`), nil
}
