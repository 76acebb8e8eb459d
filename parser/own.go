package parser

import (
	"strings"
	"unicode"

	"oko/scenarios"
)

// ownVerbs are Oko's additions to the language of every family. An entry here is all that a verb needs
// to be read as a call and as a tool call in each of them.
var ownVerbs = verbs{
	"assert_text":      {params: "text", build: single(assertText), unquoted: toMatchingParen},
	"assert_no_text":   {params: "text", build: single(assertNoText), unquoted: toMatchingParen},
	"click_caption":    {params: "caption", build: single(clickCaption), unquoted: toMatchingParen},
	"zoom":             {params: "x1, y1, x2, y2", build: single(zoom)},
	"select_reference": {params: "field, value", build: onField(selectReference)},
	"assert_field":     {params: "field, expected", build: onField(assertField)},
	"inspect":          {build: single(inspect)},
	"open":             {params: "link", build: single(open), unquoted: toMatchingParen},
	"close_form":       {build: single(closeForm)},
	"set_cell":         {params: "column, value, optional table", build: onColumn(setCell)},
	"select_cell":      {params: "column, value, optional table", build: onColumn(selectReference)},
	"assert_cell":      {params: "column, expected, optional table", build: onColumn(assertField)},
	"select_row":       {params: "column, text, optional table", build: onColumn(selectRow)},
	"assert_row":       {params: "column, text, optional table", build: onColumn(assertRow)},
}

// closingVerbs end a task in any family.
var closingVerbs = verbs{
	"done": closing(scenarios.Done),
	"fail": closing(scenarios.Fail),
	"ask":  closing(scenarios.Ask),
}

func closing(action scenarios.Action) verb {
	return verb{params: "optional message", unquoted: toMatchingParen, build: single(func(a *arguments) scenarios.Step {
		return closingStep(a, action)
	})}
}

func closingStep(a *arguments, action scenarios.Action) scenarios.Step {
	message, _ := a.value(0, textNames...)
	return scenarios.Step{Action: action, Expectation: scenarios.Expectation{Text: message.text}}
}

func single(build func(*arguments) scenarios.Step) func(*arguments) []scenarios.Step {
	return func(a *arguments) []scenarios.Step { return []scenarios.Step{build(a)} }
}

func assertText(a *arguments) scenarios.Step {
	a.atMost(1)
	return scenarios.Step{Action: scenarios.AssertText, Expectation: scenarios.Expectation{Text: a.nonBlank(0, "text", "content")}}
}

func assertNoText(a *arguments) scenarios.Step {
	step := assertText(a)
	step.Exists = new(false)
	return step
}

func clickCaption(a *arguments) scenarios.Step { return onCaption(a, scenarios.Click) }

// onCaption aims the mouse at the element with a caption.
func onCaption(a *arguments, action scenarios.Action) scenarios.Step {
	a.atMost(1)
	return scenarios.Step{Action: action, Target: scenarios.Target{Element: &scenarios.Selector{Title: a.caption("caption", "text", "content")}}}
}

func zoom(a *arguments) scenarios.Step {
	values := a.numbers("x1", "y1", "x2", "y2")
	if box, ok := find(a.args, "box", "start_box", "coordinate"); ok {
		values = append(values, a.numbersIn(box)...)
	}
	p, q := a.corners(values)
	if p.X == q.X || p.Y == q.Y {
		a.fail("the area is empty; give two opposite corners")
	}
	return scenarios.Step{Action: scenarios.Zoom, Pointer: scenarios.Pointer{
		At: &scenarios.Point{X: min(p.X, q.X), Y: min(p.Y, q.Y)},
		To: &scenarios.Point{X: max(p.X, q.X), Y: max(p.Y, q.Y)},
	}}
}

func inspect(*arguments) scenarios.Step { return scenarios.Step{Action: scenarios.InspectUI} }

func closeForm(a *arguments) scenarios.Step {
	if len(a.unnamed()) > 0 {
		a.fail("it closes the active form and takes no arguments")
	}
	return scenarios.Step{Action: scenarios.CloseForm, Dialog: scenarios.Dialog{OnPrompt: "discard"}}
}

func open(a *arguments) scenarios.Step {
	a.atMost(1)
	link := strings.TrimSpace(a.text(0, "link", "content", "text"))
	if path, ok := strings.CutPrefix(link, "e1cib/"); !ok || path == "" || strings.ContainsFunc(path, unicode.IsControl) {
		a.fail("%s is not a 1C navigation link, such as e1cib/list/Справочник.Контрагенты", excerpt(link))
	}
	return scenarios.Step{Action: scenarios.OpenNavigationLink, Opening: scenarios.Opening{Link: link, TargetForm: &scenarios.Selector{}}}
}

// captioned builds a step on the field or the column with the given caption.
type captioned func(a *arguments, caption string) scenarios.Step

func onField(build captioned) func(*arguments) []scenarios.Step {
	return single(func(a *arguments) scenarios.Step {
		a.atMost(2)
		return build(a, a.caption("field", "caption"))
	})
}

func onColumn(build captioned) func(*arguments) []scenarios.Step {
	return single(func(a *arguments) scenarios.Step {
		a.atMost(3)
		step := build(a, a.caption("column", "field"))
		table, _ := a.value(2, "table")
		if _, numeric := parseNumbers(table.text); numeric && !table.quoted {
			// In ASSERT_CELL("Цена", 10,50) the 50 is kopecks.
			a.fail("put a number that has a decimal comma in quotes")
		}
		step.Table = &scenarios.Selector{Title: trimCaption(table.text)}
		return step
	})
}

func (a *arguments) caption(names ...string) string {
	caption := trimCaption(a.text(0, names...))
	if caption == "" {
		a.fail("%s is blank", names[0])
	}
	return caption
}

func trimCaption(caption string) string {
	return strings.TrimSpace(strings.TrimRight(strings.TrimSpace(caption), ":："))
}

func fieldStep(action scenarios.Action, caption string) scenarios.Step {
	return scenarios.Step{Action: action, Target: scenarios.Target{Field: &scenarios.Selector{Title: caption}}}
}

func selectReference(a *arguments, caption string) scenarios.Step {
	step := fieldStep(scenarios.SelectReference, caption)
	step.Value = new(a.nonBlank(1, "value", "text", "content"))
	return step
}

func setCell(a *arguments, caption string) scenarios.Step {
	step := fieldStep(scenarios.InputTableCell, caption)
	step.Value = new(a.text(1, "value", "text", "content"))
	return step
}

func assertField(a *arguments, caption string) scenarios.Step {
	step := fieldStep(scenarios.AssertField, caption)
	step.Expected = new(a.text(1, "expected", "value", "text", "content"))
	return step
}

func assertRow(a *arguments, column string) scenarios.Step {
	row := scenarios.Row{column: a.nonBlank(1, "text", "value", "expected", "content")}
	return scenarios.Step{Action: scenarios.AssertTableRow, RowSearch: scenarios.RowSearch{Row: row}}
}

func selectRow(a *arguments, column string) scenarios.Step {
	step := assertRow(a, column)
	step.Action, step.Select = scenarios.SelectTableRow, new(false)
	return step
}
