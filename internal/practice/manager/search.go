package manager

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"oko/internal/practice/testport"
)

var elementTypes = map[string]string{
	"": testport.TypeField, "field": testport.TypeField, "button": testport.TypeButton, "table": testport.TypeTable,
	"group": testport.TypeGroup, "decoration": testport.TypeDecoration, "addition": testport.TypeAddition,
}

// like matches as the platform's search does: * and ? are wildcards, and nothing matches anything.
func like(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == "" || pattern == text
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matches, _ := regexp.MatchString("(?s)^"+expression+"$", text) // a quoted pattern is valid
	return matches
}

func (s selector) matches(n *testport.Node) bool {
	return like(s.ObjectName, n.Name) && like(s.Title, n.Title)
}

func (s selector) matchesForm(f *testport.Form) bool {
	if s.FormName != "" {
		return s.FormName == f.FormName
	}
	return s.matches(f.Node)
}

// first searches under a node, depth first.
func first(root *testport.Node, wanted func(*testport.Node) bool) *testport.Node {
	for _, n := range root.Children {
		if wanted(n) {
			return n
		}
		if found := first(n, wanted); found != nil {
			return found
		}
	}
	return nil
}

func (s selector) under(root *testport.Node, nodeType string) *testport.Node {
	return first(root, func(n *testport.Node) bool { return n.Type == nodeType && s.matches(n) })
}

func buttonTitled(f *testport.Form, titles ...string) *testport.Node {
	if f == nil {
		return nil
	}
	for _, title := range titles {
		if n := first(f.Node, func(n *testport.Node) bool { return n.Type == testport.TypeButton && n.Title == title }); n != nil {
			return n
		}
	}
	return nil
}

// formWhere prefers the active window's form.
func (m *manager) formWhere(wanted func(*testport.Form) bool) (found *testport.Form) {
	for _, f := range m.view.Forms {
		if wanted(f) && (found == nil || f.ID == m.view.Active) {
			found = f
		}
	}
	return found
}

func (m *manager) formByID(id int) *testport.Form {
	return m.formWhere(func(f *testport.Form) bool { return f.ID == id })
}

func (m *manager) activeForm() *testport.Form { return m.formByID(m.view.Active) }

// fresh returns a node as the latest view shows it, or as it last was if its form has closed.
func (m *manager) fresh(old *testport.Node) *testport.Node {
	for _, f := range m.view.Forms {
		if f.ID == old.ID {
			return f.Node
		}
		if n := first(f.Node, func(n *testport.Node) bool { return n.ID == old.ID }); n != nil {
			return n
		}
	}
	return old
}

// dialog is the form of the active window, if it counts as a dialog with this title.
func (m *manager) dialog(title string) *testport.Form {
	f := m.activeForm()
	standard := slices.Contains([]string{"", "MessageBox", "ErrorWindow", "ОбщаяФорма.Вопрос"}, f.FormName)
	if f == m.view.Forms[0] || title == "" && !standard || !strings.Contains(f.Title, title) {
		return nil
	}
	return f
}

// form finds the step's form. A search by formName compares once and does not wait.
func (m *manager) form(ctx context.Context, s *step) (f *testport.Form, err error) {
	if s.Form != "" {
		id, saved := m.aliases[s.Form]
		if !saved {
			return nil, bridgeError("Saved form was not found", s.Form)
		}
		if f = m.formByID(id); f == nil {
			return nil, bridgeError("Testable form was not found", s.Form+" has closed")
		}
		return f, nil
	}
	timeout := s.Timeout.or(defaultTimeout)
	if s.FormName != "" {
		timeout = 0
	}
	err = m.until(ctx, timeout, bridgeError("Testable form was not found", s.selector), func() bool {
		f = m.formWhere(s.matchesForm)
		return f != nil
	})
	return f, err
}

// newForm waits for a matching form that is active or was not open before, and saves its alias.
func (m *manager) newForm(ctx context.Context, target selector, before *testport.View) (*testport.Form, error) {
	var found, failure *testport.Form
	candidate := func(f *testport.Form) bool {
		return f.ID == m.view.Active || !slices.ContainsFunc(before.Forms, func(old *testport.Form) bool { return old.ID == f.ID })
	}
	err := m.until(ctx, target.Timeout.or(defaultTimeout), bridgeError("New target form was not found", target), func() bool {
		failure = m.formWhere(func(f *testport.Form) bool { return candidate(f) && looksLikeError(f) })
		found = m.formWhere(func(f *testport.Form) bool { return candidate(f) && target.matchesForm(f) })
		return found != nil || failure != nil
	})
	if failure != nil {
		return nil, bridgeError("Navigation opened an error form", failure.Title+" ("+failure.FormName+")")
	}
	if err == nil {
		m.remember(target.SaveAs, found)
	}
	return found, err
}

func looksLikeError(f *testport.Form) bool {
	title, name := strings.ToLower(f.Title), strings.ToLower(f.FormName)
	return strings.Contains(title, "ошибк") || strings.Contains(title, "не удалось перейти") ||
		strings.Contains(name, "ошибка") || strings.Contains(name, "error")
}

func (m *manager) remember(alias string, f *testport.Form) {
	if alias != "" {
		m.aliases[alias] = f.ID
	}
}

// inside waits for an element under root, for the selector's own timeout.
func (m *manager) inside(ctx context.Context, root *testport.Node, sel selector, nodeType string) (n *testport.Node, err error) {
	err = m.until(ctx, sel.Timeout.or(defaultTimeout), bridgeError("UI object was not found", sel), func() bool {
		n = sel.under(m.fresh(root), nodeType)
		return n != nil
	})
	return n, err
}

// target is the nested selector, or else the step itself.
func (s *step) target(nested *selector) selector { return *cmp.Or(nested, &s.selector) }

// element finds an element on the step's form.
func (m *manager) element(ctx context.Context, s *step, nested *selector, nodeType string) (*testport.Node, error) {
	f, err := m.form(ctx, s)
	if err != nil {
		return nil, err
	}
	return m.inside(ctx, f.Node, s.target(nested), nodeType)
}

// usable finds an element and checks that a user could reach it.
func (m *manager) usable(ctx context.Context, s *step, nested *selector, nodeType string) (*testport.Node, error) {
	n, err := m.element(ctx, s, nested, nodeType)
	switch {
	case err != nil:
		return nil, err
	case n.Hidden:
		return nil, bridgeError("Element is not visible", n.Name)
	case n.Disabled:
		return nil, bridgeError("Element is not enabled", n.Name)
	}
	return n, nil
}
