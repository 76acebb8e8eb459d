package manager

import (
	"cmp"
	"context"

	"oko/internal/practice/testport"
)

const formDepth = 4

type treeNode struct {
	Level int    `json:"level"`
	Type  string `json:"type"`
	Name  string `json:"name,omitempty"`
	Title string `json:"title,omitempty"`
}

// tree flattens what is under root, depth first.
func tree(root *testport.Node, level, depth int) []treeNode {
	nodes := []treeNode{}
	for _, n := range root.Children {
		if nodes = append(nodes, treeNode{level, n.Type, n.Name, n.Title}); level < depth {
			nodes = append(nodes, tree(n, level+1, depth)...)
		}
	}
	return nodes
}

func windowTitle(v *testport.View, f *testport.Form) string {
	if f == v.Forms[0] {
		return v.Title
	}
	return f.Title
}

func diagnostics(v *testport.View) object {
	var windows, forms []object
	for _, f := range v.Forms {
		content := append([]treeNode{{Level: 1, Type: "Тестируемая форма", Title: f.Title}}, tree(f.Node, 2, formDepth)...)
		windows = append(windows, object{"title": windowTitle(v, f), "tree": content})
		forms = append(forms, object{"title": f.Title, "formName": f.FormName, "tree": tree(f.Node, 1, formDepth)})
	}
	return object{"windows": windows, "forms": forms}
}

func (m *manager) inspectUI(ctx context.Context, s *step) (any, error) {
	if s.Form != "" {
		f, err := m.form(ctx, s)
		if err != nil {
			return nil, err
		}
		return tree(f.Node, 1, cmp.Or(s.Depth, formDepth)), nil
	}
	var windows, forms []object
	for _, f := range m.view.Forms {
		windows = append(windows, object{"type": "window", "title": windowTitle(m.view, f), "active": f.ID == m.view.Active})
		forms = append(forms, object{"type": "form", "title": f.Title, "formName": f.FormName})
	}
	return append(windows, forms...), nil
}

func (m *manager) inspectCommands(ctx context.Context, s *step) (any, error) {
	if err := m.activateAliased(ctx, s); err != nil {
		return nil, err
	}
	return tree(m.view.Commands, 1, cmp.Or(s.Depth, 6)), nil
}

func elementState(n *testport.Node) object {
	if n == nil {
		return object{"exists": false}
	}
	state := object{"exists": true, "name": n.Name, "title": n.Title, "visible": !n.Hidden, "enabled": !n.Disabled}
	if n.Type != testport.TypeButton && n.Type != testport.TypeDecoration {
		state["readOnly"] = n.ReadOnly
	}
	if n.HasValue {
		state["dataRepresentation"], state["editText"] = n.Value, n.Text
	}
	return state
}
