package clientmcp

import (
	"context"
	"regexp"
	"strings"

	"oko/internal/lang"
)

const (
	// openValue is 1C's key for opening the object that a field refers to.
	openValue = "ctrl+shift+f4"
	provedBy  = "the reference was proved by opening its object"
)

var (
	// formatted is a date or a fraction, as the platform prints them. Such fields have buttons too.
	formatted = regexp.MustCompile(`^\s*(\d\d\.\d\d\.\d{4}( \d?\d:\d\d(:\d\d)?)?|-?\d[\d \x{a0}\x{202f}]*,\d+)\s*$`)
	// typeSuffix is what a form's title adds to the presentation of its object.
	typeSuffix = regexp.MustCompile(`^( \([^()]*\))?( \*)?$`)
)

// vouch makes sure that a field's text is its value. The devkit reads a reference that was lost, or never
// chosen, just as it reads a real one, and does not say which fields are references.
func (c *Client) vouch(ctx context.Context, field *node, text string) (note lang.Message, err error) {
	if c.o.Same(text, "") || formatted.MatchString(text) && !c.references[field.URI] {
		return note, nil
	}
	var sight *Sight
	if !isColumn(field) && !c.references[field.URI] {
		// The focus brings the field's page into sight.
		if _, err = c.focus(ctx, field); err == nil || isFailure(err) {
			sight, err = c.o.Screen.Field(ctx, field.caption())
		}
		if err != nil {
			return note, err
		}
	}
	plain := sight != nil && !sight.Choice
	if _, isFlag := flags[text]; isFlag && plain {
		return note, nil
	}
	return c.prove(ctx, field, text, plain)
}

// prove opens the object behind a field. Only a stored object has a link with a reference in it. A field that
// looks plain passes if nothing opens: a button may have been missed, or hidden.
func (c *Client) prove(ctx context.Context, field *node, text string, looksPlain bool) (note lang.Message, err error) {
	wait := float64(slowForm)
	if looksPlain {
		wait = glance
	}
	var opened *window
	owner, err := c.focus(ctx, field)
	if err == nil {
		err = c.o.Screen.Press(ctx, openValue)
	}
	if err == nil {
		opened, err = c.awaitOther(ctx, owner, wait)
	}
	switch {
	case err != nil && !isFailure(err):
		return note, err
	case opened == nil && looksPlain:
		return note, nil
	case err != nil:
		return note, unprovedf(field.caption(), text, "the field takes no keys: %s", err)
	case opened == nil:
		return note, unprovedf(field.caption(), text, "it opens no object")
	}
	if err := c.leave(ctx, *opened, field); err != nil {
		return note, err
	}
	if !opened.showsObject(text) {
		return note, unprovedf(field.caption(), text, "opening it gave the window %q, not that object", opened.Title)
	}
	if isColumn(field) {
		err = c.commit(ctx, field, nil)
	}
	return lang.Deferf(provedBy), err
}

func (w window) showsObject(text string) bool {
	stored := strings.Contains(w.URI, encode("e1cib/data/")) && strings.Contains(w.URI, encode("?ref="))
	rest, named := strings.CutPrefix(w.Title, strings.TrimSpace(text))
	return stored && named && typeSuffix.MatchString(rest)
}

// leave goes back from a window to a field's form. A window with unsaved changes was open before, and stays.
func (c *Client) leave(ctx context.Context, opened window, field *node) error {
	if !strings.HasSuffix(opened.Title, "*") {
		if err := c.call(ctx, "close", arguments{"uri": activeURI}, nil); err != nil {
			return err
		}
	}
	return until(ctx, slowForm, func() error {
		err := c.activate(ctx, field.within("form").URI)
		if err == nil {
			_, err = c.inFront(ctx, field)
		}
		return err
	})
}
