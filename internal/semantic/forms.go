package semantic

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// window is an entry of the window list: a window or a form.
type window struct {
	Type     string `json:"type"`
	Title    string `json:"title"`
	Active   bool   `json:"active"`
	FormName string `json:"formName"`
}

func (w window) isDialog() bool {
	return slices.Contains([]string{"MessageBox", "ErrorWindow", "ОбщаяФорма.Вопрос"}, w.FormName)
}

type windows []window

// windowsOf reads a window list. A bridge older than 0.8.3 gives one with no forms.
func windowsOf(list *call) windows {
	var all windows
	_ = json.Unmarshal(list.result.Actual, &all)
	return all
}

func (all windows) forms() windows {
	return filter(all, func(w window) bool { return w.Type == "form" })
}

// active returns the form with the active window's title: the list has no other link between the two.
func (all windows) active() (window, bool) {
	i := slices.IndexFunc(all, func(w window) bool { return w.Active })
	if i < 0 || all[i].Title == "" {
		return window{}, false
	}
	forms := filter(all.forms(), func(w window) bool { return w.Title == all[i].Title })
	if len(forms) == 0 {
		return window{Title: all[i].Title}, false
	}
	return forms[len(forms)-1], true
}

// newSince returns the forms that have opened since an earlier list.
func (all windows) newSince(before windows) windows {
	open := map[string]int{}
	for _, form := range before.forms() {
		open[form.FormName]++
	}
	return filter(all.forms(), func(form window) bool {
		open[form.FormName]--
		return open[form.FormName] < 0
	})
}

func namesForm(selector *scenarios.Selector) bool {
	return selector != nil && (selector.FormName != "" || selector.Title != "" || selector.ObjectName != "")
}

// waitForm really waits for a formName, which the bridge does only for a form that is new or active.
func (r *run) waitForm(step scenarios.Step) {
	hint := r.current.hint
	step.NewForm = step.NewForm || hint.thorough
	wait := r.add(step)
	r.await(writes, func() (testclient.Result, error) {
		if wait.failed() && step.FormName != "" && !step.NewForm {
			hint.thorough = true
			return wait.result, errReplan
		}
		return wait.result, check(wait)
	})
}

// openLink runs a link whose form is not named. The bridge then accepts whichever form is active, so the
// window list has to show that the link opened one.
func (r *run) openLink(step scenarios.Step) {
	hint := r.current.hint
	var before, open, bind *call
	if hint.thorough {
		// The link has run, and is not run again.
		open = r.add(letFormOpen)
		if alias := step.TargetForm.SaveAs; alias != "" {
			bind = r.add(scenarios.Step{Action: scenarios.WaitForm, Target: scenarios.Target{SaveAs: alias}})
		}
	} else {
		if step.TargetForm.PollingInterval == 0 {
			step.TargetForm.PollingInterval = 1
		}
		before, open = r.add(listWindows), r.add(step)
	}
	after := r.add(listWindows)
	r.await(looks, func() (result testclient.Result, err error) {
		if err := check(before, open, bind, after); err != nil {
			return result, err
		}
		if before != nil {
			hint.before = windowsOf(before)
		}
		return judgeLink(step, hint, windowsOf(after))
	})
}

var linkedObject = regexp.MustCompile(`e1cib/(list|data|app)/[^./?]+\.([^./?]+)`)

func judgeLink(step scenarios.Step, hint *hint, after windows) (result testclient.Result, err error) {
	section, object := "data", step.MetadataName
	if match := linkedObject.FindStringSubmatch(step.Link); match != nil {
		section, object = match[1], match[2]
	}
	ofObject := func(form window) bool {
		_, own, found := strings.Cut(form.FormName, "."+object+".")
		isList := strings.Contains(own, "Списк") || strings.Contains(own, "List")
		return found && isList == (section == "list")
	}
	opened := after.newSince(hint.before)
	active, known := after.active()
	switch {
	case slices.ContainsFunc(opened, window.isDialog):
		return result, failf("the link opened a message instead of a form")
	case len(opened) > 0:
		return passed(step.Link), nil
	case len(after.forms()) == 0:
		return passed(step.Link).Noting(lang.Deferf("this bridge lists no forms, so it is not known which one the link opened")), nil
	case !hint.thorough:
		hint.thorough = true
		return result, errReplan
	case ofObject(active) || (!known && slices.ContainsFunc(after, ofObject)):
		return passed(step.Link).Noting(lang.Deferf("no new form opened; a form of this object was open already")), nil
	}
	return result, failf("the link %q opened no form", step.Link)
}
