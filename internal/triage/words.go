package triage

import (
	"cmp"
	"encoding/json"
	"errors"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/replay"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient"
)

// words tells a tester what was expected and what was seen.
type words struct{ lang.Language }

func (w words) title(class Class) string {
	switch class {
	case ApplicationBug:
		return w.Translate("Application bug")
	case TargetChanged:
		return w.Translate("Target changed")
	case Timing:
		return w.Translate("Timing")
	case Undecided:
		return w.Translate("The application or the model")
	case TestData:
		return w.Translate("Test data")
	}
	return w.Translate("Environment")
}

// goal is what was expected of a run that no one step has failed.
func (w words) goal(reason *verdict.Error) string {
	switch found := ofReason(reason); found {
	case errorShown:
		return w.Translate("no error is shown")
	case clientDied:
		return w.Translate("the application keeps running and answers")
	case outOfTime:
		return w.Translate("the run ends within its time limit")
	case noModel:
		return w.Translate("the model answers")
	case brokenMachine:
		return w.Translate("the desktop, the application and the bridge work")
	}
	return w.Translate("the work is done and its checks hold")
}

// targetOf names what a step acts on, or is empty.
func targetOf(step scenarios.Step) string {
	s := cmp.Or(step.Button, step.DialogButton, step.Field, step.Element, step.Table, &scenarios.Selector{})
	return cmp.Or(s.Title, s.ObjectName, s.Column)
}

func (w words) expected(step scenarios.Step) string {
	target := targetOf(step)
	switch {
	case step.Action == scenarios.AssertText && step.Exists != nil && !*step.Exists:
		return w.Sprintf("the screen does not show «%s»", step.Text)
	case step.Action == scenarios.AssertText:
		return w.Sprintf("the screen shows «%s»", step.Text)
	case target == "":
	case step.Action == scenarios.AssertField && step.Expected != nil:
		return w.Sprintf("«%s» is «%s»", target, *step.Expected)
	case step.Action == scenarios.AssertField && step.Contains != "":
		return w.Sprintf("«%s» contains «%s»", target, step.Contains)
	case step.Action == scenarios.AssertField:
		return w.Sprintf("«%s» is filled in", target)
	case step.Field != nil && step.Value != nil:
		return w.Sprintf("«%s» takes the value «%s»", target, *step.Value)
	case !step.Action.IsCheck() && cmp.Or(step.Button, step.DialogButton, step.Element) != nil:
		return w.Sprintf("«%s» is there to press", target)
	}
	return w.Sprintf("this step succeeds: %s", step)
}

func (w words) seen(f *replay.Failure) string {
	e, found := f.Evidence, ofFailure(f)
	failed, ok := errors.AsType[*executor.FailedError](e.Failure)
	var value string
	switch {
	case !ok:
		return w.Sprintf("%v", e.Failure)
	case f.Dialog != nil && (found == errorShown || found == newDialog):
		return w.Sprintf("the message «%s»", f.Dialog.Words())
	case found == deadCommand:
		return w.Sprintf("«%s» changed nothing on the screen", cmp.Or(targetOf(*f.Ignored), f.Ignored.Key))
	case found == late:
		return w.Translate("it came too late")
	case failed.Lacks == testclient.LacksElement && found != noData && (found != wrongResult || e.Step.Action.IsCheck()) && targetOf(e.Step) != "":
		return w.Sprintf("there is no «%s», or there are several", targetOf(e.Step))
	case e.Step.Action == scenarios.AssertText && e.Seen != "":
		return w.Sprintf("the nearest text is «%s»", e.Seen)
	case e.Step.Action == scenarios.AssertText:
		return w.Translate("there is no such text")
	case e.Step.Action == scenarios.AssertField && json.Unmarshal(e.Actual, &value) == nil && value != "":
		return w.Sprintf("the value is «%s» (%s)", value, failed)
	case e.Step.Action == scenarios.AssertField && e.Seen != "":
		return w.Sprintf("the screen shows «%s» (%s)", e.Sight(), failed)
	}
	return failed.In(w.Language)
}
