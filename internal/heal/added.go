package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"oko/executor"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// maxAdded is how many steps may lead to a target. A longer way is a new plan, not a repair.
const maxAdded = 3

func opensMenu(m move) bool { return m.Action == scenarios.Scroll || onlyOf(menus, m.element.Caption) }

// judgeAdded says why steps may not stand before the target, or is nil. They may only uncover it.
func (l loss) judgeAdded(ctx context.Context, reader executor.Reader, added []move, target move) error {
	if len(added) > maxAdded {
		return refuse(addsWork, "more than %d added steps are a new plan, not a repair", maxAdded)
	}
	for i, m := range added {
		next := target
		if i+1 < len(added) {
			next = added[i+1]
		}
		if err := cmp.Or(l.judgeOpener(m, target), l.judgeEffect(m, next.scene)); err != nil {
			return err
		}
	}
	if len(added) == 0 {
		return nil
	}
	for i, step := range l.scenario.Steps {
		if i <= l.index || step.Action != scenarios.AssertText {
			continue
		}
		was, err := reader.Find(ctx, added[0].before, step.Text)
		if err != nil {
			return err
		}
		now, err := reader.Find(ctx, target.before, step.Text)
		if err != nil {
			return err
		}
		// A menu hides what is under it only while it is open.
		wanted := step.Exists == nil || *step.Exists
		if was.Found != wanted && now.Found == wanted && slices.ContainsFunc(added, func(m move) bool { return !opensMenu(m) }) {
			return refuse(fakesCheck, "the added steps alone would make the check of step %d true", i+1)
		}
	}
	return nil
}

func (l loss) judgeOpener(m, target move) error {
	e, acted := m.element, l.failure.Acted
	dialog, open := meaning.Front(m.scene)
	switch {
	case open && (dialog.Message || dialog.IsFault()):
		return refuse(hidesDialog, "an added step would close the dialog «%s»", dialog.Words())
	case m.Action == scenarios.Scroll:
		return nil
	case m.Action != scenarios.Click || m.Button == nil || e.Caption == "":
		return refuse(addsWork, "an added step may only open a tab, a group or a menu, and this one does not: %s", m.Step)
	case meaning.Of(e.Caption) > meaning.Harmless:
		return refuse(addsWrite, "the added step «%s» may write or delete", e.Caption)
	case slices.ContainsFunc(m.scene.Elements, func(other perception.Element) bool {
		return !other.Covered && other.Role == target.element.Role && other.Caption == target.element.Caption && other.Box == target.element.Box
	}):
		return refuse(addsWork, "the target was in reach without «%s»", e.Caption)
	case opensMenu(m):
		return nil
	case e.Role != perception.Tab && len(senseOf(e.Caption).commands) > 0, acted != nil && names(cmp.Or(acted.Step.Button, acted.Step.Element), m.Button):
		return refuse(addsWork, "«%s» is a command, and an added step may only uncover the target", e.Caption)
	case l.followsWrite():
		return refuse(addsWork, "the step before may have failed to write, and «%s» would lead away from that", e.Caption)
	}
	return nil
}

// judgeEffect says why what an added step did is more than uncovering, or is nil. Next is the screen after it.
func (l loss) judgeEffect(m move, next perception.Scene) error {
	if opensMenu(m) {
		return nil
	}
	// Otherwise a button that opens the wrong form could be healed by walking to the right one.
	acted := l.failure.Acted
	navigating := acted == nil || acted.Target != nil && acted.Step.Action == scenarios.Click && acted.Target.Role != perception.Button
	if i := slices.IndexFunc(m.scene.Elements, func(e perception.Element) bool {
		return e.Role == perception.Button && e.Caption != "" && !e.Covered
	}); i >= 0 && !navigating && !slices.ContainsFunc(next.Elements, func(e perception.Element) bool {
		return e.Box == m.scene.Elements[i].Box && perception.SameText(e.Caption, m.scene.Elements[i].Caption)
	}) {
		return refuse(addsWork, "«%s» leaves the form to which the step before has led", m.element.Caption)
	}
	was := valuesOf(m.scene)
	for name, value := range valuesOf(next) {
		if old, shown := was[name]; shown && old != value {
			return refuse(fakesCheck, "the added step «%s» changes «%s»", m.element.Caption, name)
		}
	}
	return nil
}

// valuesOf returns what the fields, the check boxes and the columns of a screen hold, by their captions.
func valuesOf(scene perception.Scene) map[string]string {
	values := map[string]string{}
	for _, e := range scene.Elements {
		switch {
		case e.Covered:
		case e.Role == perception.Field, e.Role == perception.Checkbox:
			values[e.Caption] += fmt.Sprint(e.Value, e.Checked)
		case e.Role == perception.Cell && e.Header:
			values[e.Caption] += ""
		case e.Role == perception.Cell:
			values[e.Column] += e.Caption
		}
	}
	delete(values, "")
	return values
}
