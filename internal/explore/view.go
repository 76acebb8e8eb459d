package explore

import (
	"cmp"
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oko/desktop"
	"oko/internal/meaning"
	"oko/perception"
)

// layer is the sort of thing that is in front.
type layer string

const (
	window  layer = "window"
	dialog  layer = "dialog"
	message layer = "message"
	menu    layer = "menu"
)

// shape is what a screen is known by. It leaves out all data: rows, values, and an object's name in a title.
type shape struct {
	Layer layer `json:"layer"`
	// Over is the layer under a menu.
	Over  layer  `json:"over,omitempty"`
	Name  string `json:"name"`
	Marks []mark `json:"marks"`
}

// mark is the caption of a control, and where it stood.
type mark struct {
	Caption string          `json:"caption"`
	Box     image.Rectangle `json:"box"`
}

// view is one frame, understood.
type view struct {
	shape
	frame *image.RGBA
	// title is as shown. A menu has that of what it belongs to.
	title  string
	dialog meaning.Dialog
	// front holds the elements that take input now.
	front []perception.Element
}

// viewOf tells a frame's layers apart. Windows are those of a program that is not 1C: 1C draws forms inside
// one window, whose title names none of them.
func viewOf(frame *image.RGBA, scene perception.Scene, windows []desktop.Window) *view {
	v := &view{frame: frame, shape: shape{Layer: window}}
	area, covered := frame.Bounds(), false
	if v.dialog, covered = meaning.Front(scene); covered {
		v.Layer, v.title, area = dialog, v.dialog.Title, v.dialog.Box
	}
	if top := len(windows) - 1; top > 0 || top == 0 && !covered {
		if v.title, area = windows[top].Title, windows[top].Bounds; top > 0 {
			v.Layer = dialog
		}
	}
	v.front = where(scene.Elements, func(e perception.Element) bool { return !e.Covered && e.Point.In(area) })
	if v.Layer == window && len(windows) == 0 {
		v.title, v.front = heading(v.front, area)
		markLoneCommand(v.title, v.front)
	}
	v.Name = nameOf(v.title, v.front)
	if entries := where(scene.Elements, func(e perception.Element) bool { return e.Popup && !e.Covered }); len(entries) > 0 {
		v.Layer, v.Over, v.front = menu, v.Layer, entries
	} else if covered && v.dialog.Message && !slices.ContainsFunc(v.front, isPageOrFlag) {
		v.Layer, v.Marks = message, []mark{{Caption: quoted.ReplaceAllString(v.dialog.Text, "")}}
	}
	for _, e := range v.front {
		// A program's menu bar never changes, and its tabs are the documents that happen to be open.
		isChrome := v.Layer == window && len(windows) > 0 && (e.Role == perception.Tab || e.Role == perception.Link)
		if isControl(e) && !isChrome {
			v.Marks = append(v.Marks, mark{brackets.ReplaceAllString(e.Caption, ""), e.Box})
		}
	}
	return v
}

func where(elements []perception.Element, wanted func(perception.Element) bool) []perception.Element {
	return slices.DeleteFunc(slices.Clone(elements), func(e perception.Element) bool { return !wanted(e) })
}

func isPageOrFlag(e perception.Element) bool {
	return e.Role == perception.Tab || e.Role == perception.Checkbox
}

// isControl leaves out data: rows, and captions that are mostly figures.
func isControl(e perception.Element) bool {
	digits := utf8.RuneCountInString(strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: -1}[unicode.IsDigit(r)] }, e.Caption))
	return e.Role != perception.Text && e.Row == 0 && letters(e.Caption) > max(1, 6*(digits-3))
}

func sameRow(a, b perception.Element) bool {
	return a.Box.Min.Y <= b.Point.Y && b.Point.Y < a.Box.Max.Y
}

// heading returns a 1C form's title, and the elements without the strip of open windows. The title is the
// text that the strip repeats, or else the largest text near the top.
func heading(elements []perception.Element, area image.Rectangle) (string, []perception.Element) {
	var title perception.Element
	best := 0.0
	for _, e := range elements {
		if e.Role != perception.Text || letters(e.Caption) < 2 || e.Point.Y > area.Min.Y+area.Dy()/3 {
			continue
		}
		size := float64(e.Box.Dx()) / float64(utf8.RuneCountInString(e.Caption))
		if slices.ContainsFunc(elements, func(tab perception.Element) bool { return repeats(tab, e) }) {
			size *= 2
		}
		if size > best*1.1 {
			title, best = e, size
		}
	}
	strip := where(elements, func(e perception.Element) bool {
		return repeats(e, title) || e.Role != perception.Text && homePage.are(e.Caption)
	})
	return title.Caption, where(elements, func(e perception.Element) bool {
		return !slices.ContainsFunc(strip, func(tab perception.Element) bool { return sameRow(tab, e) })
	})
}

// markLoneCommand makes a link of a section's only command. Links are known by standing in a column, so one alone
// passes for text.
func markLoneCommand(title string, elements []perception.Element) {
	under := where(elements, func(e perception.Element) bool { return e.Group != "" && alike(e.Group, title) })
	isForm := slices.ContainsFunc(elements, func(e perception.Element) bool { return isControl(e) && e.Role != perception.Link })
	if len(under) == 1 && under[0].Role == perception.Text && !isForm && !homePage.are(title) {
		elements[slices.Index(elements, under[0])].Role = perception.Link
	}
}

// repeats reports whether a tab above a text says the same, perhaps cut short.
func repeats(tab, text perception.Element) bool {
	short, long := []rune(fold(tab.Caption)), []rune(fold(text.Caption))
	if tab.Role != perception.Tab || tab.Box.Max.Y > text.Box.Min.Y || len(short) < 2 {
		return false
	}
	if len(short) > 15 && len(long) > len(short) {
		long = long[:len(short)]
	}
	return alike(string(short), string(long))
}

var (
	kindInBrackets = regexp.MustCompile(`^(.*\S)\s*\(([^()]+)\)$`)
	fromNumber     = regexp.MustCompile(`\s+\S*\d\S*\d.*$`)
)

// nameOf takes the data out of a title: «Банк (Контрагент) *» and «Заказ 012 от 01.10.2021» become
// «… (Контрагент)» and «Заказ …».
func nameOf(title string, elements []perception.Element) string {
	title = strings.Trim(title, "*”\"' ")
	parts := kindInBrackets.FindStringSubmatch(title)
	filled := slices.ContainsFunc(elements, func(e perception.Element) bool { return e.Role == perception.Field && e.Value != "" })
	switch {
	case parts != nil && creation.begin(parts[2]):
		return title
	case parts != nil && filled && letters(parts[2]) > 1:
		return "… (" + parts[2] + ")"
	}
	return fromNumber.ReplaceAllString(title, " …")
}

// isNew reports whether the name is that of an object which has not been saved yet.
func (s shape) isNew() bool {
	parts := kindInBrackets.FindStringSubmatch(s.Name)
	return parts != nil && creation.begin(parts[2])
}

// subject is what a new object's form and an old one's have in common.
func (s shape) subject() string {
	name := s.Name
	if s.isNew() {
		name = brackets.ReplaceAllString(name, "")
	}
	return strings.Trim(name, "…() ")
}

// missing lists the marks that another shape lacks. A caption that is read otherwise in the very same box is there.
func (s shape) missing(other shape) (captions []string) {
	for _, m := range s.Marks {
		if !slices.ContainsFunc(other.Marks, func(o mark) bool {
			return alike(m.Caption, o.Caption) || m.Box == o.Box && !m.Box.Empty() && letters(m.Caption) <= 3 && letters(o.Caption) <= 3
		}) && !slices.Contains(captions, m.Caption) {
			captions = append(captions, m.Caption)
		}
	}
	return captions
}

// likeness is 1 for the same screen, and 0 for one of another layer or name.
func (s shape) likeness(other shape) float64 {
	if s.Layer != other.Layer || s.Over != other.Over || !alike(s.Name, other.Name) {
		return 0
	}
	return 1 - float64(len(s.missing(other))+len(other.missing(s)))/float64(cmp.Or(len(s.Marks)+len(other.Marks), 1))
}

// find returns the element in front that is wanted and nearest to a point.
func (v *view) find(near image.Point, wanted func(perception.Element) bool) (perception.Element, bool) {
	found := where(v.front, wanted)
	if len(found) == 0 {
		return perception.Element{}, false
	}
	away := func(e perception.Element) int { d := e.Point.Sub(near); return d.X*d.X + d.Y*d.Y }
	return slices.MinFunc(found, func(a, b perception.Element) int { return away(a) - away(b) }), true
}

func (v *view) button(wanted func(caption string) bool) (perception.Element, bool) {
	return v.find(image.Point{}, func(e perception.Element) bool { return e.Role == perception.Button && wanted(e.Caption) })
}

// rowsWeighed bounds the rows among which one is chosen to open.
const rowsWeighed = 12

// fullestRow returns a cell of the row that is likeliest to be an item: a folder has empty cells, and comes first.
func (v *view) fullestRow() (best perception.Element, found bool) {
	rows := map[int][]perception.Element{}
	for _, e := range v.front {
		if e.Role == perception.Cell && e.Row > 0 && e.Caption != "" && letters(e.Column) > 1 {
			rows[e.Row] = append(rows[e.Row], e)
		}
	}
	most := 1
	for row := 1; row <= rowsWeighed; row++ {
		if cells := rows[row]; len(cells) >= most {
			best, found, most = cells[0], true, len(cells)
		}
	}
	return best, found
}
