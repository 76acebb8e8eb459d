package heal

import (
	"cmp"
	"slices"

	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// judgeCommand says why an element may not be pressed in place of the lost one, or is nil.
func (l loss) judgeCommand(e perception.Element, caption string, scene perception.Scene) error {
	old := l.caption()
	kin := kinshipOf(old, caption)
	dialog, open := meaning.Front(scene)
	switch {
	case e.Role == perception.Field || e.Role == perception.Checkbox || e.Role == perception.Cell, kin != same && l.picksValue(e):
		return refuse(changesValue, "«%s» is data, not a command", caption)
	case meaning.Of(caption) > l.risk():
		return refuse(addsWrite, "«%s» may write or delete, and «%s» did not", caption, old)
	case kin == different, l.taken(caption):
		return refuse(otherCommand, "«%s» is another command than «%s»", caption, old)
	case kin != same && riskOf(l.step(), l.oneC) > meaning.Harmless:
		return refuse(otherCommand, "«%s» writes, so only a caption that means the same can replace it, and «%s» is not known to", old, caption)
	case kin != same && l.followsWrite():
		return refuse(otherCommand, "the step before may have failed to write, so «%s» cannot be taken for «%s» on a guess", caption, old)
	case open && (dialog.Message || dialog.IsFault()) && (l.failure.Dialog == nil || !l.failure.Expected && (kin != same || l.step().Text != "")):
		return refuse(hidesDialog, "«%s» would answer a dialog that the scenario does not expect", caption)
	}
	for _, rival := range scene.Elements {
		if kin != same && !rival.Covered && rival.Role == e.Role && kinshipOf(old, rival.Caption) == same {
			return refuse(otherCommand, "«%s» means what «%s» did, and «%s» does not", rival.Caption, old, caption)
		}
	}
	return nil
}

// picksValue reports whether the lost step chose a value, as an entry of a field's list.
func (l loss) picksValue(e perception.Element) bool {
	acted := l.failure.Acted
	opensList := acted != nil && (acted.Step.Field != nil || acted.Step.Value != nil || acted.Step.Key != "" || acted.Target != nil && acted.Target.Caption == "")
	return opensList && (e.Popup || e.Role == perception.Text) || slices.ContainsFunc(l.scenario.Steps, func(step scenarios.Step) bool {
		value := cmp.Or(step.Value, step.Expected)
		return value != nil && perception.SameText(*value, l.caption())
	})
}
