package review

import (
	"image"
	"slices"

	"oko/internal/lang"
	"oko/perception"
)

const (
	// leastMove is the distance from which an element has moved, rather than been measured differently.
	leastMove = 4
	// mostMoves are told one by one. More are a shifted layout.
	mostMoves = 4
)

// change is a sentence, with its place on the baseline and on the frame. Either may be empty.
type change struct {
	message string
	was, is image.Rectangle
}

func merged(changes []change, message string) change {
	all := change{message: message}
	for _, one := range changes {
		all.was, all.is = all.was.Union(one.was), all.is.Union(one.is)
	}
	return all
}

// noun is a role in words, with the gender that a Russian verb agrees with.
type noun struct {
	name lang.Message
	verbs
}

type verbs struct{ appeared, disappeared, moved lang.Message }

var (
	feminine  = verbs{lang.Deferf("feminine| appeared"), lang.Deferf("feminine| disappeared"), lang.Deferf("feminine| moved")}
	masculine = verbs{lang.Deferf("masculine| appeared"), lang.Deferf("masculine| disappeared"), lang.Deferf("masculine| moved")}
	neuter    = verbs{lang.Deferf("neuter| appeared"), lang.Deferf("neuter| disappeared"), lang.Deferf("neuter| moved")}
)

var nouns = map[perception.Role]noun{
	perception.Button: {lang.Deferf("Button"), feminine}, perception.Field: {lang.Deferf("Field"), neuter},
	perception.Link: {lang.Deferf("Link"), feminine}, perception.Tab: {lang.Deferf("Tab"), feminine},
	perception.Cell: {lang.Deferf("Cell"), feminine}, perception.Checkbox: {lang.Deferf("Check box"), masculine},
	perception.Text: {lang.Deferf("Text"), feminine},
}

// describer puts changed regions into words. Every region ends up in some change, whatever perception makes of it.
type describer struct {
	lang.Language
	regions, masks []image.Rectangle
	changes, moves []change
}

func (d *describer) describe(old, now perception.Scene) []change {
	for _, dialog := range d.onlyIn(now.Dialogs, old.Dialogs) {
		d.changes = append(d.changes, change{d.Sprintf("A window appeared: %s", wordsOfDialog(dialog)), image.Rectangle{}, dialog.Box})
	}
	for _, dialog := range d.onlyIn(old.Dialogs, now.Dialogs) {
		d.changes = append(d.changes, change{d.Sprintf("A window disappeared: %s", wordsOfDialog(dialog)), dialog.Box, image.Rectangle{}})
	}
	gone, come := d.touched(old), d.touched(now)
	samePlace := func(a, b perception.Element) bool { return centre(a.Box).In(b.Box) || centre(b.Box).In(a.Box) }
	sameCaption := func(a, b perception.Element) bool { return perception.SameText(a.Caption, b.Caption) }
	// From the surest way to pair two elements to the loosest.
	for _, same := range []func(a, b perception.Element) bool{
		func(a, b perception.Element) bool {
			return sameCaption(a, b) && samePlace(a, b) && (a.Role == b.Role || a.Caption != "")
		},
		func(a, b perception.Element) bool {
			return sameCaption(a, b) && a.Role == b.Role && a.Caption != "" && a.Role != perception.Cell
		},
		func(a, b perception.Element) bool { return a.Role == b.Role && samePlace(a, b) },
	} {
		gone = slices.DeleteFunc(gone, func(a perception.Element) bool {
			i := slices.IndexFunc(come, func(b perception.Element) bool { return same(a, b) })
			if i >= 0 {
				d.pair(a, come[i])
				come = slices.Delete(come, i, i+1)
			}
			return i >= 0
		})
	}
	for _, e := range slices.DeleteFunc(gone, isNameless) {
		d.changes = append(d.changes, change{message: d.name(e) + nouns[e.Role].disappeared.In(d.Language), was: e.Box})
	}
	for _, e := range slices.DeleteFunc(come, isNameless) {
		d.changes = append(d.changes, change{message: d.name(e) + nouns[e.Role].appeared.In(d.Language), is: e.Box})
	}
	if len(d.moves) > mostMoves {
		d.moves = append(d.moves[:mostMoves-1], merged(d.moves[mostMoves-1:], d.Sprintf("More elements moved: %d", len(d.moves)-mostMoves+1)))
	}
	d.changes = append(d.changes, d.moves...)
	d.tellTheRest(now)
	return d.changes
}

func isNameless(e perception.Element) bool { return e.Caption == "" && e.Role != perception.Field }

func wordsOfDialog(d perception.Dialog) string {
	if d.Text == "" {
		return quote(d.Title)
	}
	return quote(d.Text)
}

func (d *describer) onlyIn(these, others []perception.Dialog) []perception.Dialog {
	return slices.DeleteFunc(slices.Clone(these), func(one perception.Dialog) bool {
		return !slices.ContainsFunc(d.regions, one.Box.Overlaps) ||
			slices.ContainsFunc(others, func(other perception.Dialog) bool { return perception.SameText(one.Title, other.Title) })
	})
}

// touched returns the elements in the changed regions, without fields' labels and what a new or lost window hides.
func (d *describer) touched(scene perception.Scene) []perception.Element {
	return slices.DeleteFunc(slices.Clone(scene.Elements), func(e perception.Element) bool {
		isLabel := slices.ContainsFunc(scene.Elements, func(f perception.Element) bool { return labels(e, f) })
		changed := slices.ContainsFunc(d.regions, e.Box.Overlaps) ||
			slices.ContainsFunc(scene.Elements, func(l perception.Element) bool { return labels(l, e) && slices.ContainsFunc(d.regions, l.Box.Overlaps) })
		return isLabel || !changed || d.isTold(e.Box) || slices.ContainsFunc(d.masks, e.Box.In)
	})
}

func labels(text, field perception.Element) bool {
	return text.Role == perception.Text && field.Role == perception.Field && text.Caption == field.Caption
}

func (d *describer) isTold(box image.Rectangle) bool {
	return slices.ContainsFunc(d.changes, func(c change) bool {
		return box.Overlaps(c.was.Inset(-leastMove)) || box.Overlaps(c.is.Inset(-leastMove))
	})
}

func (d *describer) name(e perception.Element) string {
	name := nouns[e.Role].name.In(d.Language)
	if e.Caption != "" {
		name += " " + quote(e.Caption)
	}
	if e.Column != "" && !e.Header {
		name += d.Sprintf(" in the column %s", quote(e.Column))
	}
	return name
}

func (d *describer) pair(a, b perception.Element) {
	tell := func(text string) { d.changes = append(d.changes, change{d.name(a) + text, a.Box, b.Box}) }
	if !perception.SameText(a.Caption, b.Caption) {
		tell(d.Sprintf(" now reads %s", quote(b.Caption)))
	}
	if !perception.SameText(a.Value, b.Value) {
		tell(d.Sprintf(" showed %s, and now shows %s", quote(a.Value), quote(b.Value)))
	}
	switch {
	case a.Role != b.Role || a.Checked == b.Checked:
	case b.Checked:
		tell(d.Sprintf(" is now ticked"))
	default:
		tell(d.Sprintf(" is no longer ticked"))
	}
	near, far := b.Box.Min.Sub(a.Box.Min), b.Box.Max.Sub(a.Box.Max)
	if a.Role == b.Role && a.Caption != "" && perception.SameText(a.Caption, b.Caption) && min(reach(near), reach(far)) >= leastMove {
		d.moves = append(d.moves, change{d.name(a) + d.Sprintf("%s by %+d, %+d pixels", nouns[a.Role].moved, near.X, near.Y), a.Box, b.Box})
	}
}

func reach(p image.Point) int { return max(p.X, -p.X, p.Y, -p.Y) }

// tellTheRest covers the regions that no words explain: a colour, an icon, a frame.
func (d *describer) tellTheRest(now perception.Scene) {
	var rest []change
	for _, region := range d.regions {
		if d.isTold(region) {
			continue
		}
		one := change{d.Sprintf("The picture changed in this area"), region, region}
		e, found := now.At(centre(region))
		if slices.ContainsFunc(now.Elements, func(f perception.Element) bool { return labels(e, f) && d.isTold(f.Box) }) {
			continue
		}
		if found && e.Caption != "" && region.In(e.Box.Inset(-6*leastMove)) {
			one = change{d.name(e) + d.Sprintf(" looks different"), region.Union(e.Box), region.Union(e.Box)}
		}
		if i := slices.IndexFunc(rest, func(c change) bool { return c.message == one.message && c.is.Inset(-10*leastMove).Overlaps(one.is) }); i >= 0 {
			rest[i] = merged([]change{rest[i], one}, one.message)
		} else {
			rest = append(rest, one)
		}
	}
	d.changes = append(d.changes, rest...)
}
