package devkit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"oko/internal/practice/testport"
)

const activeWindow = "window://active"

// types leaves out the kinds that the devkit does not show, such as a search bar.
var types = map[string]string{
	testport.TypeField: "field", testport.TypeButton: "button", testport.TypeTable: "table",
	testport.TypeGroup: "group", testport.TypeDecoration: "decoration",
}

// thing is a window, a form or a control.
type thing struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	Name  string `json:"name"`
	URI   string `json:"uri"`

	form         *testport.Form
	node, parent *testport.Node
}

func (t thing) with(more object) object {
	more["type"], more["title"], more["name"], more["uri"] = t.Type, t.Title, t.Name, t.URI
	return more
}

func encode(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || strings.IndexByte("-._~", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

func (s *server) window(f *testport.Form) thing {
	w := thing{Type: "window", Title: f.Title, form: f, node: f.Node}
	if f == s.view.Forms[0] {
		w.Title = s.view.Title
	}
	if f.Link != "" {
		w.URI = "window://" + encode(f.Link)
	}
	return w
}

func formOf(f *testport.Form) thing {
	return thing{Type: "form", Title: f.Title, Name: f.FormName, URI: "form://" + encode(f.FormName), form: f, node: f.Node}
}

func (t thing) children() (found []thing) {
	if t.Type == "window" {
		return []thing{formOf(t.form)}
	}
	for _, n := range t.node.Children {
		if kind := types[n.Type]; kind != "" {
			found = append(found, thing{kind, n.Title, n.Name, "control://" + encode(t.form.FormName) + "/" + encode(n.Name), t.form, n, t.node})
		}
	}
	return found
}

func (t thing) descendants() (found []thing) {
	for _, child := range t.children() {
		found = append(append(found, child), child.descendants()...)
	}
	return found
}

func (s *server) everything() (found []thing) {
	for _, f := range s.view.Forms {
		found = append(append(found, s.window(f)), s.window(f).descendants()...)
	}
	return found
}

func (s *server) active() thing {
	return s.window(s.view.Forms[max(0, slices.IndexFunc(s.view.Forms, func(f *testport.Form) bool { return f.ID == s.view.Active }))])
}

// do makes a call on the client, and keeps the view that it answers with.
func (s *server) do(r testport.Request) *fault {
	if s.conn == nil {
		return notReady("test client not connected")
	}
	view, err := s.conn.Do(s.life, r)
	if errors.Is(err, testport.ErrLost) {
		return notReady(err.Error())
	}
	if s.view = view; err != nil {
		return failed(err.Error())
	}
	return nil
}

func (s *server) look() *fault { return s.do(testport.Request{Op: testport.OpLook}) }

// resolve compares addresses as strings, so another spelling of the same name finds nothing.
func (s *server) resolve(uri string) (thing, *fault) {
	scheme, _, _ := strings.Cut(uri, "://")
	if !slices.Contains([]string{"window", "form", "control"}, scheme) {
		return thing{}, invalid("unsupported object uri")
	}
	if problem := s.look(); problem != nil {
		return thing{}, problem
	}
	if uri == activeWindow {
		return s.active(), nil
	}
	switch found := slices.DeleteFunc(s.everything(), func(t thing) bool { return t.URI != uri }); len(found) {
	case 0:
		return thing{}, notFound(scheme + " not found")
	case 1:
		return found[0], nil
	}
	return thing{}, &fault{-32000, "AMBIGUOUS_OBJECT: " + scheme + " uri is ambiguous"}
}

func (s *server) read(uri string) (object, *fault) {
	s.ui.Lock()
	defer s.ui.Unlock()
	if uri == "snapshot://active" {
		uri = activeWindow
	}
	if uri = strings.TrimPrefix(uri, "snapshot://"); !strings.HasPrefix(uri, "window://") && !strings.HasPrefix(uri, "form://") {
		return nil, &fault{-32002, "resource not found"}
	}
	t, problem := s.resolve(uri)
	if problem != nil {
		return nil, problem
	}
	if t.Type == "form" {
		return t.tree(), nil
	}
	home := t.form == s.view.Forms[0]
	return object{
		"type": t.Type, "uri": t.URI, "title": t.Title, "isMain": home, "homePage": home,
		"forms": []object{{"title": t.form.Title, "uri": formOf(t.form).URI}}, "children": []object{},
	}, nil
}

func (t thing) tree() object {
	children := []object{}
	for _, child := range t.children() {
		children = append(children, child.tree())
	}
	return t.with(object{"children": children})
}
