package bridge

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// role says why a step is on the wire.
type role int

const (
	roleStep     role = iota // the caller's step
	roleSubmit               // the Enter that follows it
	roleIdentify             // the window list after it has saved an alias
	roleSurvey               // the window list before the rebinds
	roleRebind
)

// call is one step on the wire, and the index of the caller's step that it serves.
type call struct {
	wire  scenarios.Step
	role  role
	step  int
	alias string
}

var listWindows = scenarios.Step{Action: scenarios.InspectUI}

// plan lays out a batch: the rebinds, and then the steps from the given one on. It ends before a step that is
// known to fail for its alias. The kept aliases need no rebind, since the manager has them.
func (a aliases) plan(steps []scenarios.Step, from int, kept []string) []call {
	var rebinds, calls []call
	bound := map[string]bool{"": true}
	for i := from; i < len(steps); i++ {
		step := steps[i]
		if !bound[step.Form] {
			result, decided := a.verdict(step)
			if decided && !result.Passed {
				break
			}
			if decided {
				// The wait for a form that has closed is over, and this step gives the same answer.
				step = scenarios.Step{Action: scenarios.AssertConnected, Name: step.Name}
			} else if bound[step.Form] = true; !slices.Contains(kept, step.Form) {
				rebinds = append(rebinds, call{a[step.Form].rebind(step.Form), roleRebind, i, step.Form})
			}
		}
		alias := savedBy(step).SaveAs
		calls = append(calls, call{onWire(step), roleStep, i, alias})
		if step.Submit {
			calls = append(calls, call{scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: "enter"}}, roleSubmit, i, ""})
		}
		if alias != "" {
			bound[alias] = true
			calls = append(calls, call{listWindows, roleIdentify, i, alias})
		}
	}
	if len(rebinds) == 0 {
		return calls
	}
	return append(append([]call{{listWindows, roleSurvey, from, ""}}, rebinds...), calls...)
}

func onWire(step scenarios.Step) scenarios.Step {
	prefixed := func(alias string) string {
		if alias == "" {
			return ""
		}
		return aliasPrefix + alias
	}
	step.Form, step.SaveAs, step.Submit = prefixed(step.Form), prefixed(step.SaveAs), false
	if step.TargetForm != nil {
		target := *step.TargetForm
		target.SaveAs = prefixed(target.SaveAs)
		step.TargetForm = &target
	}
	return step
}

// absorb learns about the aliases from a batch, and returns the results of the caller's steps. After a failed
// rebind there are none: no step has run, and the next plan knows better.
func (a aliases) absorb(calls []call, outcomes []outcome, from int) []testclient.Result {
	var (
		results []testclient.Result
		survey  []window
		// mistaken holds the failures of steps whose rebind may have found another form.
		mistaken = map[int]lang.Message{}
	)
	for i, outcome := range outcomes {
		call := calls[i]
		switch call.role {
		case roleSurvey:
			if !outcome.passed() {
				return []testclient.Result{outcome.result()}
			}
			survey, _ = openForms(outcome.Actual)
			a.observe(survey)
		case roleRebind:
			if !outcome.passed() {
				a[call.alias].missed(call, survey, outcome.Error)
				return nil
			}
			a[call.alias].retried = false
			if !a[call.alias].confirms(call) {
				mistaken[call.step] = lang.Deferf("the form saved as %q was confused with another of its name, "+
					"which this step and the later ones may have reached", call.alias)
			}
		case roleStep:
			if reason, found := mistaken[call.step]; found {
				return append(results, testclient.Result{}.Because(reason))
			}
			results = append(results, outcome.result())
			a.note(call, outcome)
		case roleSubmit, roleIdentify:
			if !outcome.passed() {
				results[call.step-from] = outcome.result()
			} else if call.role == roleIdentify {
				a[call.alias].identify(outcome.Actual)
				forms, _ := openForms(outcome.Actual)
				a.observe(forms)
			}
		}
	}
	// A step whose Enter has no outcome is not known to have passed.
	if next := len(outcomes); next < len(calls) && calls[next].role == roleSubmit && outcomes[next-1].passed() {
		return results[:len(results)-1]
	}
	return results
}

func (a aliases) observe(forms []window) {
	for _, f := range a {
		f.observe(forms)
	}
}

// note records what a caller's step did to the aliases.
func (a aliases) note(call call, outcome outcome) {
	step := call.wire
	if !outcome.passed() {
		return
	}
	if call.alias != "" {
		a[call.alias] = savedForm(step, outcome.Actual)
	}
	closes := step.Action == scenarios.WaitFormClosed || (step.Action == scenarios.CloseForm && (step.WaitClosed == nil || *step.WaitClosed))
	if f := a[strings.TrimPrefix(step.Form, aliasPrefix)]; closes && f != nil {
		f.closed = true
	}
}

// confirms says whether the window list bears out the rebind that was planned without it.
func (f *form) confirms(rebind call) bool {
	return !f.closed && f.doubt == nil && (rebind.wire.FormName == "" || len(f.twins) == 0)
}

// missed records a failed rebind. Unless the window list has given a better way to find the form, the alias
// is of no more use.
func (f *form) missed(rebind call, survey []window, reason string) {
	next := f.rebind(rebind.alias)
	switch {
	case f.closed || f.doubt != nil:
	case next.Title != rebind.wire.Title && !f.retried:
		f.retried = true
	case len(f.matches(survey)) == 0 && f.name != "" && strings.Contains(reason, "form was not found"):
		f.closed = true
	case reason == "":
		f.doubt = lang.Errorf("the search failed")
	default:
		f.doubt = errors.New(reason)
	}
}

func (o outcome) result() testclient.Result {
	result := testclient.Result{Passed: o.passed(), Actual: present(o.Actual), Diagnostics: present(o.Diagnostics), DurationMs: int64(o.DurationMs)}
	switch {
	case result.Passed:
	case o.Error == "":
		return result.Because(lang.Deferf("the step failed, and the bridge gave no reason"))
	default:
		result.Lacks = lackOf(o.Error)
		return result.Because(glossed(o.Error))
	}
	return result
}

// lackOf reads the extension's markers, which are all that it gives for a type.
func lackOf(reason string) testclient.Lack {
	says := func(marker string) bool { return strings.Contains(reason, marker) }
	switch {
	case says("assertion failed"), says("Saved form was not found"):
		// A failed check quotes the application's own text.
	case says("UI object was not found"), says("Ambiguous normalized UI selector"):
		return testclient.LacksElement
	case says("form was not found"), says("Modal dialog was not found"):
		return testclient.LacksForm
	case says("Table row was not found"):
		return testclient.LacksData
	}
	return ""
}

// present treats null as absent, as the bridge does.
func present(value json.RawMessage) json.RawMessage {
	if string(value) == "null" {
		return nil
	}
	return value
}
