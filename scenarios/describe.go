package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// String describes the step in one short sentence. Placeholders stay as they were written.
func (s Step) String() string {
	for _, describe := range []func(Step) string{describeScreen, describeWindow, describeElement, describeField, describeTable} {
		if text := describe(s); text != "" {
			return text
		}
	}
	return cmp.Or(words(string(s.Action), quoted(s.Text)), "no action")
}

func describeScreen(s Step) string {
	at := cmp.Or(point(s.At), label(s.Button, s.Element, s.Field))
	switch s.Action {
	case Click:
		return words("click", cmp.Or(at, s.subject()))
	case DoubleClick, TripleClick, RightClick, MiddleClick:
		return words(strings.TrimSuffix(string(s.Action), "Click")+"-click", at)
	case Move:
		return words("move the pointer", clause("to", at))
	case LongPress:
		return words("press and hold", at, clause("for", seconds(s.Seconds)))
	case Drag:
		return words("drag", clause("from", at), clause("to", point(s.To)))
	case Scroll:
		return words("scroll", string(s.Direction), when(s.Notches > 0, fmt.Sprint("by ", s.Notches)), clause("at", at))
	case TypeText:
		return words("type", given(s.Value), clause("at", point(s.At)), when(s.Submit, "and press Enter"))
	case PressKey:
		return words("press", s.Key)
	case Wait, Pause:
		return words(string(s.Action), seconds(s.Seconds))
	case AssertText:
		return words("check that the screen", option(s.Exists, "shows", "does not show"), quoted(s.Text))
	case AssertReaction:
		return words("check that the screen reacted", clause("within", seconds(s.Timeout)))
	case AssertScreenshot:
		return words("check that the screen looks as in", quoted(s.Baseline))
	case AssertReview:
		return words("check that a review finds no", quoted(s.Finding))
	case Zoom:
		return words("zoom in", clause("from", at), clause("to", point(s.To)))
	}
	return ""
}

func describeWindow(s Step) string {
	form := words("the form", cmp.Or(s.subject(), quoted(s.Form)))
	switch s.Action {
	case AssertConnected:
		return "connect to TestClient"
	case OpenNavigationLink:
		return words("open", cmp.Or(s.Link, words(s.Kind, s.MetadataName, s.UUID)))
	case OpenForm, OpenDataProcessor, OpenTaskExecutionForm:
		return words("open the form", quoted(s.FormName), clause("of", quoted(s.MetadataName)))
	case ExecuteCommand, InvokeFormCommand:
		return words("run the command", quoted(s.Command))
	case NextWindow, PreviousWindow, HomeWindow:
		return words("go to the", strings.TrimSuffix(string(s.Action), "Window"), "window")
	case ActivateWindow:
		return "activate the window"
	case InspectCommandInterface:
		return "inspect the command interface"
	case ClickCommandInterface:
		return words("click", s.subject(s.Button), "in the command interface")
	case WaitForm:
		return words("wait for", form)
	case WaitFormClosed:
		return words("wait until", form, "is closed")
	case ActivateForm:
		return words("activate", form)
	case InspectUI:
		return words("inspect", cmp.Or(clause("the form", quoted(s.Form)), "the open windows"))
	case CloseForm:
		return words("close", form, clause("and answer", cmp.Or(label(s.DialogButton), s.OnPrompt)))
	case HandleDialog:
		return words("press", label(s.DialogButton, s.Button), "in the dialog", quoted(cmp.Or(s.Text, s.DialogTitle)), when(s.Optional, "if it comes"))
	}
	return ""
}

func describeElement(s Step) string {
	element := s.subject(s.Element, s.Button)
	state := cmp.Or(all(stated(s.Visible, "is visible", "is hidden"), stated(s.Enabled, "is enabled", "is disabled"),
		stated(s.ReadOnly, "is read-only", "is editable")), option(s.Exists, "exists", "does not exist"))
	switch s.Action {
	case AssertElement:
		return words("check that", element, state)
	case WaitElement:
		return words("wait until", element, state)
	case ActivateElement:
		return words("focus", element)
	case ClickElement:
		return words("click", element)
	case AssertButtonState:
		return words("check that", element, option(s.Marked, "is pressed", "is not pressed"))
	case SetGroupExpanded:
		return words(option(s.Expanded, "expand", "collapse"), element)
	case AssertGroupState:
		return words("check that", element, option(s.Expanded, "is expanded", "is collapsed"))
	}
	return ""
}

func describeField(s Step) string {
	field := s.subject(s.Field)
	switch s.Action {
	case InputText, InputHTML, InputTableCell:
		return words(option(s.Replace, "enter", "append"), given(s.Value), clause("in", field), clause("of the row", row(s.Row)))
	case CancelFieldEditing:
		return words("cancel editing", field)
	case SetCheckbox:
		return words(option(s.Checked, "tick", "untick"), field)
	case SelectFromDropdown, SelectReference:
		return words("select", s.chosen(), clause("in", field))
	case CreateReference:
		return words("create a new item", clause("from", field))
	case OpenChoice:
		return words("open the choice form", clause("of", field))
	case AssertField, AssertHTML:
		return words("check that", field, clause("of the row", row(s.Row)),
			all(clause("is", given(s.Expected)), clause("contains", quoted(s.Contains)), when(s.NotEmpty, "is not empty")))
	case AssertSpreadsheet:
		return words("check that", field, all(clause("has a height of", count(s.ExpectedRows)),
			clause("has a width of", count(s.ExpectedColumns)), clause("has a state with", quoted(s.StateContains))))
	}
	return ""
}

func describeTable(s Step) string {
	table := cmp.Or(s.subject(s.Table), "the table")
	theRow := words("the row", row(s.Row), "in", table)
	switch s.Action {
	case InspectTable:
		return words("inspect", table)
	case SelectTableRow:
		return words(option(s.Select, "choose", "go to"), theRow)
	case AssertTableRow:
		return words("check that", table, option(s.Exists, "has the row", "has no row"), row(s.Row))
	case SelectAllTableRows:
		return words("select all rows in", table)
	case AssertSelectedRows:
		return words("check that the number of selected rows in", table, "is", count(s.ExpectedCount))
	case SetTableOrder:
		return words("sort", table, clause("by", quoted(s.Column)))
	case ExpandTreeRow:
		return words("expand", theRow)
	case CollapseTreeRow:
		return words("collapse", theRow)
	case AssertTreeRowState:
		return words("check that", theRow,
			all(stated(s.Expanded, "is expanded", "is collapsed"), stated(s.CanExpand, "can expand", "cannot expand")))
	}
	return ""
}

// subject names the first of the selectors that is present, or else the step's own.
func (s Step) subject(selectors ...*Selector) string {
	return label(append(selectors, &Selector{Title: s.Title, ObjectName: s.ObjectName, FormName: s.FormName})...)
}

func (s Step) chosen() string {
	var reference string
	if s.Reference != nil {
		reference = words(s.Reference.MetadataName, s.Reference.UUID)
	}
	return cmp.Or(given(s.Value), given(s.Expected), reference, row(s.ChoiceRow), row(s.Row))
}

func label(selectors ...*Selector) string {
	if first := cmp.Or(selectors...); first != nil {
		return first.String()
	}
	return ""
}

func row(cells Row) string {
	var pairs []string
	for _, column := range slices.Sorted(maps.Keys(cells)) {
		pairs = append(pairs, fmt.Sprintf("%s = %q", column, cells[column]))
	}
	return when(len(pairs) > 0, "("+strings.Join(pairs, ", ")+")")
}

// Each of the helpers below gives "" for something absent, and words and all leave such parts out.

func words(parts ...string) string { return joinPresent(parts, " ") }
func all(parts ...string) string   { return joinPresent(parts, " and ") }

func joinPresent(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func clause(lead, text string) string { return when(text != "", lead+" "+text) }
func quoted(text string) string       { return when(text != "", strconv.Quote(text)) }
func seconds(n float64) string        { return when(n > 0, fmt.Sprintf("%g s", n)) }

func given(text *string) string {
	if text == nil {
		return ""
	}
	return strconv.Quote(*text)
}

func count(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func point(p *Point) string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf("(%d, %d)", p.X, p.Y)
}

// option words a flag that is true unless it says otherwise.
func option(set *bool, yes, no string) string {
	if set == nil || *set {
		return yes
	}
	return no
}

func stated(set *bool, yes, no string) string { return when(set != nil, option(set, yes, no)) }
