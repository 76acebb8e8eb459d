// Package ui is the client's model: its forms, their elements and all that they do.
// The screen and the test port both act on it. It knows no pixels and no operating
// system, and belongs to one goroutine.
package ui

import (
	"math/rand/v2"
	"slices"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

// Base is the server, as the forms need it.
type Base interface {
	Load() ([]*data.Object, error)
	Write(o *data.Object, mode data.Mode) (*data.Object, error)
	LogError(text string) error
}

// Fate is what becomes of the client's process.
type Fate int

// The fates.
const (
	Running Fate = iota
	Exited
	Hung
	Crashed
)

// App is the application window.
type App struct {
	data.Set
	Fate Fate

	Tabs   []*Form // the home page first; empty when the client could not start
	Tab    *Form
	Modals []*Form
	Popup  *Popup

	// Commands is the sections panel: a group of function links for each section.
	// Section is the one whose links are shown, if any.
	Commands, Section *Element

	base      Base
	random    *rand.Rand
	lastID    int
	history   map[string][]string
	clipboard string

	formDue, listDue timer
	actions          int
	noticeAfter      int // the count of actions that brings the popup fault; 0 for never
}

type timer struct {
	at  time.Time
	run func()
}

// New opens the application on its home page.
func New(setup *config.Setup, base Base) *App {
	a := &App{
		Set: data.Set{Setup: setup}, base: base, history: map[string][]string{},
		random: rand.New(rand.NewPCG(uint64(setup.Seed), 1)),
	}
	if a.Has(config.Popup) {
		a.noticeAfter = 1 + a.random.IntN(3)
	}
	a.Tab = a.newForm("ОбщаяФорма.НачальнаяСтраница", "Начальная страница")
	a.Tab.Root.add(&Element{Kind: Label, Name: "Подсказка", Title: "Выберите раздел на панели слева."})
	a.Tabs = []*Form{a.Tab}
	a.Commands = a.newForm("", "").Root
	for _, s := range setup.Sections {
		section := a.Commands.add(&Element{Kind: Button, Title: s.Title})
		section.run = func() { a.toggleSection(section) }
		for _, name := range s.Items {
			if t := a.Type(name); t != nil {
				section.add(&Element{Kind: Button, Title: t.Title, run: func() { a.openList(t) }})
			} else {
				r := a.Report(name)
				section.add(&Element{Kind: Button, Title: r.Title, run: func() { a.openReport(r) }})
			}
		}
	}
	return a
}

// Refused is a client that could not start: one dialog, after which it exits.
func Refused(reason string) *App {
	a := &App{Set: data.Set{Setup: &config.Setup{Config: &config.Config{}}}}
	a.dialog(IconError, "", reason, answer{"Завершить работу", func() { a.Fate = Exited }})
	return a
}

func (a *App) toggleSection(section *Element) {
	if a.Section == section {
		section = nil
	}
	a.Section = section
}

// Active is the form that takes input.
func (a *App) Active() *Form {
	if len(a.Modals) > 0 {
		return a.Modals[len(a.Modals)-1]
	}
	return a.Tab
}

// Forms lists the open forms, bottom first.
func (a *App) Forms() []*Form { return slices.Concat(a.Tabs, a.Modals) }

// Show brings a form to the front, unless a modal window covers it.
func (a *App) Show(f *Form) bool {
	if len(a.Modals) > 0 {
		return f == a.Active()
	}
	if f != a.Tab {
		a.closePopup()
	}
	a.Tab, a.Section = f, nil
	return true
}

// Switch moves by step through the tabs, round and round.
func (a *App) Switch(step int) bool {
	if len(a.Modals) > 0 {
		return false
	}
	return a.Show(a.Tabs[(slices.Index(a.Tabs, a.Tab)+step+len(a.Tabs))%len(a.Tabs)])
}

// open shows a new form: as a tab, or as a window if it is modal or opened from one.
func (a *App) open(f *Form) {
	a.closePopup()
	if order := f.tabOrder(); f.Focus == nil && len(order) > 0 {
		f.moveFocus(order[0])
	}
	a.schedule(&a.formDue, 0, func() {
		if f.modal || len(a.Modals) > 0 {
			a.Modals = append(a.Modals, f)
			return
		}
		f.opener = a.Tab
		a.Tabs = append(a.Tabs, f)
		a.Show(f)
	})
}

// reuse shows the open form that has this link, if there is one.
func (a *App) reuse(link string) bool {
	i := slices.IndexFunc(a.Tabs, func(f *Form) bool { return f.link == link })
	return i >= 0 && a.Show(a.Tabs[i])
}

// Close closes a form, first asking about its unsaved changes.
func (a *App) Close(f *Form) { a.closeThen(f, func() {}) }

func (a *App) closeThen(f *Form, next func()) {
	discard := func() {
		a.remove(f)
		next()
	}
	switch {
	case f.escape != nil:
		a.Press(f.escape)
	case f == a.Tabs[0]:
	case !f.Modified:
		discard()
	default:
		a.Show(f)
		save := func() {
			if f.settle() && f.save() {
				discard()
			}
		}
		a.dialog(IconQuestion, "", "Данные были изменены. Сохранить изменения?", answer{"Да", save}, answer{"Нет", discard}, answer{"Отмена", nil})
	}
}

func (a *App) remove(f *Form) {
	a.closePopup()
	is := func(other *Form) bool { return other == f }
	a.Modals, a.Tabs = slices.DeleteFunc(a.Modals, is), slices.DeleteFunc(a.Tabs, is)
	if a.Tab == f {
		a.Tab = a.Tabs[len(a.Tabs)-1]
		if slices.Contains(a.Tabs, f.opener) {
			a.Tab = f.opener
		}
	}
}

// Quit closes the application, asking about each form with unsaved changes.
func (a *App) Quit() {
	for _, f := range slices.Backward(a.Forms()) {
		if f.Modified {
			a.Modals = slices.Delete(a.Modals, slices.Index(a.Modals, f)+1, len(a.Modals))
			a.closeThen(f, a.Quit)
			return
		}
	}
	a.Fate = Exited
}

func (a *App) schedule(t *timer, delay time.Duration, run func()) {
	if a.Has(config.Slow) {
		delay = time.Second + time.Duration(a.random.Int64N(int64(3*time.Second)))
	}
	if *t = (timer{}); delay == 0 {
		run()
		return
	}
	*t = timer{time.Now().Add(delay), run}
}

// Opening reports that a form is on its way; the user's input is ignored until it comes.
func (a *App) Opening() bool { return a.formDue.run != nil }

// Waiting reports that a form or a drop-down list is on its way.
func (a *App) Waiting() bool { return a.Opening() || a.listDue.run != nil }

// Tick does what has fallen due, and reports whether there was anything.
func (a *App) Tick(now time.Time) (changed bool) {
	for _, t := range []*timer{&a.formDue, &a.listDue} {
		if run := t.run; run != nil && !now.Before(t.at) {
			*t, changed = timer{}, true
			run()
		}
	}
	if a.noticeAfter > 0 && a.actions >= a.noticeAfter && a.idle() {
		a.noticeAfter, changed = 0, true
		a.dialog(IconNotice, "", "Доступна новая версия программы. Обновление можно установить позже.", answer{"OK", nil})
	}
	return changed
}

func (a *App) idle() bool {
	in := a.Active().Editing()
	return !a.Waiting() && a.Popup == nil && len(a.Modals) == 0 && (in == nil || !in.dirty && in.element.Kind != Column)
}

// reload fetches the data and refreshes the open lists.
func (a *App) reload() bool {
	objects, err := a.base.Load()
	if err != nil {
		a.showError("Операция не выполнена", err.Error())
		return false
	}
	a.Objects = objects
	for _, f := range a.Forms() {
		f.Root.Walk(func(e *Element) {
			if e.Grid != nil {
				e.Grid.refresh()
			}
		})
	}
	return true
}

// write stores an object; it shows a refusal and then returns nil.
func (a *App) write(o *data.Object, mode data.Mode) *data.Object {
	stored, err := a.base.Write(o, mode)
	if err != nil {
		heading := "Не удалось записать"
		if mode == data.Post {
			heading = "Не удалось провести"
		}
		a.showError(heading+` "`+a.Type(o.Type).ItemTitle+`"`, err.Error())
		return nil
	}
	a.reload()
	return stored
}
