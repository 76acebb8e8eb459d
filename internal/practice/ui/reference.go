package ui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

const (
	typeAheadDelay = 100 * time.Millisecond
	maxEntries     = 10
)

// Choosable reports whether the input is a reference that the user may change.
func (in *Input) Choosable() bool { return in.Def.IsRef() && !in.Def.ReadOnly }

func (in *Input) target() *config.Type { return in.app().Type(in.Def.Type) }

// wantsFolder is true of the field that puts an item into a group.
func (in *Input) wantsFolder() bool { return in.Def == in.target().Field(config.Parent) }

func (in *Input) accepts(o *data.Object) bool {
	return o != nil && o.Is(config.IsFolder) == in.wantsFolder() && !o.Is(config.DeletionMark)
}

// matches finds the items whose description, code or number starts with the text.
func (in *Input) matches() []*data.Object {
	a, prefix := in.app(), strings.ToLower(strings.TrimSpace(in.Text()))
	a.reload()
	found := slices.DeleteFunc(a.Of(in.target()), func(o *data.Object) bool {
		keys := []string{a.Name(o), o.Fields[config.Code], o.Fields[config.Number]}
		return !in.accepts(o) || !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(strings.ToLower(key), prefix) })
	})
	slices.SortStableFunc(found, func(x, y *data.Object) int { return a.Compare(in.Def, x.ID(), y.ID()) })
	return found
}

// resolve is what leaving a field with typed text does: only a single match is taken.
func (in *Input) resolve() bool {
	found := in.matches()
	if len(found) == 1 {
		in.choose(found[0])
		return true
	}
	in.suggest()
	return false
}

func (in *Input) suggestSoon() {
	a := in.app()
	if a.closePopup(); strings.TrimSpace(in.Text()) != "" {
		a.schedule(&a.listDue, typeAheadDelay, in.suggest)
	}
}

func (in *Input) suggest() {
	found := in.matches()
	in.showList(found)
	if len(found) == 0 {
		in.app().Popup.Note = `"` + in.Text() + `" нет в списке`
	}
}

// DropDown opens the list: the matches of typed text, or else the user's earlier choices.
func (in *Input) DropDown() {
	a := in.app()
	a.closePopup()
	a.schedule(&a.listDue, 0, func() {
		if in.dirty && in.Text() != "" {
			in.suggest()
			return
		}
		var earlier []*data.Object
		for _, id := range a.history[in.Def.Type] {
			if o := a.Get(id); in.accepts(o) {
				earlier = append(earlier, o)
			}
		}
		if in.showList(earlier); len(earlier) == 0 {
			a.Popup.Note = "Введите строку для поиска"
		}
	})
}

func (in *Input) showList(objects []*data.Object) {
	a := in.app()
	a.closePopup()
	p := &Popup{Owner: in.element, Current: min(0, len(objects)-1)}
	for _, o := range objects[:min(len(objects), maxEntries)] {
		p.Items = append(p.Items, Item{Title: a.Name(o), run: func() { in.choose(o) }})
	}
	p.Items = append(p.Items, Item{Title: "Показать все", Link: true, run: in.OpenChoice}, Item{Title: "Создать", Link: true, run: in.Create})
	a.Popup = p
}

func (in *Input) choose(o *data.Object) {
	a := in.app()
	a.closePopup()
	a.actions++
	earlier := slices.DeleteFunc(a.history[o.Type], func(id string) bool { return id == o.ID() })
	a.history[o.Type] = slices.Insert(earlier, 0, o.ID())
	if in.losesChoice {
		in.set("")
		in.lostText = a.Name(o)
	} else {
		in.set(o.ID())
	}
	in.Editor().SelectAll()
}

// OpenChoice opens the choice form.
func (in *Input) OpenChoice() {
	if a := in.app(); a.reload() {
		a.open(a.listForm(in.target(), in))
	}
}

// Create opens the form of a new item, which is chosen once it is written.
func (in *Input) Create() {
	o := data.New(in.target())
	if in.dirty && in.target().Kind == config.KindCatalog {
		o.Fields[config.Description] = in.Text()
	}
	if in.wantsFolder() {
		o.Fields[config.IsFolder] = config.True
	}
	in.app().openObject(o, in.choose)
}

// OpenValue opens the referenced object, or the choice form if there is none yet.
func (in *Input) OpenValue() {
	if o := in.app().Get(in.Value()); o != nil {
		in.app().openObject(o.Clone(), nil)
	} else if in.Choosable() {
		in.OpenChoice()
	}
}

func (in *Input) referenceKey(k Key) bool {
	if !in.Choosable() {
		return false
	}
	run := map[string]func(){
		"f4": in.OpenChoice, "alt+down": in.OpenChoice, "ctrl+down": in.DropDown, "f8": in.Create, "ctrl+shift+f4": in.OpenValue,
	}[k.chord()]
	if run != nil {
		run()
	}
	return run != nil
}

// Popup is a field's drop-down list or a menu.
type Popup struct {
	Owner   *Element
	Note    string
	Items   []Item
	Current int // -1 for none
}

// Item is a line of a Popup. A link is a command under a list's entries.
type Item struct {
	Title, Shortcut string
	Link, Disabled  bool
	run             func()
}

func (a *App) closePopup() { a.Popup, a.listDue = nil, timer{} }

// Pick runs an item of the open popup.
func (a *App) Pick(i int) {
	if item := a.Popup.Items[i]; !item.Disabled {
		a.closePopup()
		item.run()
	}
}

// OpenMore opens a command bar's «Еще» menu.
func (a *App) OpenMore(bar *Element) {
	a.closePopup()
	a.Popup = &Popup{Owner: bar, Current: -1}
	for _, e := range bar.Children {
		if e.Kind == Button {
			a.Popup.Items = append(a.Popup.Items, Item{Title: e.Title, Shortcut: e.Shortcut, Disabled: !e.Enabled(), run: func() { a.Press(e) }})
		}
	}
}

// OpenWindowMenu opens the three-dot menu of a form's header.
func (a *App) OpenWindowMenu(f *Form) {
	a.closePopup()
	a.Popup = &Popup{Owner: f.Root, Current: -1, Items: []Item{
		{Title: "Получить ссылку", Shortcut: "ctrl+f11", Disabled: f.link == "", run: func() { a.showLink(f) }},
		{Title: "Перейти по ссылке", Shortcut: "shift+f11", run: a.askLink},
	}}
}

func (a *App) popupKey(k Key) bool {
	p := a.Popup
	switch chord := k.chord(); {
	case chord == "down":
		p.Current = (p.Current + 1) % len(p.Items)
	case chord == "up":
		p.Current = cmp.Or(max(p.Current, 0), len(p.Items)) - 1
	case chord == "enter" && p.Current >= 0:
		a.Pick(p.Current)
	case chord == "escape":
		a.closePopup()
	default:
		a.Popup = nil
		return false
	}
	return true
}
