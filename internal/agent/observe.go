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

// observe tells the model how the screen differs from the one that it saw.
func (a *agent) observe(ctx context.Context, t *turn, sentInput bool) (effect, error) {
	change := perception.Diff(t.seen, a.frame)
	if change.None() {
		if sentInput || len(t.facts) == 0 {
			t.notef("The screen did not change.")
		}
		return noEffect, nil
	}
	before, err := a.Reader.Read(ctx, t.seen)
	if err != nil {
		return noEffect, err
	}
	after, err := a.Reader.Read(ctx, a.frame)
	if err != nil {
		return noEffect, err
	}
	appeared, gone := perception.TextChange(before, after)
	t.notef("The screen changed %s.", whereabouts(change.Regions[0], a.frame.Bounds()))
	if len(appeared) > 0 {
		t.notef("New text: %s.", a.quote(appeared, 10))
	}
	if len(gone) > 0 {
		t.notef("Gone, or shown fewer times: %s.", a.quote(gone, 3))
	}
	if len(appeared)+len(gone) == 0 && !executor.Covered(t.seen, a.frame) || a.onlyAtPointer(change) {
		return slightEffect, nil
	}
	return realEffect, nil
}

// onlyAtPointer recognises a control that lit up under the pointer, whose caption may then read differently.
func (a *agent) onlyAtPointer(change perception.Change) bool {
	area := change.Bounds()
	return a.pointer != nil && image.Pt(a.pointer.X, a.pointer.Y).In(area) && change.Strong < change.Pixels/20
}

func (a *agent) quote(lines []perception.Line, limit int) string {
	var quoted []string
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
		// A button is larger than its caption.
		if image.Pt(at.X, at.Y).In(line.Box.Inset(-line.Box.Dy() * 2 / 3)) {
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
