package ui

import (
	"maps"
	"slices"
	"strings"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

// card is the behaviour of an item's or a document's form.
type card struct {
	*App
	t       *config.Type
	object  *data.Object
	form    *Form
	written func(*data.Object)
}

func objectLink(o *data.Object) string {
	return "e1cib/data/" + o.Type + "?ref=" + data.LinkRef(o.ID())
}

// openObject opens an object's form. One opened for a field, which chosen fills, is modal.
func (a *App) openObject(o *data.Object, chosen func(*data.Object)) {
	if a.reuse(objectLink(o)) {
		return
	}
	if f := a.objectForm(o, chosen); f != nil {
		f.modal = chosen != nil
		a.open(f)
	}
}

// objectForm builds the form, or returns nil if something kept it from opening.
func (a *App) objectForm(o *data.Object, written func(*data.Object)) *Form {
	t, isNew := a.Type(o.Type), o.ID() == ""
	switch {
	case isNew && a.Strikes(config.Hang, t, ""):
		a.Fate = Hung
	case isNew && a.Strikes(config.Crash, t, ""):
		a.Fate = Crashed
	case !isNew && a.Strikes(config.ErrorOnOpen, t, ""):
		a.scriptError("{" + formName(t.FullName(), t.ObjectForm) + ".Форма(17)}: Метод объекта не обнаружен (ЗаполнитьПоУмолчанию)")
	case a.reload():
		if isNew && t.Kind == config.KindDocument {
			o.Fields[config.Date] = today()
		}
		c := &card{App: a, t: t, object: o, written: written, form: a.newForm(formName(t.FullName(), t.ObjectForm), "")}
		c.form.save = c.save
		c.retitle()
		c.addCommands()
		c.addBody()
		return c.form
	}
	return nil
}

func today() string { return time.Now().Format("20060102") + "000000" }

func (c *card) retitle() {
	if c.object.ID() == "" {
		c.form.caption = c.t.ItemTitle + " (создание)"
		return
	}
	c.form.caption, c.form.link = c.Name(c.object), objectLink(c.object)
	if c.t.Kind == config.KindCatalog {
		c.form.caption += " (" + c.t.ItemTitle + ")"
	}
}

func (c *card) addCommands() {
	bar := c.form.commandBar()
	name, title, finish := "ФормаЗаписатьИЗакрыть", "Записать и закрыть", data.Write
	if c.t.Kind == config.KindDocument {
		name, title, finish = "ФормаПровестиИЗакрыть", "Провести и закрыть", data.Post
	}
	bar.button(name, title, "", func() {
		if c.store(finish) {
			c.remove(c.form)
		}
	}).Default = true
	bar.button("ФормаЗаписать", "Записать", "ctrl+s", func() { c.save() })
	if c.t.Kind == config.KindDocument {
		bar.button("ФормаПровести", "Провести", "", func() { c.store(data.Post) })
		unpost := bar.menuItem("ФормаОтменаПроведения", "Отменить проведение", "", func() { c.store(data.Unpost) })
		unpost.enabled = func() bool { return c.object.Is(config.Posted) }
	}
	mark := bar.menuItem("ФормаУстановитьПометкуУдаления", markTitle, "", func() {
		c.askMark(c.object, func() { c.store(data.Write) })
	})
	mark.enabled = func() bool { return c.object.ID() != "" }
	c.form.addClose(bar)
}

// save writes the object; a posted document is posted again.
func (c *card) save() bool {
	if c.object.Is(config.Posted) {
		return c.store(data.Post)
	}
	return c.store(data.Write)
}

func (c *card) store(mode data.Mode) bool {
	if (mode == data.Post || c.t.Kind == config.KindCatalog) && !c.form.filled(c.object) {
		return false
	}
	if c.object.ID() == "" && c.object.Fields[config.Date] == today() {
		c.object.Fields[config.Date] = time.Now().Format(config.DateLayout)
	}
	stored := c.write(c.object, mode)
	if stored == nil {
		return false
	}
	c.object.Fields, c.form.Modified, c.form.ShowMessages = maps.Clone(stored.Fields), false, false
	c.retitle()
	if c.written != nil {
		c.written(stored)
	}
	return true
}

// filled checks the required values, and lists the empty ones in the message panel.
func (f *Form) filled(o *data.Object) bool {
	f.Messages = f.app.Unfilled(o)
	f.ShowMessages = len(f.Messages) > 0
	return !f.ShowMessages
}

func (c *card) addBody() {
	root := c.form.Root
	fields := slices.DeleteFunc(slices.Clone(c.t.Standard), func(f *config.Field) bool {
		return f.Name == config.Ref || f.Type == config.TypeBoolean
	})
	tables := c.t.Tables
	if c.object.Is(config.IsFolder) {
		tables = nil
	} else {
		fields = append(fields, c.t.Fields...)
	}
	place := func(belongs func(*config.Field) bool, parent func(*config.Field) *Element) {
		for _, f := range fields {
			if belongs(f) {
				c.addField(parent(f), f)
			}
		}
	}
	place(func(f *config.Field) bool { return f.Page == "" && !f.Footer }, func(f *config.Field) *Element {
		return fieldGroup(root, "ГруппаШапка", f.Group)
	})
	for _, table := range tables {
		c.addSection(c.page(table.Title), table)
	}
	place(func(f *config.Field) bool { return f.Page != "" }, func(f *config.Field) *Element {
		page := c.page(f.Page)
		return fieldGroup(page, page.Name+"Поля", f.Group)
	})
	place(func(f *config.Field) bool { return f.Page == "" && f.Footer }, func(*config.Field) *Element {
		return fieldGroup(root, "ГруппаПодвал", "")
	})
}

// child finds or adds a group.
func (e *Element) child(kind Kind, name, title string) *Element {
	name = strings.ReplaceAll(name, " ", "")
	if i := slices.IndexFunc(e.Children, func(child *Element) bool { return child.Name == name }); i >= 0 {
		return e.Children[i]
	}
	return e.add(&Element{Kind: kind, Name: name, Title: title})
}

func fieldGroup(parent *Element, name, folding string) *Element {
	if folding != "" {
		parent, name = parent.child(Folding, "Группа"+folding, folding), "Группа"+folding+"Поля"
	}
	return parent.child(Columns, name, "")
}

func (c *card) page(title string) *Element {
	pages := c.form.Root.child(Pages, "Страницы", "")
	page := pages.child(Page, "Страница"+title, title)
	pages.Shown = pages.Children[0]
	return page
}

func (c *card) addField(parent *Element, def *config.Field) {
	e := parent.addField(def, func() data.Row { return c.object.Fields }, func() {
		c.FillFrom(def, c.t.Fields, c.object.Fields)
		c.Recalculate(c.object)
	})
	e.Input.losesChoice = c.Strikes(config.LostReference, c.t, def.Name)
	e.Clipped, e.Overlaps = c.Strikes(config.Clipped, c.t, def.Name), c.Strikes(config.Overlap, c.t, def.Name)
	if site := c.Faults[config.Renamed]; c.Strikes(config.Renamed, c.t, def.Name) {
		e.Name, e.Title = site.Name, site.Title
	}
}
