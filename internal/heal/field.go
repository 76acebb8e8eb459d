package heal

import (
	"slices"
	"strings"

	"oko/perception"
	"oko/scenarios"
)

// judgeField says why a field cannot be taken for the lost one, or is nil. Any field takes a value and gives it
// back, so no run can prove this choice and the model's word counts for nothing: the captions must say the
// same, or the field must be the only one that could be meant.
func (l loss) judgeField(target move, caption string, moved bool) error {
	old, e := l.caption(), target.element
	kin := kinshipOf(old, caption)
	switch {
	case !l.fits(e):
		return refuse(otherField, "«%s» is not the kind of field that the step needs", caption)
	case l.taken(caption):
		return refuse(otherField, "the scenario uses «%s» as a field of its own", caption)
	case kin == same:
		return nil
	case siblings(senseOf(old).rest, senseOf(caption).rest), digitsOf(old) != digitsOf(caption), onlyOf(standardFields, caption):
		return refuse(otherField, "«%s» is another field than «%s»", caption, old)
	case moved:
		return refuse(otherField, "«%s» has another name and another place than «%s»", caption, old)
	}
	var possible []string
	for _, other := range target.scene.Elements {
		if l.couldBe(other) && (other.Role != perception.Cell || other.Header) {
			possible = append(possible, other.Caption)
		}
	}
	switch {
	case !l.couldBe(e) && e.Role != perception.Cell, len(possible) == 0:
		return refuse(otherField, "«%s» holds a value already, or is of another kind than «%s»", caption, old)
	case len(possible) > 1:
		return refuse(otherField, "nothing shows which of «%s» was «%s»", strings.Join(possible, "», «"), old)
	}
	return nil
}

func (l loss) needsList() bool {
	return slices.Contains([]scenarios.Action{scenarios.SelectReference, scenarios.SelectFromDropdown, scenarios.OpenChoice, scenarios.CreateReference}, l.step().Action)
}

// fits reports whether the lost step could act on an element at all.
func (l loss) fits(e perception.Element) bool {
	switch step := l.step(); {
	case step.Table != nil:
		return e.Role == perception.Cell
	case step.Action == scenarios.SetCheckbox:
		return e.Role == perception.Checkbox
	case step.Action == scenarios.Click:
		return e.Role == perception.Field || e.Role == perception.Checkbox
	}
	return e.Role == perception.Field
}

// couldBe reports whether an element could be the lost field under a new name.
func (l loss) couldBe(e perception.Element) bool {
	return l.fits(e) && !e.Covered && e.Caption != "" && !l.taken(e.Caption) && !onlyOf(standardFields, e.Caption) &&
		(e.Role != perception.Field || e.Value == "" && e.Choice == l.needsList())
}

// follows returns the change by which a step that missed a field follows that field's established rename.
func (r repair) follows(step scenarios.Step, index int) (scenarios.StepChange, bool) {
	key, old := step.Aim()
	isField := key == "field" || key == "element" && step.Action.IsCheck()
	if r.renamed == nil || !isField || !names(old, r.renamed) || r.inTable != (step.Table != nil) || index < r.Index {
		return scenarios.StepChange{}, false
	}
	target := &scenarios.Selector{Title: r.Target.Title, Look: old.Look, SaveAs: old.SaveAs, Timeout: old.Timeout, PollingInterval: old.PollingInterval}
	return scenarios.StepChange{Index: index, Target: target}, true
}
