package agent

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/perception"
	"oko/scenarios"
)

// effect is how much the screen changed in a turn.
type effect int

const (
	noEffect effect = iota
	// slightEffect is a highlight or a focus frame: the application has seen the input, and may still be
	// working on it.
	slightEffect
	realEffect
)

// difference is how one screen differs from another.
type difference struct {
	perception.Change
	effect         effect
	appeared, gone []perception.Line
}

func (a *agent) compare(ctx context.Context, before, after *image.RGBA, pointer *scenarios.Point) (d difference, err error) {
	if d.Change = perception.Diff(before, after); d.None() {
		return d, nil
	}
	was, err := a.Reader.Read(ctx, before)
	if err != nil {
		return d, err
	}
	now, err := a.Reader.Read(ctx, after)
	d.appeared, d.gone = perception.TextChange(was, now)
	// A control that lit up under the pointer may have a caption that now reads differently.
	litUp := pointer != nil && image.Pt(pointer.X, pointer.Y).In(d.Bounds()) && d.Strong < d.Pixels/20 &&
		!slices.ContainsFunc(slices.Concat(d.appeared, d.gone), func(l perception.Line) bool { return !under(pointer, l) })
	if d.effect = realEffect; litUp || len(d.appeared)+len(d.gone) == 0 && !executor.Covered(before, after) {
		d.effect = slightEffect
	}
	return d, err
}

// under reports whether a line is the caption of what is at a point. A button is larger than its caption.
func under(at *scenarios.Point, line perception.Line) bool {
	return image.Pt(at.X, at.Y).In(line.Box.Inset(-line.Box.Dy() * 2 / 3))
}

// observe tells the model how the screen differs from the one that it saw.
func (a *agent) observe(ctx context.Context, t *turn, sentInput bool) (effect, error) {
	d, err := a.compare(ctx, t.seen, a.frame, a.pointer)
	switch {
	case err != nil:
		return noEffect, err
	case !d.None():
		t.notef("The screen changed %s.", whereabouts(d.Regions[0], a.frame.Bounds()))
	case sentInput || len(t.facts) == 0:
		t.notef("The screen did not change.")
	}
	if len(d.appeared) > 0 {
		t.notef("New text: %s.", a.quote(d.appeared, 10))
	}
	if len(d.gone) > 0 {
		t.notef("Gone, or shown fewer times: %s.", a.quote(d.gone, 3))
	}
	return d.effect, nil
}

func (a *agent) quote(lines []perception.Line, limit int) string {
	var quoted []string
	// A form's title is on its tab too, and would take two places of a few.
	met := map[string]bool{}
	lines = slices.DeleteFunc(slices.Clone(lines), func(l perception.Line) bool {
		again := met[l.Text]
		met[l.Text] = true
		return again
	})
	// Menus and tool bars come first in reading order, and say least.
	shown := slices.SortedStableFunc(slices.Values(lines), func(a, b perception.Line) int {
		return cmp.Compare(min(len(b.Text), 24), min(len(a.Text), 24))
	})[:min(limit, len(lines))]
	for _, line := range slices.DeleteFunc(slices.Clone(lines), func(l perception.Line) bool { return !slices.Contains(shown, l) }) {
		quoted = append(quoted, "«"+excerpt.Line(a.Vault.MaskReading(line.Text), 80)+"»")
	}
	if more := len(lines) - limit; more > 0 {
		return fmt.Sprintf("%s and %d more lines", strings.Join(quoted, ", "), more)
	}
	return strings.Join(quoted, ", ")
}

// whereabouts places an area in words, which mean the same in every coordinate space.
func whereabouts(area, screen image.Rectangle) string {
	if area.Dx()*area.Dy()*2 > screen.Dx()*screen.Dy() {
		return "over most of its area"
	}
	places := [3][3]string{
		{"at the top left", "at the top", "at the top right"},
		{"on the left", "in the middle", "on the right"},
		{"at the bottom left", "at the bottom", "at the bottom right"},
	}
	centre := area.Min.Add(area.Max).Div(2)
	return places[min(2, 3*centre.Y/screen.Dy())][min(2, 3*centre.X/screen.Dx())]
}

// captionAt returns the text under a point, if there is any.
func (a *agent) captionAt(ctx context.Context, frame *image.RGBA, at *scenarios.Point) (string, error) {
	if at == nil {
		return "", nil
	}
	lines, err := a.Reader.Read(ctx, frame)
	for _, line := range lines {
		if under(at, line) {
			return a.Vault.MaskReading(line.Text), err
		}
	}
	return "", err
}

// describe words a step for the history. It leaves out screen pixels, which are not the model's coordinates.
func describe(step scenarios.Step, caption string) string {
	switch {
	case step.At == nil:
		return excerpt.Line(step.String(), 100)
	case step.Action == scenarios.Scroll:
		return "scroll " + string(step.Direction)
	case caption == "":
		return string(step.Action)
	}
	return fmt.Sprintf("%s on «%s»", step.Action, excerpt.Line(caption, 40))
}
