package explore

import (
	"image"
	"regexp"
	"slices"

	"oko/perception"
)

// A menu bar is at most barHeight high, and a menu is no smaller than leastMenu.
const barHeight = 48

var (
	leastMenu = image.Pt(80, 24)
	shortcut  = regexp.MustCompile(`\+\S+$|(?i)^(ctrl|alt|shift)\b|^F\d+$|^Del`)
	// A numbered entry is a recent file or an open window.
	numberedEntry = regexp.MustCompile(`^\d`)
)

// withMenus settles which elements of a program's window are entries of a menu. A GTK menu is white on white and
// has columns, so one frame may not tell it from a table; the frame before it opened does. Hanging says that
// the last input could have left a menu open.
func withMenus(scene perception.Scene, frame *image.RGBA, under *view, bounds image.Rectangle, hanging bool) perception.Scene {
	var menus []image.Rectangle
	if under != nil {
		menus = slices.DeleteFunc(perception.Diff(under.frame, frame).Regions, func(r image.Rectangle) bool {
			return r.Dx() < leastMenu.X || r.Dy() < leastMenu.Y
		})
	}
	hanging = hanging && slices.ContainsFunc(menus, func(r image.Rectangle) bool { return r.Min.Y < bounds.Min.Y+barHeight })
	isNew := func(e perception.Element) bool {
		return slices.ContainsFunc(menus, e.Point.In) && e.Point.Y > bounds.Min.Y+barHeight/2 &&
			perception.Diff(under.frame.SubImage(e.Box).(*image.RGBA), frame.SubImage(e.Box).(*image.RGBA)).Strong >= letterPixels
	}
	elements := slices.Clone(scene.Elements)
	for i, e := range elements {
		if elements[i].Popup = (e.Popup || hanging) && isNew(e); !elements[i].Popup {
			continue
		}
		isSetting := slices.ContainsFunc(scene.Elements, func(flag perception.Element) bool {
			// An option that is off may show only as a shape just before its caption.
			gap := e.Box.Min.X - flag.Box.Max.X
			return flag.Role == perception.Checkbox && flag.Box.Overlaps(e.Box) ||
				flag.Role == perception.Button && flag.Caption == "" && sameRow(e, flag) && gap >= -2 && gap < e.Box.Dy() && isNew(flag)
		})
		elements[i].Role, elements[i].Row, elements[i].Header, elements[i].Covered = perception.Button, 0, false, false
		if isSetting || shortcut.MatchString(e.Caption) || numberedEntry.MatchString(e.Caption) {
			elements[i].Role = perception.Text
		}
	}
	scene.Elements = elements
	return scene
}
