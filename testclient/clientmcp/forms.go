package clientmcp

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"oko/scenarios"
	"oko/testclient"
)

const activeURI = "window://active"

// window is a window's snapshot. Its URI holds its navigation link, and is empty without one.
type window struct {
	URI, Title string
	Forms      []struct{ URI string }
}

func (w window) formURIs() (uris []string) {
	for _, form := range w.Forms {
		uris = append(uris, form.URI)
	}
	return uris
}

func (w window) holds(form *node) bool { return slices.Contains(w.formURIs(), form.URI) }

// is leaves the title out, which changes with the first edit.
func (w window) is(other window) bool {
	return w.URI == other.URI && slices.Equal(w.formURIs(), other.formURIs())
}

func (c *Client) activeWindow(ctx context.Context) (w window, err error) {
	err = c.read(ctx, activeURI, &w)
	return w, err
}

func (c *Client) formAt(ctx context.Context, uri string) (*node, error) {
	form := &node{}
	if err := c.read(ctx, uri, form); err != nil {
		return nil, err
	}
	if form.adopt(); !slices.Contains(c.met, uri) {
		c.met = append(c.met, uri)
	}
	return form, nil
}

// formOf reads a window's form. The several forms of a home page stand under one root with no address.
func (c *Client) formOf(ctx context.Context, w window) (*node, error) {
	root := &node{Title: w.Title}
	for _, uri := range slices.DeleteFunc(w.formURIs(), func(uri string) bool { return uri == "" }) {
		form, err := c.formAt(ctx, uri)
		if err != nil {
			return nil, err
		}
		root.Children = append(root.Children, form)
	}
	switch len(root.Children) {
	case 0:
		return nil, lackf(testclient.LacksForm, "the active window %q has no form that the devkit can address", w.Title)
	case 1:
		return root.Children[0], nil
	}
	return root, nil
}

// titled matches a whole title with * and ?, with or without the mark of a changed form.
func titled(title, mask string) bool {
	pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(fold(mask), "")))
	return mask == "" || regexp.MustCompile(`^`+pattern+`( \*)?$`).MatchString(fold(title))
}

// form reads the form that a step names, once.
func (c *Client) form(ctx context.Context, t scenarios.Target) (*node, error) {
	if t.Form != "" {
		uri, saved := c.aliases[t.Form]
		if !saved {
			return nil, failf("no form was saved as %q", t.Form)
		}
		return c.formAt(ctx, uri)
	}
	if name := cmp.Or(t.FormName, t.ObjectName); name != "" {
		form, err := c.formAt(ctx, formURI(name))
		if hasCode(err, notFound) || err == nil && !titled(form.Title, t.Title) {
			return nil, lackf(testclient.LacksForm, "no form %s is open", strings.TrimSpace(name+" "+t.Title))
		}
		return form, err
	}
	w, err := c.activeWindow(ctx)
	if err != nil {
		return nil, err
	}
	if t.Title == "" {
		return c.formOf(ctx, w)
	}
	// The devkit cannot list forms, so behind the active window only those seen before are found.
	for _, uri := range slices.DeleteFunc(slices.Concat(w.formURIs(), c.met), func(uri string) bool { return uri == "" }) {
		if form, err := c.formAt(ctx, uri); err == nil && titled(form.Title, t.Title) || err != nil && !isFailure(err) {
			return form, err
		}
	}
	return nil, lackf(testclient.LacksForm, "no form titled %q was found; the active window is %q", t.Title, w.Title)
}

func targetOf(s *scenarios.Selector) scenarios.Target {
	s = orAny(s)
	return scenarios.Target{FormName: s.FormName, Title: s.Title, ObjectName: s.ObjectName, SaveAs: s.SaveAs}
}

func (c *Client) awaitForm(ctx context.Context, t scenarios.Target, seconds float64) (form *node, err error) {
	err = until(ctx, seconds, func() (err error) {
		form, err = c.form(ctx, t)
		return err
	})
	if err == nil {
		err = c.save(t.SaveAs, form)
	}
	return form, err
}

func (c *Client) save(alias string, form *node) error {
	switch {
	case alias == "":
	case form.URI == "":
		return lackf(testclient.LacksForm, "the window %q has several forms; name one", form.Title)
	default:
		c.aliases[alias] = form.URI
	}
	return nil
}

// awaitOther waits for another window to become the active one. It returns nil if none does.
func (c *Client) awaitOther(ctx context.Context, before window, seconds float64) (other *window, err error) {
	err = until(ctx, seconds, func() error {
		w, err := c.activeWindow(ctx)
		if err == nil && w.is(before) {
			return failf("no window opened")
		}
		other = &w
		return err
	})
	if isFailure(err) {
		return nil, nil
	}
	return other, err
}

func (c *Client) waitForm(ctx context.Context, step scenarios.Step) (outcome, error) {
	form, err := c.awaitForm(ctx, step.Target, cmp.Or(step.Timeout, openTimeout))
	if err != nil {
		return outcome{}, err
	}
	return outcome{actual: form.Title}, nil
}

func (c *Client) activateForm(ctx context.Context, step scenarios.Step) (outcome, error) {
	form, err := c.awaitForm(ctx, step.Target, cmp.Or(step.Timeout, findTimeout))
	if err == nil {
		err = c.activate(ctx, cmp.Or(form.URI, activeURI))
	}
	return outcome{}, err
}

func (c *Client) openLink(ctx context.Context, step scenarios.Step) (outcome, error) {
	before, err := c.activeWindow(ctx)
	if err == nil {
		err = c.call(ctx, "open_form", arguments{"target": step.Link}, nil)
	}
	wanted, wait := targetOf(step.TargetForm), timeoutOf(step, step.TargetForm, openTimeout)
	if err == nil && cmp.Or(wanted.FormName, wanted.Title, wanted.ObjectName) == "" && before.URI != "window://"+encode(step.Link) {
		var opened *window
		if opened, err = c.awaitOther(ctx, before, wait); err == nil && opened == nil {
			err = lackf(testclient.LacksForm, "the link opened no form")
		} else if err == nil && opened.isDialog() {
			err = failf("the link opened the dialog %q, and no form", opened.Title)
		}
	}
	if err == nil {
		_, err = c.awaitForm(ctx, wanted, wait)
	}
	return outcome{actual: step.Link}, err
}

func (c *Client) waitFormClosed(ctx context.Context, step scenarios.Step) (outcome, error) {
	uri, saved := c.aliases[step.Form]
	if !saved {
		return outcome{}, failf("no form was saved as %q", step.Form)
	}
	return outcome{actual: true}, c.awaitClosed(ctx, uri, cmp.Or(step.Timeout, findTimeout))
}

func (c *Client) awaitClosed(ctx context.Context, uri string, seconds float64) error {
	return until(ctx, seconds, func() error {
		form, err := c.formAt(ctx, uri)
		switch {
		case hasCode(err, notFound):
			return nil
		case err == nil:
			return failf("the form %q is still open", form.Title)
		}
		return err
	})
}
