package manager

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"oko/internal/practice/testport"
)

func (s *step) nodeType() string { return elementTypes[strings.ToLower(s.ElementType)] }

func (m *manager) assertElement(ctx context.Context, s *step) (any, error) {
	return m.reachState(ctx, s, 0)
}

func (m *manager) waitElement(ctx context.Context, s *step) (any, error) {
	return m.reachState(ctx, s, s.Timeout.or(defaultTimeout))
}

func (m *manager) reachState(ctx context.Context, s *step, timeout time.Duration) (any, error) {
	f, err := m.form(ctx, s)
	if err != nil {
		return nil, err
	}
	var state object
	missed := bridgeError("Element state was not reached", s.target(s.Element))
	err = m.until(ctx, timeout, missed, func() bool {
		state = elementState(s.target(s.Element).under(m.fresh(f.Node), s.nodeType()))
		for flag, want := range map[string]*bool{"exists": &s.Exists, "visible": s.Visible, "enabled": s.Enabled, "readOnly": s.ReadOnly} {
			if want != nil && state[flag] != *want {
				return false
			}
		}
		return true
	})
	if err != nil {
		return nil, fmt.Errorf("%w; actual %v", err, state)
	}
	return state, nil
}

// act finds a usable element, makes one call on it and returns it as it is afterwards.
func (m *manager) act(ctx context.Context, s *step, nested *selector, nodeType string, op testport.Op) (*testport.Node, error) {
	n, err := m.usable(ctx, s, nested, nodeType)
	if err != nil {
		return nil, err
	}
	err = m.do(ctx, op, n)
	return m.fresh(n), err
}

func (m *manager) activateElement(ctx context.Context, s *step) (any, error) {
	n, err := m.act(ctx, s, s.Element, s.nodeType(), testport.OpFocus)
	return elementState(n), err
}

func (m *manager) click(ctx context.Context, s *step) (any, error) {
	command := s.target(s.Button).under(m.view.Commands, testport.TypeCommandButton)
	switch mode := cmp.Or(strings.ToLower(s.ClickMode), "auto"); {
	case mode == "command":
		return m.clickCommand(ctx, s)
	case mode == "auto" && command != nil:
		return nil, m.do(ctx, testport.OpPress, command)
	case mode == "uia":
		n, err := m.usable(ctx, s, s.Button, testport.TypeButton)
		if err != nil {
			return nil, err
		}
		return nil, m.invoke(ctx, n)
	}
	_, err := m.act(ctx, s, s.Button, testport.TypeButton, testport.OpPress)
	return nil, err
}

func (m *manager) invoke(ctx context.Context, n *testport.Node) error {
	return m.askWorker(ctx, 35*time.Second, object{"action": "invokeElement", "title": n.Title, "elementName": n.Name})
}

func (m *manager) clickCommand(ctx context.Context, s *step) (any, error) {
	if err := m.activateAliased(ctx, s); err != nil {
		return nil, err
	}
	var button *testport.Node
	wanted := s.target(s.Button)
	err := m.until(ctx, wanted.Timeout.or(defaultTimeout), bridgeError("UI object was not found", wanted), func() bool {
		button = wanted.under(m.view.Commands, testport.TypeCommandButton)
		return button != nil
	})
	if err != nil {
		return nil, err
	}
	return nil, m.do(ctx, testport.OpPress, button)
}

// clickElement falls back on the worker for what the platform cannot press.
func (m *manager) clickElement(ctx context.Context, s *step) (any, error) {
	n, err := m.act(ctx, s, s.Element, s.nodeType(), testport.OpPress)
	if n == nil || err == nil || strings.EqualFold(s.ClickMode, "activated") {
		return nil, err
	}
	if err := m.do(ctx, testport.OpFocus, n); err != nil {
		return nil, err
	}
	if n.Type == testport.TypeDecoration {
		return nil, m.invoke(ctx, n)
	}
	return m.pressKey(ctx, &step{Key: "ENTER"})
}

func (m *manager) invokeFormCommand(ctx context.Context, s *step) (any, error) {
	_, err := m.act(ctx, s, cmp.Or(s.Button, &selector{ObjectName: s.Command}), testport.TypeButton, testport.OpPress)
	return object{"command": s.Command, "transportStage": "form-button"}, err
}

// assertButtonState finds every button unmarked: the base has no toggle buttons.
func (m *manager) assertButtonState(ctx context.Context, s *step) (any, error) {
	if _, err := m.element(ctx, s, s.Button, testport.TypeButton); err != nil {
		return nil, err
	}
	return false, expect("Button state", s.Marked, false)
}

func expect[T comparable](what string, expected, actual T) error {
	if expected == actual {
		return nil
	}
	return fmt.Errorf("%s assertion failed: expected '%v', actual '%v'", what, expected, actual)
}

func expectIfGiven[T comparable](what string, expected *T, actual T) error {
	return expect(what, *cmp.Or(expected, &actual), actual)
}

func (m *manager) setGroupExpanded(ctx context.Context, s *step) (any, error) {
	n, err := m.usable(ctx, s, s.Element, testport.TypeGroup)
	if err != nil {
		return nil, err
	}
	expanded := s.Expanded == nil || *s.Expanded
	if n.Collapsed == expanded {
		err = m.do(ctx, testport.OpPress, n)
	}
	n = m.fresh(n)
	return elementState(n), cmp.Or(err, expect("Group state", expanded, !n.Collapsed))
}

func (m *manager) assertGroupState(ctx context.Context, s *step) (any, error) {
	n, err := m.element(ctx, s, s.Element, testport.TypeGroup)
	if err != nil {
		return nil, err
	}
	return !n.Collapsed, expect("Group state", *s.Expanded, !n.Collapsed)
}
