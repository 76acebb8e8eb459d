package ui

import (
	"strconv"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

// Platform is the title of every standard dialog.
const Platform = "1С:Предприятие"

// Heading names the label that a dialog shows in large type.
const Heading = "Heading"

// Icon is the picture beside a dialog's text.
type Icon int

// The icons.
const (
	IconNone Icon = iota
	IconQuestion
	IconNotice
	IconError
)

type answer struct {
	title string
	run   func()
}

// dialog opens a message box. The first answer is the default, and Esc gives the last.
func (a *App) dialog(icon Icon, heading, text string, answers ...answer) *Form {
	f := a.newForm("MessageBox", Platform)
	f.Dialog, f.Icon = true, icon
	if heading != "" {
		f.Root.add(&Element{Kind: Label, Name: Heading, Title: heading})
	}
	f.Root.add(&Element{Kind: Label, Name: "Message", Title: text})
	bar := f.Root.add(&Element{Kind: Bar, Name: "Buttons"})
	for i, answer := range answers {
		f.escape = bar.button("Button"+strconv.Itoa(i), answer.title, "", func() {
			if a.remove(f); answer.run != nil {
				answer.run()
			}
		})
	}
	f.Focus = bar.Children[0]
	f.Focus.Default = true
	a.closePopup()
	a.Modals = append(a.Modals, f)
	return f
}

func (a *App) showError(heading, text string) {
	a.dialog(IconError, heading, text, answer{"OK", nil}).Name = "ErrorWindow"
}

func (a *App) scriptError(text string) {
	if err := a.base.LogError(text); err != nil {
		text += "\n" + err.Error()
	}
	a.showError("К сожалению, возникла непредвиденная ошибка", text)
}

func (a *App) confirm(question string, yes func()) {
	a.dialog(IconQuestion, "", question, answer{"Да", yes}, answer{"Нет", nil})
}

func (a *App) linkDialog(caption, text string, row data.Row, answers ...answer) {
	f := a.dialog(IconNone, "", text, answers...)
	f.Name, f.caption = "NavigationLink", caption
	link := &config.Field{Name: config.Ref, Title: config.Ref, Type: config.TypeString}
	f.moveFocus(f.Root.addField(link, func() data.Row { return row }, nil))
}

func (a *App) askLink() {
	row := data.Row{config.Ref: a.clipboard}
	follow := func() { a.Follow(row[config.Ref]) }
	a.linkDialog("Переход по ссылке", "Введите навигационную ссылку:", row, answer{"Перейти", follow}, answer{"Отмена", nil})
}

func (a *App) showLink(f *Form) {
	if f.link != "" {
		a.linkDialog("Получение ссылки", "Навигационная ссылка этой формы:", data.Row{config.Ref: f.link}, answer{"Закрыть", nil})
	}
}
