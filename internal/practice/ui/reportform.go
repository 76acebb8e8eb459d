package ui

import (
	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

const reportFormName = "ФормаОтчета"

func (a *App) openReport(r *config.Report) {
	link := "e1cib/app/" + r.FullName()
	if !a.reload() || a.reuse(link) {
		return
	}
	f := a.newForm(formName(r.FullName(), reportFormName), r.Title)
	f.link = link
	filter, sheet := data.Row{}, &Spreadsheet{}
	outdate := func() {
		*sheet = Spreadsheet{State: `Отчет не сформирован. Нажмите "Сформировать" для получения отчета.`}
	}
	outdate()

	bar := f.commandBar()
	bar.button("СформироватьОтчет", "Сформировать", "", func() {
		if a.reload() {
			*sheet = Spreadsheet{Lines: a.Tabulate(r, filter), Keys: len(r.GroupBy)}
		}
	}).Default = true
	f.addClose(bar)
	settings := f.Root.add(&Element{Kind: Columns, Name: "ГруппаОтборы", Title: "Отборы"})
	for _, name := range r.Filter {
		source := a.ReportField(r, name)
		def := &config.Field{Name: source.Name, Title: source.Title, Type: source.Type, Scale: source.Scale}
		settings.addField(def, func() data.Row { return filter }, outdate)
	}
	f.Root.add(&Element{Kind: Sheet, Name: "Результат", Title: "Результат", Sheet: sheet})
	a.open(f)
}
