package explore

import (
	"image"
	"image/draw"
	"slices"

	"oko/perception"
)

// faintest is the least distance of an available command's ink from its background, on the widest channel.
const faintest = 125

// greyed reports whether a caption is drawn as that of an unavailable command.
func greyed(frame *image.RGBA, e perception.Element) bool {
	box := e.Box
	if reach := image.Pt(2*box.Dy(), box.Dy()/3); e.Popup {
		// An entry's box may take in its shortcut, which stays dark.
		box = box.Intersect(image.Rectangle{e.Point.Sub(reach), e.Point.Add(reach)})
	} else if e.Role == perception.Button {
		box = box.Inset(box.Dy() / 6)
	}
	return !box.Empty() && spread(frame, box) < faintest
}

// spread is the range of the colours in a box, on the widest channel.
func spread(frame *image.RGBA, box image.Rectangle) uint8 {
	if box = box.Intersect(frame.Rect); box.Empty() {
		return 0
	}
	low, high := [3]uint8{255, 255, 255}, [3]uint8{}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			for c, value := range frame.Pix[frame.PixOffset(x, y):][:3] {
				low[c], high[c] = min(low[c], value), max(high[c], value)
			}
		}
	}
	return max(high[0]-low[0], high[1]-low[1], high[2]-low[2])
}

// A focus frame lies this far outside its control, and a letter has this many pixels.
const (
	focusReach   = 5
	letterPixels = 12
)

// differs tells a reaction from a moved focus or a highlight under the pointer.
func differs(before, after *view) bool {
	if before.Layer != after.Layer || !alike(before.title, after.title) {
		return true
	}
	if perception.Diff(before.frame, after.frame).None() {
		return false
	}
	if lacksWords(before, after) || lacksWords(after, before) {
		return true
	}
	masked := image.NewRGBA(after.frame.Rect)
	draw.Draw(masked, masked.Rect, after.frame, masked.Rect.Min, draw.Src)
	for _, e := range slices.Concat(before.front, after.front) {
		if box := e.Box.Inset(-focusReach); e.Role != perception.Text {
			draw.Draw(masked, box, before.frame, box.Min, draw.Src)
		}
	}
	return perception.Diff(before.frame, masked).Strong >= letterPixels
}

// lacksWords reports whether one view says something that the other does not say in that place.
func lacksWords(says, other *view) bool {
	return slices.ContainsFunc(says.front, func(e perception.Element) bool {
		return e.Caption != "" && !slices.ContainsFunc(other.front, func(o perception.Element) bool {
			// A button may read otherwise under the pointer, and a field's hint goes with the focus.
			said := perception.SameText(e.Caption, o.Caption) || e.Box == o.Box && e.Role != perception.Cell && e.Role != perception.Text
			return said && e.Box.Overlaps(o.Box) && e.Checked == o.Checked && perception.SameText(e.Value, o.Value)
		})
	})
}

// editedCell returns the cell below a height that is being edited: one with a choice button, or else one whose
// whole upper edge has changed into a frame that its row's other cells lack.
func editedCell(before, now *view, below int) (perception.Element, bool) {
	cells := where(now.front, func(e perception.Element) bool { return e.Row > 0 && e.Column != "" && e.Point.Y > below })
	if i := slices.IndexFunc(cells, func(e perception.Element) bool { return e.Choice }); i >= 0 {
		return cells[i], true
	}
	for _, e := range slices.Backward(cells) {
		edge := image.Rect(e.Box.Min.X+focusReach, e.Box.Min.Y-2, e.Box.Max.X-focusReach, e.Box.Min.Y+3)
		changed := perception.Diff(before.frame.SubImage(edge).(*image.RGBA), now.frame.SubImage(edge).(*image.RGBA))
		if changed.Pixels >= edge.Dx() && spread(now.frame, edge) >= faintest {
			return e, true
		}
	}
	return perception.Element{}, false
}
