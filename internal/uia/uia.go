// Package uia serves the bridge worker's UI Automation steps by sight.
package uia

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"strings"

	"oko/desktop"
	"oko/executor"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/scenarios"
)

// Options are the parts that the steps run on.
type Options struct {
	Executor *executor.Executor
	Reader   executor.Reader
	Windows  func() ([]desktop.Window, error)
	Journal  *journal.Journal
	Vault    *secret.Vault
}

// The keys that do what a field's buttons do.
var fieldButtons = map[string]string{"": "f4", "choice": "f4", "select": "f4", "dropdown": "ctrl+down", "clear": "shift+f4", "open": "ctrl+shift+f4"}

// Check returns an error for each step that cannot be served by sight.
func Check(steps []scenarios.UIAStep) error {
	var problems []error
	for i, step := range steps {
		if _, err := inputOf(step, image.Point{}); err != nil {
			problems = append(problems, lang.Errorf("UI Automation step %d, %s: %w", i+1, step.Action, err))
		}
	}
	return errors.Join(problems...)
}

// inputOf returns what a step sends once its target has been found at a point.
func inputOf(step scenarios.UIAStep, at image.Point) ([]scenarios.Step, error) {
	if _, known := roles[strings.ToLower(step.ControlType)]; !known {
		return nil, lang.Errorf("the control type %q cannot be told by sight", step.ControlType)
	}
	click := scenarios.Step{Action: scenarios.Click, Pointer: scenarios.Pointer{At: &scenarios.Point{X: at.X, Y: at.Y}}}
	switch step.Action {
	case "inspect", "wait":
		return nil, nil
	case "sleep":
		return []scenarios.Step{{Action: scenarios.Wait, Timing: scenarios.Timing{Seconds: cmp.Or(step.Seconds, 1)}}}, nil
	case "invoke", "legacyInvoke", "click", "toggle", "clickWindow":
		return []scenarios.Step{click}, nil
	case "clickActiveFieldButton":
		if key, known := fieldButtons[strings.ToLower(step.ButtonKind)]; known {
			return press(key)
		}
		return nil, lang.Errorf("no key stands for the field's button %q", step.ButtonKind)
	case "pressKey", "pressKeyWindow":
		keys, err := press(when(step.Control, "ctrl+") + when(step.Shift, "shift+") + when(step.Alt, "alt+") + step.Key)
		if targetsElement(step) {
			keys = append([]scenarios.Step{click}, keys...)
		}
		return keys, err
	}
	if step.Value == nil {
		return nil, lang.Errorf(`it needs "value"`)
	}
	var steps []scenarios.Step
	if targetsElement(step) {
		steps = append(steps, click)
	}
	if step.Action == "setValue" || step.Clear != nil && *step.Clear {
		steps = append(steps, key("ctrl+a"), key("backspace"))
	}
	return append(steps, scenarios.Step{Action: scenarios.TypeText, Input: scenarios.Input{Value: step.Value, Submit: step.Enter != nil && *step.Enter}}), nil
}

func key(chord string) scenarios.Step {
	return scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: chord}}
}

func press(chord string) ([]scenarios.Step, error) {
	_, err := scenarios.ParseChord(chord)
	return []scenarios.Step{key(chord)}, err
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Run performs the steps up to the first failure.
func Run(ctx context.Context, steps []scenarios.UIAStep, o Options) error {
	for i, step := range steps {
		name := strings.TrimSpace("UI Automation: " + step.Action + " " + step.Name)
		o.Journal.Doingf(journal.Running, "%s", name)
		evidence, err := o.perform(ctx, step)
		if err != nil {
			return err
		}
		evidence.Step.Action, evidence.Step.Name, evidence.Route = scenarios.Action(step.Action), step.StepName, scenarios.ViaScreen
		o.Journal.Add(journal.Entry{Evidence: evidence, Author: journal.ByUser, Description: name})
		if evidence.Failure != nil {
			return verdict.Errorf(verdict.Failed, "UiaFailure", "step %d, %s: %s", i+1, name, o.Vault.MaskReading(evidence.Failure.Error()))
		}
	}
	return nil
}

func (o Options) perform(ctx context.Context, step scenarios.UIAStep) (evidence executor.Evidence, err error) {
	if evidence, err = o.await(ctx, step); err != nil || evidence.Failure != nil {
		return evidence, err
	}
	if step.Action == "inspect" {
		scene, err := o.Reader.Scan(ctx, evidence.After)
		seen := make([]string, len(scene.Elements))
		for i, e := range scene.Elements {
			seen[i] = o.Vault.MaskReading(e.String())
		}
		evidence.Actual, _ = json.Marshal(seen) // only strings
		return evidence, err
	}
	var at image.Point
	if evidence.Target != nil {
		at = evidence.Target.Point
	}
	input, err := inputOf(step, at)
	for i := 0; i < len(input) && err == nil && evidence.Failure == nil; i++ {
		var sent []executor.Evidence
		if sent, err = o.Executor.Perform(ctx, input[i:i+1], nil); err == nil {
			evidence.After, evidence.Failure = sent[0].After, sent[0].Failure
		}
	}
	return evidence, err
}
