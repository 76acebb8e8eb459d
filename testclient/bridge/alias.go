package bridge

import (
	"encoding/json"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// aliasPrefix keeps the manager from closing an aliased form after a failed step.
const aliasPrefix = "__"

// aliases remembers the form behind each alias, since a manager's aliases end with its batch.
type aliases map[string]*form

// form is what is known of an aliased form.
type form struct {
	name, title, objectName string
	// twins are the titles of the other open forms of this name. With any, the form is found by its title.
	twins  []string
	closed bool
	// retried says that the last rebind failed, and that one more may be tried under a new title.
	retried bool
	// doubt says why the form cannot be found again. It lasts until the alias is saved anew.
	doubt error
}

// window is an entry of the window list: a window or a form.
type window struct {
	Type       string `json:"type"`
	Title      string `json:"title"`
	Active     bool   `json:"active"`
	ObjectName string `json:"objectName"`
	FormName   string `json:"formName"`
}

// openForms reads a window list. Before 0.8.3 the action gives a tree instead, and so no forms.
func openForms(list json.RawMessage) (forms []window, activeTitle string) {
	var entries []window
	_ = json.Unmarshal(list, &entries)
	for _, entry := range entries {
		if entry.Type == "form" {
			forms = append(forms, entry)
		} else if entry.Active {
			activeTitle = entry.Title
		}
	}
	return forms, activeTitle
}

// savedBy returns the selector of the form that a step saves. Its SaveAs is empty if the step saves none.
func savedBy(step scenarios.Step) scenarios.Selector {
	var saved scenarios.Selector
	switch {
	case step.TargetForm != nil:
		return *step.TargetForm
	case step.Action == scenarios.WaitForm:
		saved = scenarios.Selector{FormName: step.FormName, Title: step.Title, ObjectName: step.ObjectName}
	case step.Action != scenarios.OpenChoice:
		return saved
	case step.ChoiceForm != nil:
		saved = *step.ChoiceForm
	}
	saved.SaveAs = step.SaveAs
	return saved
}

// savedForm describes the form that a step has just saved, from the step alone.
func savedForm(step scenarios.Step, actual json.RawMessage) *form {
	selector := savedBy(step)
	saved := &form{name: selector.FormName, title: selector.Title, objectName: selector.ObjectName}
	if step.Action == scenarios.OpenChoice || step.Action == scenarios.CreateReference {
		_ = json.Unmarshal(actual, &saved.name)
	}
	return saved
}

// identify completes a form that was just saved from the window list taken right after.
func (f *form) identify(list json.RawMessage) {
	forms, activeTitle := openForms(list)
	if f.name == "" && f.title == "" && f.objectName == "" {
		f.title = activeTitle
	}
	matches := f.matches(forms)
	if len(matches) > 1 && f.title == "" {
		// The extension searches the active window first.
		matches = slices.DeleteFunc(matches, func(w window) bool { return w.Title != activeTitle })
	}
	if len(matches) == 1 {
		f.name, f.title = matches[0].FormName, matches[0].Title
	}
	if f.name == "" && f.title == "" && f.objectName == "" {
		f.doubt = lang.Errorf("the window list does not say which form it is; give the form's title or formName")
	}
}

// matches returns the forms that could be this one: those of its name, or failing that of its title.
func (f *form) matches(forms []window) []window {
	return slices.DeleteFunc(slices.Clone(forms), func(w window) bool {
		switch {
		case f.name != "":
			return w.FormName != f.name
		case f.title != "":
			return !sameTitle(w.Title, f.title)
		}
		return f.objectName == "" || w.ObjectName != f.objectName
	})
}

// observe follows the form through a window list: its title changes, and namesakes come and go.
func (f *form) observe(forms []window) {
	matches := f.matches(forms)
	if f.closed || f.doubt != nil || len(matches) == 0 {
		return
	}
	if len(matches) == 1 && len(f.twins) == 0 {
		f.title = matches[0].Title
		return
	}
	var own, others []string
	for _, match := range matches {
		if sameTitle(match.Title, f.title) {
			own = append(own, match.Title)
		} else {
			others = append(others, match.Title)
		}
	}
	newcomer := func(title string) bool {
		return !slices.ContainsFunc(f.twins, func(twin string) bool { return sameTitle(twin, title) })
	}
	switch {
	case len(own) == 1:
		f.title, f.twins = own[0], others
	case len(own) == 0 && !slices.ContainsFunc(others, newcomer):
		f.closed = true
	default:
		kind := lang.Deferf("%s", f.name)
		if f.name == "" {
			kind = lang.Deferf("of its title")
		}
		f.doubt = lang.Errorf("it cannot be told from other forms %s; open now: %q", kind, append(own, others...))
	}
}

// sameTitle ignores the star that a modified form gains.
func sameTitle(a, b string) bool { return strings.TrimRight(a, " *") == strings.TrimRight(b, " *") }

// rebind is the step that gives a new manager the alias.
func (f *form) rebind(alias string) scenarios.Step {
	step := scenarios.Step{Action: scenarios.WaitForm}
	// The form is open already or never will be, and a search by title spends its whole timeout on the
	// active window before it looks elsewhere.
	step.SaveAs, step.Timeout = aliasPrefix+alias, 1
	switch {
	case f.name != "" && len(f.twins) == 0:
		step.FormName = f.name
	case f.title != "":
		step.Title = f.title
	default:
		step.ObjectName = f.objectName
	}
	return step
}

// verdict decides a step without a manager, when its alias is known to be of no use.
func (a aliases) verdict(step scenarios.Step) (result testclient.Result, decided bool) {
	f := a[step.Form]
	switch {
	case step.Form == "":
		return result, false
	case f == nil:
		result = result.Because(lang.Deferf("no earlier step saved a form as %q", step.Form))
	case f.closed && step.Action == scenarios.WaitFormClosed:
		result.Passed, result.Actual = true, json.RawMessage("true")
	case f.closed:
		result = result.Because(lang.Deferf("the form saved as %q is no longer open", step.Form))
	case f.doubt != nil:
		result = result.Because(lang.Deferf("the form saved as %q cannot be found again: %s", step.Form, f.doubt))
	default:
		return result, false
	}
	return result, true
}
