package perception

import (
	"image"
	"slices"
	"testing"
)

func TestDiffRegions(t *testing.T) {
	small, large := image.Rect(10, 10, 20, 15), image.Rect(100, 50, 150, 90)
	before := filled(200, 120, white)
	after := paint(paint(paint(filled(200, 120, white), small, black), large, black), image.Rect(60, 60, 61, 77), black)
	got := Diff(before, after)
	if !slices.Equal(got.Regions, []image.Rectangle{large, small}) || got.Pixels != 2050 || got.Strong != 2050 || got.Bounds() != large.Union(small) {
		t.Errorf("got %+v", got)
	}
	part := image.Rect(120, 0, 199, 70)
	if got := Diff(before.SubImage(part).(*image.RGBA), after.SubImage(part).(*image.RGBA)); got.Bounds() != large.Intersect(part) {
		t.Errorf("in a sub-image got %+v", got)
	}
	if !Diff(after, after).None() || Diff(before, filled(10, 10, white)).None() {
		t.Error("equal frames must not differ, and frames of two sizes must")
	}
}

func TestNarrowLetterIsNoCaret(t *testing.T) {
	field := func(text string, caret bool) *image.RGBA {
		c := newCanvas(t, plainStyle, 100, 40)
		if line := c.text(10, 25, text); caret {
			c.caretAfter(line)
		}
		return c.RGBA
	}
	for _, typed := range []string{"l", "1", ".", "i"} {
		for _, caretBefore := range []bool{true, false} {
			if Diff(field("ma", caretBefore), field("ma"+typed, true)).None() {
				t.Errorf("typing %q is no change", typed)
			}
		}
	}
	if got := Diff(field("ma", false), field("ma", true)); !got.None() {
		t.Errorf("a blink gives %+v", got)
	}
}

func TestTextChange(t *testing.T) {
	at := func(text string, y int) Line { return Line{text, image.Rect(0, y, 50, y+10)} }
	appeared, gone := TextChange(
		[]Line{at("OK", 0), at("0,00", 40), at("мой", 60)},
		[]Line{at("0,00", 20), at("0,00", 40), at("мои", 60), at("О К", 80)})
	if !slices.Equal(appeared, []Line{at("0,00", 20), at("мои", 60)}) || !slices.Equal(gone, []Line{at("мой", 60)}) {
		t.Errorf("appeared %v, gone %v", appeared, gone)
	}
	if !SameText("Bcero: 1 500", "всего:1\u00a0500") || SameText("1,50", "150") {
		t.Error("SameText must fold look-alikes and spaces, and keep commas")
	}
}
