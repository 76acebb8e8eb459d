package scenarios

import "slices"

// StepChange gives one step another target, and may put steps before it. It can express nothing else: no
// value, no expectation and no order can change by it.
type StepChange struct {
	// Index counts the unchanged scenario's steps from zero.
	Index  int    `json:"index"`
	Before []Step `json:"before,omitempty"`
	// Target, if not nil, replaces the step's selector.
	Target *Selector `json:"target,omitempty"`
}

// Aim returns the selector of what a step acts on or checks, and its key in a file. It is nil if there is none.
func (s Step) Aim() (key string, selector *Selector) {
	key, slot := s.aim()
	return key, *slot
}

func (s *Step) aim() (string, **Selector) {
	switch {
	case s.DialogButton != nil:
		return "dialogButton", &s.DialogButton
	case s.Button != nil:
		return "button", &s.Button
	case s.Field != nil:
		return "field", &s.Field
	}
	return "element", &s.Element
}

// Changed returns a copy of the steps with the changes made. A change of a step that is not there has no effect.
func Changed(steps []Step, changes []StepChange) []Step {
	var changed []Step
	for i, step := range steps {
		if at := slices.IndexFunc(changes, func(c StepChange) bool { return c.Index == i }); at >= 0 {
			changed = append(changed, changes[at].Before...)
			if _, slot := step.aim(); changes[at].Target != nil {
				*slot = changes[at].Target
			}
		}
		changed = append(changed, step)
	}
	return changed
}
