package uia

import (
	"cmp"
	"context"
	"image"
	"regexp"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

const defaultTimeout = 60

// roles maps a control type to what it looks like. Nil is anything.
var roles = map[string][]perception.Role{
	"": nil, "window": {}, "button": {perception.Button, perception.Link}, "splitbutton": {perception.Button},
	"edit": {perception.Field}, "combobox": {perception.Field}, "checkbox": {perception.Checkbox},
	"hyperlink": {perception.Link, perception.Text}, "tabitem": {perception.Tab, perception.Link}, "text": {perception.Text, perception.Link},
	"menuitem": {perception.Text, perception.Link, perception.Button}, "dataitem": {perception.Cell},
	"listitem": {perception.Cell, perception.Text}, "treeitem": {perception.Cell}, "headeritem": {perception.Cell},
}

func targetsWindow(step scenarios.UIAStep) bool {
	return strings.HasSuffix(step.Action, "Window") || strings.EqualFold(step.ControlType, "window")
}

func targetsElement(step scenarios.UIAStep) bool {
	needsOne := slices.Contains([]string{"invoke", "legacyInvoke", "click", "toggle", "setValue"}, step.Action)
	return !targetsWindow(step) && (needsOne || step.Name != "" || step.ControlType != "")
}

// matches compares a caption with a glob, or as Oko compares captions if the glob has no wildcard.
func matches(glob, caption string) bool {
	pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(glob))
	return glob == "" || perception.SameText(strings.TrimSuffix(glob, ":"), caption) || regexp.MustCompile("(?is)^"+pattern+"$").MatchString(caption)
}

// await waits for the step's target, if it has one.
func (o Options) await(ctx context.Context, step scenarios.UIAStep) (evidence executor.Evidence, err error) {
	glob, err := o.Vault.Fill(step.Name)
	if err != nil {
		return evidence, err
	}
	deadline := time.Now().Add(time.Duration(cmp.Or(step.Timeout, defaultTimeout) * float64(time.Second)))
	frame, err := o.Executor.Look(ctx)
	for err == nil {
		evidence.Before, evidence.After = frame, frame
		if !targetsElement(step) && !targetsWindow(step) {
			return evidence, nil
		}
		var found []perception.Element
		if found, err = o.candidates(ctx, frame, step, glob); err != nil {
			break
		}
		if n := max(step.Occurrence, 1); len(found) >= n {
			evidence.Target, evidence.Box = new(aimed(found[n-1], step)), found[n-1].Box
			if step.Action == "pressKey" && targetsElement(step) && evidence.Target.Role != perception.Field {
				evidence.Failure = &executor.FailedError{Reason: lang.Text("only a field can be given the focus by sight: a click would press anything else")}
			}
			return evidence, nil
		}
		if time.Now().After(deadline) {
			evidence.Failure = &executor.FailedError{Reason: lang.Sprintf("the screen shows %d of %q in front", len(found), step.Name)}
			return evidence, nil
		}
		frame, _, err = o.Executor.Await(ctx, frame, min(time.Until(deadline), time.Second), nil)
	}
	return evidence, err
}

func (o Options) candidates(ctx context.Context, frame *image.RGBA, step scenarios.UIAStep, glob string) ([]perception.Element, error) {
	scene, err := o.Reader.Scan(ctx, frame)
	if err != nil {
		return nil, err
	}
	if !targetsWindow(step) {
		wanted := roles[strings.ToLower(step.ControlType)]
		found := slices.DeleteFunc(slices.Clone(scene.Elements), func(e perception.Element) bool {
			return e.Covered || wanted != nil && !slices.Contains(wanted, e.Role) || !matches(glob, e.Caption)
		})
		// A title may have the words of a button.
		if controls := slices.DeleteFunc(slices.Clone(found), func(e perception.Element) bool { return e.Role == perception.Text }); len(controls) > 0 {
			found = controls
		}
		return found, nil
	}
	windows, err := o.Windows()
	var found []perception.Element
	for _, w := range slices.Backward(windows) {
		// Keys go to the active window, so no other will do for them.
		if matches(glob, w.Title) && (w.Active || step.Action == "wait" || step.Action == "clickWindow") {
			found = append(found, perception.Element{Caption: w.Title, Box: w.Bounds, Point: w.Bounds.Min.Add(w.Bounds.Max).Div(2)})
		}
	}
	for _, d := range scene.Dialogs {
		if glob != "" && matches(glob, d.Title) {
			found = append(found, perception.Element{Caption: d.Title, Box: d.Box, Point: d.Box.Min.Add(d.Box.Max).Div(2)})
		}
	}
	return found, err
}

// aimed moves an element's point to the share of its box that a step gives.
func aimed(e perception.Element, step scenarios.UIAStep) perception.Element {
	if step.RelativeX != nil {
		e.Point.X = e.Box.Min.X + int(*step.RelativeX*float64(e.Box.Dx()-1))
	}
	if step.RelativeY != nil {
		e.Point.Y = e.Box.Min.Y + int(*step.RelativeY*float64(e.Box.Dy()-1))
	}
	return e
}
