package ui

import (
	"cmp"
	"slices"
	"strings"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

const (
	listFormName   = "ФормаСписка"
	choiceFormName = "ФормаВыбора"
	searchName     = "СписокСтрокаПоиска"
	markTitle      = "Пометить на удаление / Снять пометку"
)

// list is the behaviour of a list form, or of a choice form when it has an owner.
type list struct {
	*App
	t      *config.Type
	owner  *Input
	form   *Form
	grid   *Grid
	search data.Row
}

func (a *App) openList(t *config.Type) {
	if a.reload() && !a.reuse("e1cib/list/"+t.FullName()) {
		a.open(a.listForm(t, nil))
	}
}

func (a *App) listForm(t *config.Type, owner *Input) *Form {
	f := a.newForm(formName(t.FullName(), listFormName), t.Title)
	l := &list{App: a, t: t, owner: owner, form: f, search: data.Row{}}
	bar := f.commandBar()
	g := f.Root.addTable("Список", "Список")
	l.grid, g.List, g.load, g.choose, f.Focus = g, true, l.lines, l.choose, g.element
	for _, name := range t.List {
		def := *t.Field(name)
		def.ReadOnly = true
		g.addColumn(def.Name, &def, nil)
	}
	g.Sorted = g.Columns[0]
	g.refresh()
	if owner == nil {
		f.link = "e1cib/list/" + t.FullName()
	} else {
		f.Name, f.modal = formName(t.FullName(), choiceFormName), true
		g.goToObject(owner.Value())
		choose := bar.button("ФормаВыбрать", "Выбрать", "", g.Choose)
		choose.Default, choose.enabled = true, g.hasRow
	}
	l.addCommands(bar)
	search := &config.Field{Name: searchName, Type: config.TypeString}
	bar.add(&Element{Kind: Search, Name: searchName, Title: "Поиск"}).bind(search, func() data.Row { return l.search }, g.refresh)
	f.addClose(bar)
	return f
}

func (l *list) addCommands(bar *Element) {
	create := bar.button(l.t.CreateButton, "Создать", "insert", func() { l.create("") })
	if site := l.Faults[config.Renamed]; l.Has(config.Renamed) {
		if at, _ := l.Member(site.At); at == l.t {
			create.Name, create.Title = site.ButtonName, site.ButtonTitle
		}
	}
	if l.t.Hierarchical {
		bar.button("ФормаСоздатьГруппу", "Создать группу", "ctrl+f9", func() { l.create(config.True) })
	}
	onRow := func(name, title, shortcut string, run func(*data.Object)) {
		bar.menuItem(name, title, shortcut, func() { run(l.current()) }).enabled = l.grid.hasRow
	}
	onRow("ФормаСкопировать", "Скопировать", "f9", l.copy)
	onRow("ФормаИзменить", "Изменить", "f2", func(o *data.Object) { l.openObject(o, nil) })
	onRow("ФормаУстановитьПометкуУдаления", markTitle, "delete", func(o *data.Object) {
		l.askMark(o, func() { l.write(o, data.Write) })
	})
	onRow("ФормаУдалить", "Удалить", "shift+delete", func(o *data.Object) {
		l.confirm(`Удалить "`+l.Name(o)+`"?`, func() { l.write(o, data.Delete) })
	})
	if l.t.Kind == config.KindDocument {
		onRow("ФормаПровести", "Провести", "", func(o *data.Object) {
			if l.form.filled(o) {
				l.write(o, data.Post)
			}
		})
		onRow("ФормаОтменаПроведения", "Отменить проведение", "", func(o *data.Object) { l.write(o, data.Unpost) })
	}
}

func (l *list) current() *data.Object { return l.Get(l.grid.values()[config.Ref]).Clone() }

// askMark flips the deletion mark and calls write, if the user agrees.
func (a *App) askMark(o *data.Object, write func()) {
	question, mark := `Пометить "`+a.Name(o)+`" на удаление?`, config.True
	if o.Is(config.DeletionMark) {
		question, mark = `Снять с "`+a.Name(o)+`" пометку на удаление?`, ""
	}
	a.confirm(question, func() {
		o.Fields[config.DeletionMark] = mark
		write()
	})
}

func (l *list) create(isFolder string) {
	o := data.New(l.t)
	if row := l.grid.values(); l.t.Hierarchical {
		o.Fields[config.IsFolder], o.Fields[config.Parent] = isFolder, row[config.Parent]
		if row[config.IsFolder] == config.True && isFolder == "" {
			o.Fields[config.Parent] = row[config.Ref]
		}
	}
	l.openNew(o)
}

func (l *list) copy(o *data.Object) {
	for _, name := range []string{config.Ref, config.Code, config.Number, config.Date, config.Posted, config.DeletionMark} {
		delete(o.Fields, name)
	}
	l.openNew(o)
}

func (l *list) openNew(o *data.Object) {
	if f := l.objectForm(o, func(stored *data.Object) { l.grid.goToObject(stored.ID()) }); f != nil {
		l.open(f)
	}
}

func (l *list) choose() {
	switch line := l.grid.Rows[l.grid.Row]; {
	case line.Folder && (l.owner == nil || !l.owner.wantsFolder()):
		l.grid.Expand(!line.Expanded)
	case l.owner == nil:
		l.openObject(l.current(), nil)
	default:
		l.remove(l.form)
		l.owner.choose(l.current())
	}
}

// lines gives the rows as a tree, or flat while a search is on.
func (l *list) lines() []Line {
	objects := slices.DeleteFunc(l.Of(l.t), func(o *data.Object) bool {
		return l.owner != nil && l.owner.wantsFolder() && !o.Is(config.IsFolder)
	})
	slices.SortStableFunc(objects, func(a, b *data.Object) int {
		return cmp.Or(cmp.Compare(b.Fields[config.IsFolder], a.Fields[config.IsFolder]), l.grid.compare(a.Fields, b.Fields))
	})
	words := strings.Fields(strings.ToLower(l.search[searchName]))
	if len(words) == 0 {
		return l.branch(objects, nil, 0)
	}
	var lines []Line
	for _, o := range objects {
		var text string
		for _, column := range l.grid.Columns {
			text += strings.ToLower(l.Present(column.Input.Def, o.Fields[column.Name])) + "\n"
		}
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			lines = append(lines, Line{Values: o.Fields, Folder: o.Is(config.IsFolder)})
		}
	}
	return lines
}

func (l *list) branch(objects []*data.Object, parent *data.Object, depth int) []Line {
	var lines []Line
	for _, o := range objects {
		if l.Get(o.Fields[config.Parent]) != parent {
			continue
		}
		line := Line{Values: o.Fields, Depth: depth, Folder: o.Is(config.IsFolder)}
		line.Expanded = line.Folder && !l.grid.collapsed[o.ID()]
		if lines = append(lines, line); line.Expanded {
			lines = append(lines, l.branch(objects, o, depth+1)...)
		}
	}
	return lines
}
