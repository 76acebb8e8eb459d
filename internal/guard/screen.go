package guard

import (
	"image"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// screen is what an input would meet.
type screen struct {
	perception.Scene
	// lines are a second witness, for a button whose frame was not recognised.
	lines     []perception.Line
	dialog    meaning.Dialog
	hasDialog bool
}

// asked is the risk of agreeing to the question in front. A question whose dialog was not recognised is
// still known by its words.
func (s screen) asked() meaning.Risk {
	risk := meaning.Harmless
	if s.hasDialog {
		risk = s.dialog.Asks()
	}
	for _, line := range s.lines {
		if strings.HasSuffix(line.Text, "?") {
			risk = max(risk, meaning.Of(line.Text))
		}
	}
	return risk
}

// pressing judges a control by its caption.
func (s screen) pressing(caption string) danger {
	d := danger{risk: meaning.Of(caption), what: lang.Deferf("«%s»", caption)}
	// «ОК» on a form saves it and closes it.
	if meaning.Agrees(caption) && (!s.hasDialog || !s.dialog.Message || s.asked() > meaning.Harmless) {
		d.risk = max(meaning.Writes, s.asked())
	}
	return d
}

func (s screen) button(e perception.Element) danger {
	switch {
	case e.Caption == "" && s.inCommandBar(e):
		return danger{meaning.Writes, lang.Deferf("a command with no caption"), lang.Deferf("look for it under «Еще», where it has one")}
	case e.Default && !meaning.OnlyReads(e.Caption) && !meaning.Agrees(e.Caption):
		return worst(s.pressing(e.Caption), danger{risk: meaning.Writes, what: lang.Deferf("the form's default button «%s»", e.Caption)})
	}
	return s.pressing(e.Caption)
}

func (s screen) inCommandBar(icon perception.Element) bool {
	inField := slices.ContainsFunc(s.Elements, func(e perception.Element) bool {
		return e.Role == perception.Field && e.Choice && sameRow(e, icon) && icon.Box.Min.X >= e.Box.Max.X-2 && icon.Box.Min.X-e.Box.Max.X < e.Box.Dy()/4
	})
	return !inField && slices.ContainsFunc(s.Elements, func(e perception.Element) bool {
		return e.Role == perception.Button && e.Caption != "" && sameRow(e, icon)
	})
}

func sameRow(a, b perception.Element) bool {
	return a.Box.Min.Y <= b.Point.Y && b.Point.Y < a.Box.Max.Y
}

func (s screen) click(point *scenarios.Point) danger {
	if point == nil {
		return danger{}
	}
	at := image.Pt(point.X, point.Y)
	e, found := s.At(at)
	if found && e.Role == perception.Field && !e.Covered && meaning.Of(e.Value) == meaning.Harmless {
		return danger{}
	}
	var dangers []danger
	declined := false
	for _, line := range s.lines {
		if reach(line.Box, at) {
			dangers, declined = append(dangers, s.pressing(line.Text)), declined || meaning.Declines(line.Text)
		}
	}
	// A button's edge answers to a click too.
	for _, near := range s.Elements {
		switch {
		case !at.In(near.Box.Inset(-2)) || near.Covered || near.Role == perception.Field:
		case near.Role == perception.Button:
			dangers = append(dangers, s.button(near))
		default:
			dangers = append(dangers, s.pressing(near.Caption))
		}
	}
	if !declined && (!found || !meaning.Declines(e.Caption)) {
		dangers = append(dangers, danger{s.asked(), lang.Deferf("any answer to the question but a refusal"), lang.Deferf("click «Нет» or «Отмена»")})
	}
	if !found || e.Role != perception.Button && e.Role != perception.Field {
		dangers = append(dangers, s.menuEntry(at))
	}
	return worst(dangers...)
}

// reach reports whether a point could be on the button that has a text for its caption.
func reach(text image.Rectangle, at image.Point) bool {
	margin := image.Pt(text.Dy()/2, text.Dy()/2)
	return at.In(image.Rectangle{text.Min.Sub(margin), text.Max.Add(margin)})
}

// menuEntry judges a click in the blank part of a row: an entry of a menu is as wide as the menu.
func (s screen) menuEntry(at image.Point) danger {
	var dangers []danger
	for _, line := range s.lines {
		height := line.Box.Dy()
		row := image.Rect(line.Box.Min.X-3*height, line.Box.Min.Y-height/2, line.Box.Min.X+30*height, line.Box.Max.Y+height/2)
		if e, found := s.At(line.Box.Min.Add(line.Box.Max).Div(2)); at.In(row) && (!found || e.Role != perception.Button && !e.Covered) {
			dangers = append(dangers, danger{risk: meaning.Of(line.Text), what: lang.Deferf("«%s»", line.Text)})
		}
	}
	return worst(dangers...)
}

func (s screen) drag(from, to *scenarios.Point) danger {
	moving := danger{}
	if from != nil {
		if e, found := s.At(image.Pt(from.X, from.Y)); found && e.Role == perception.Cell && !e.Header {
			moving = danger{risk: meaning.Writes, what: lang.Deferf("dragging a row")}
		}
	}
	return worst(s.click(from), s.click(to), moving)
}

// The letters of the Russian layout that share a key with those of 1C's shortcuts.
var latinKeys = strings.NewReplacer("ы", "s", "ь", "m", "щ", "o")

func (s screen) key(chord string) danger {
	keys, err := scenarios.ParseChord(latinKeys.Replace(strings.ToLower(chord)))
	if err != nil {
		return danger{}
	}
	has := func(key string) bool { return slices.Contains(keys, key) }
	what := lang.Deferf("the key %s", chord)
	switch {
	case has("delete"):
		return danger{meaning.Deletes, what, lang.Deferf("in text, use backspace")}
	case has("ctrl") && (has("s") || has("m") || has("o") || has("enter")):
		return danger{risk: max(meaning.Writes, s.asked()), what: what}
	case has("enter"):
		return s.focused(what, lang.Deferf("use tab to leave a field, and a click for anything else"))
	case has("space"), has("alt") && slices.ContainsFunc(keys, isCharacter):
		return s.focused(what, lang.Deferf("use a click"))
	case slices.ContainsFunc(keys, isCharacter):
		return danger{s.asked(), lang.Deferf("%s while a question is open", what), lang.Deferf("click the answer")}
	}
	return danger{}
}

func isCharacter(key string) bool { return len([]rune(key)) == 1 }

// focused judges a key that presses whatever has the focus. Pixels do not tell what that is, so it could be
// any command in reach.
func (s screen) focused(key, instead lang.Message) danger {
	dangers := []danger{{risk: s.asked(), what: lang.Deferf("the open question")}}
	for _, e := range s.Elements {
		switch {
		case e.Covered || e.Role == perception.Field:
		case e.Role == perception.Button && e.Caption != "":
			dangers = append(dangers, s.button(e))
		default:
			dangers = append(dangers, danger{risk: meaning.Of(e.Caption), what: lang.Deferf("«%s»", e.Caption)})
		}
	}
	d := worst(dangers...)
	return danger{d.risk, lang.Deferf("%s could reach %s, which", key, d.what), instead}
}
