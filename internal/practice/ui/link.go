package ui

import (
	"net/url"
	"strings"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/wording"
)

// ErrLink means that a navigation link leads nowhere.
var ErrLink = wording.Error("Не удалось перейти по ссылке")

// Follow opens a link for the user, who is told in a dialog if it is bad.
func (a *App) Follow(link string) {
	if err := a.OpenLink(link); err != nil {
		a.showError(err.Error(), link)
	}
}

// OpenLink opens the form that an e1cib link names.
func (a *App) OpenLink(link string) error {
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil {
		return ErrLink
	}
	path, isInternal := strings.CutPrefix(u.Path, "e1cib/")
	route, name, _ := strings.Cut(path, "/")
	t, report, ref := a.Type(name), a.Report(name), u.Query().Get("ref")
	switch {
	case !isInternal:
		return ErrLink
	case route == "list" && t != nil:
		a.openList(t)
	case route == "app" && report != nil:
		a.openReport(report)
	case route == "data" && t != nil && ref == "":
		a.openObject(data.New(t), nil)
	case route == "data" && t != nil:
		return a.openByRef(t, ref)
	default:
		return ErrLink
	}
	return nil
}

func (a *App) openByRef(t *config.Type, ref string) error {
	a.reload()
	for _, o := range a.Of(t) {
		if strings.EqualFold(data.LinkRef(o.ID()), ref) {
			a.openObject(o.Clone(), nil)
			return nil
		}
	}
	return ErrLink
}

// OpenForm opens a form by its full name.
func (a *App) OpenForm(fullName string) error {
	owner, short, _ := strings.Cut(fullName, ".Форма.")
	switch t, report := a.Type(owner), a.Report(owner); {
	case t != nil && short == listFormName:
		a.openList(t)
	case t != nil && short == t.ObjectForm:
		a.openObject(data.New(t), nil)
	case report != nil && short == reportFormName:
		a.openReport(report)
	default:
		return wording.Errorf("Неизвестное имя формы %q", fullName)
	}
	return nil
}

func formName(owner, short string) string { return owner + ".Форма." + short }
