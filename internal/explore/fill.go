package explore

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"oko/perception"
	"oko/scenarios"
)

var (
	// The platform numbers an object itself, and a number of ours could clash.
	numbered   = phrasesOf(`код, номер, code, number`)
	dated      = phrasesOf(`дата, срок, период, date`)
	showsDate  = regexp.MustCompile(`^[\d ]*\.[\d ]*\.[\d :]*$`)
	showsDigit = regexp.MustCompile(`^[\d\s,.-]+$`)
)

// valuesFor returns what to type into a field or a cell, the likeliest first: pixels do not tell its type.
func valuesFor(t trial, tag, caption, shown string) []string {
	text, number, date := tag, "2", "15.06.2024"
	if t == boundaryTrial {
		text, number, date = tag+`_"Ёё"'%&<b>\`+strings.Repeat("Щ", 140), "99999,99", "29.02.2024"
	}
	switch {
	case showsDate.MatchString(shown), shown == "" && dated.in(caption):
		return []string{date, text, number}
	case showsDigit.MatchString(shown):
		return []string{number, "1"}
	}
	return []string{text, number, date}
}

// fill enters a trial's values on every page of the form in front.
func (w *walker) fill(ctx context.Context, t trial, tag string) error {
	if t == emptyTrial {
		return nil
	}
	filled := map[string]bool{}
	if err := w.fillPage(ctx, t, tag, filled); err != nil {
		return err
	}
	tabs := where(w.now.front, func(e perception.Element) bool { return e.Role == perception.Tab })
	for _, tab := range tabs[min(1, len(tabs)):] {
		if t == requiredTrial && !slices.ContainsFunc(w.required[w.attempt.screen], func(name string) bool { return !filled[fold(name)] }) {
			break
		}
		if err := w.point(ctx, scenarios.Click, tab); err != nil {
			return err
		}
		if err := w.fillPage(ctx, t, tag, filled); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) fillPage(ctx context.Context, t trial, tag string, filled map[string]bool) error {
	for _, e := range w.now.front {
		wanted := t != requiredTrial || slices.ContainsFunc(w.required[w.attempt.screen], func(name string) bool { return alike(name, e.Caption) })
		var err error
		switch {
		case e.Role == perception.Button && adding.are(e.Caption) && w.oneC:
			err = w.fillRow(ctx, e, t, tag)
		case !wanted, filled[fold(e.Caption)], !isControl(e), numbered.are(e.Caption), w.exclude.match(e.Caption):
			continue
		case e.Role == perception.Checkbox && t == boundaryTrial:
			err = w.point(ctx, scenarios.Click, e)
		case e.Role == perception.Field && e.Value != "" && (e.Choice || showsDate.MatchString(e.Value) && strings.ContainsAny(e.Value, "123456789")):
			// The application's own date keeps a document out of closed periods.
		case e.Role == perception.Field && (w.oneC || !e.Choice):
			if err = w.point(ctx, scenarios.Click, e); err == nil {
				err = w.enter(ctx, e, valuesFor(t, tag, e.Caption, e.Value))
			}
		default:
			continue
		}
		if filled[fold(e.Caption)] = true; err != nil && !isMiss(err) {
			return err
		}
	}
	return nil
}

func (w *walker) fillRow(ctx context.Context, add perception.Element, t trial, tag string) error {
	return w.alongNewRow(ctx, add, func(cell perception.Element) error {
		if t != boundaryTrial && strings.ContainsAny(cell.Caption, "123456789") {
			return w.key(ctx, "tab")
		}
		return w.enter(ctx, cell, valuesFor(t, tag, cell.Column, cell.Caption))
	})
}

// enter gives a value to the field or the cell that has the focus, and moves on with Tab.
func (w *walker) enter(ctx context.Context, e perception.Element, values []string) error {
	form := w.now
	if e.Choice && !dated.in(e.Caption+" "+e.Column) {
		if err := w.pickAny(ctx); err != nil {
			return err
		}
		return w.key(ctx, "tab")
	}
	for i, value := range values {
		steps := []scenarios.Step{{Action: scenarios.TypeText, Input: scenarios.Input{Value: &value}}}
		if i > 0 || e.Value != "" || e.Role == perception.Cell {
			steps = slices.Insert(steps, 0, keyStep("ctrl+a"))
		}
		start := len(w.trail)
		if err := w.repeat(ctx, append(steps, keyStep("tab"))); err != nil {
			return err
		}
		if w.now.Layer == form.Layer {
			return nil
		}
		// The value was refused. If the application did not break on it, a scenario need not enter it.
		if faulty, err := w.inspect(ctx, w.attempted()); err != nil {
			return err
		} else if err := w.back(ctx, 0); err != nil || faulty {
			return err
		}
		w.trail = w.trail[:start]
	}
	return w.key(ctx, "tab")
}

// pickAny opens the choice form of the focused field and takes a row from it, or closes it if it has none.
func (w *walker) pickAny(ctx context.Context) error {
	form := w.now
	isBack := func() bool { return w.now.Layer == form.Layer && alike(w.now.Name, form.Name) }
	if err := w.key(ctx, "f4"); err != nil {
		return err
	}
	opened, err := w.until(ctx, w.hands.Waits().Reaction, func() bool { return !isBack() })
	if !opened || err != nil {
		return err
	}
	if row, found := w.now.fullestRow(); found {
		err = w.point(ctx, scenarios.DoubleClick, row)
	} else if entry, found := w.now.find(form.frame.Rect.Min, isControl); found && w.now.Layer == menu {
		err = w.point(ctx, scenarios.Click, entry)
	}
	if err == nil {
		_, err = w.until(ctx, closing, isBack)
	}
	for stalls := 0; (err == nil || isMiss(err)) && !isBack() && stalls < 2; stalls++ {
		err = w.back(ctx, stalls)
	}
	return err
}
