package executor

import (
	"image"
	"slices"

	"oko/perception"
	"oko/scenarios"
)

// A target is about a caption's size. A change of fewer strong pixels than a letter has is noise.
var (
	targetReach = image.Pt(48, 12)
	windowSize  = image.Pt(150, 60)
)

const letterPixels = 12

// isStale reports whether a step that was decided on one frame could hit something else on another.
func isStale(step scenarios.Step, seen, now *image.RGBA) bool {
	switch step.Action {
	case scenarios.AssertText, scenarios.Wait, scenarios.Move, scenarios.Scroll:
		return false
	case scenarios.TypeText, scenarios.PressKey:
		// Keys go to whatever is in front.
		return Covered(seen, now)
	}
	return step.At != nil && changedAt(point(step.At), seen, now) || step.To != nil && changedAt(point(step.To), seen, now)
}

// Covered reports whether something of a window's size has come, gone or changed between two frames.
func Covered(seen, now *image.RGBA) bool {
	return slices.ContainsFunc(perception.Diff(seen, now).Regions, func(r image.Rectangle) bool { return isWindow(r, seen, now) })
}

func changedAt(at image.Point, seen, now *image.RGBA) bool {
	if strongPixels(image.Rectangle{at.Sub(targetReach), at.Add(targetReach)}, seen, now) >= letterPixels {
		return true
	}
	// A window of the same colour as what it covers changes no pixel at the point itself.
	return slices.ContainsFunc(perception.Diff(seen, now).Regions, func(r image.Rectangle) bool { return at.In(r) && isWindow(r, seen, now) })
}

func isWindow(area image.Rectangle, seen, now *image.RGBA) bool {
	return area.Dx() >= windowSize.X && area.Dy() >= windowSize.Y && strongPixels(area, seen, now) >= windowSize.X
}

func strongPixels(area image.Rectangle, seen, now *image.RGBA) int {
	return perception.Diff(seen.SubImage(area).(*image.RGBA), now.SubImage(area).(*image.RGBA)).Strong
}

func point(p *scenarios.Point) image.Point { return image.Pt(p.X, p.Y) }
