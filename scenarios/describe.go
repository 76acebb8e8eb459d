package scenarios

import (
	"cmp"

	"oko/internal/lang"
)

// String describes the step in one short English sentence. Placeholders stay as they were written.
func (s Step) String() string { return s.In(lang.English) }

// In is String in one of the languages of Oko's command line.
func (s Step) In(language lang.Language) string {
	w := wording{language}
	for _, describe := range []func(Step) string{w.screenStep, w.windowStep, w.elementStep, w.fieldStep, w.tableStep} {
		if text := describe(s); text != "" {
			return text
		}
	}
	switch s.Action {
	case Done:
		return words(w.say("step|done"), w.quoted(s.Text))
	case Fail:
		return words(w.say("step|fail"), w.quoted(s.Text))
	case Ask:
		return words(w.say("step|ask"), w.quoted(s.Text))
	}
	return cmp.Or(words(string(s.Action), w.quoted(s.Text)), w.say("no action"))
}

var (
	directionWords = lang.Words[Direction]{"up", "down", "left", "right"}
	answerWords    = lang.Words[string]{"discard", "save", "cancel"}
)

func (w wording) screenStep(s Step) string {
	at := cmp.Or(point(s.At), w.label(s.Button, s.Element, s.Field))
	switch s.Action {
	case Click:
		return cmp.Or(w.clause("point|click", point(s.At)), words(w.say("element|click"), cmp.Or(at, w.subject(s))))
	case DoubleClick:
		return words(w.say("double-click"), at)
	case TripleClick:
		return words(w.say("triple-click"), at)
	case RightClick:
		return words(w.say("right-click"), at)
	case MiddleClick:
		return words(w.say("middle-click"), at)
	case Move:
		return words(w.say("move the pointer"), w.clause("target|to", at))
	case LongPress:
		return words(w.say("press and hold"), at, w.clause("time|for", w.seconds(s.Seconds)))
	case Drag:
		return words(w.say("drag"), w.clause("point|from", at), w.clause("point|to", point(s.To)))
	case Scroll:
		return words(w.say("scroll"), directionWords.In(w.language, s.Direction), when(s.Notches > 0, w.sayf("by %d", s.Notches)), w.clause("target|at", at))
	case TypeText:
		return words(w.say("step|type"), w.given(s.Value), w.clause("point|at", point(s.At)), when(s.Submit, w.say("and press Enter")))
	case PressKey:
		return words(w.say("press"), s.Key)
	case Wait:
		return words(w.say("wait"), w.seconds(s.Seconds))
	case Pause:
		return words(w.say("pause"), w.seconds(s.Seconds))
	case AssertText:
		return words(w.option(s.Exists, "check that the screen shows", "check that the screen does not show"), w.quoted(s.Text))
	case AssertReaction:
		return words(w.say("check that the screen reacted"), w.clause("time|within", w.seconds(s.Timeout)))
	case AssertScreenshot:
		return words(w.say("check that the screen looks as in"), w.quoted(s.Baseline))
	case AssertReview:
		return words(w.say("check that a review finds no"), w.quoted(s.Finding))
	case Zoom:
		return words(w.say("zoom in"), w.clause("point|from", at), w.clause("point|to", point(s.To)))
	}
	return ""
}

func (w wording) windowStep(s Step) string {
	form := cmp.Or(w.subject(s), w.quoted(s.Form))
	switch s.Action {
	case AssertConnected:
		return w.say("connect to TestClient")
	case OpenNavigationLink:
		return words(w.say("open"), cmp.Or(s.Link, words(s.Kind, s.MetadataName, s.UUID)))
	case OpenForm, OpenDataProcessor, OpenTaskExecutionForm:
		return words(w.say("open the form"), w.quoted(s.FormName), w.clause("owner|of", w.quoted(s.MetadataName)))
	case ExecuteCommand, InvokeFormCommand:
		return words(w.say("run the command"), w.quoted(s.Command))
	case NextWindow:
		return w.say("go to the next window")
	case PreviousWindow:
		return w.say("go to the previous window")
	case HomeWindow:
		return w.say("go to the home window")
	case ActivateWindow:
		return w.say("activate the window")
	case InspectCommandInterface:
		return w.say("inspect the command interface")
	case ClickCommandInterface:
		return words(w.say("element|click"), w.subject(s, s.Button), w.say("in the command interface"))
	case WaitForm:
		return words(w.say("wait for the form"), form)
	case WaitFormClosed:
		return words(w.say("wait until the form"), form, w.say("is closed"))
	case ActivateForm:
		return words(w.say("activate the form"), form)
	case InspectUI:
		return cmp.Or(w.clause("inspect the form", w.quoted(s.Form)), w.say("inspect the open windows"))
	case CloseForm:
		return words(w.say("close the form"), form, w.clause("and answer", cmp.Or(w.label(s.DialogButton), answerWords.In(w.language, s.OnPrompt))))
	case HandleDialog:
		return words(w.say("press"), w.label(s.DialogButton, s.Button), w.say("in the dialog"), w.quoted(cmp.Or(s.Text, s.DialogTitle)),
			when(s.Optional, w.say("if it comes")))
	}
	return ""
}

func (w wording) elementStep(s Step) string {
	element := w.subject(s, s.Element, s.Button)
	state := cmp.Or(w.all(w.stated(s.Visible, "is visible", "is hidden"), w.stated(s.Enabled, "is enabled", "is disabled"),
		w.stated(s.ReadOnly, "is read-only", "is editable")), w.option(s.Exists, "exists", "does not exist"))
	switch s.Action {
	case AssertElement:
		return words(w.say("element|check that"), element, state)
	case WaitElement:
		return words(w.say("element|wait until"), element, state)
	case ActivateElement:
		return words(w.say("focus"), element)
	case ClickElement:
		return words(w.say("element|click"), element)
	case AssertButtonState:
		return words(w.say("button|check that"), element, w.option(s.Marked, "is pressed", "is not pressed"))
	case SetGroupExpanded:
		return words(w.option(s.Expanded, "expand", "collapse"), element)
	case AssertGroupState:
		return words(w.say("group|check that"), element, w.option(s.Expanded, "is expanded", "is collapsed"))
	}
	return ""
}

func (w wording) fieldStep(s Step) string {
	field, ofRow := w.subject(s, s.Field), w.clause("of the row", w.row(s.Row))
	switch s.Action {
	case InputText, InputHTML, InputTableCell:
		return words(w.option(s.Replace, "step|enter", "append"), w.given(s.Value), w.clause("field|in", field), ofRow)
	case CancelFieldEditing:
		return words(w.say("cancel editing"), field)
	case SetCheckbox:
		return words(w.option(s.Checked, "tick", "untick"), field)
	case SelectFromDropdown, SelectReference:
		return words(w.say("select"), w.chosen(s), w.clause("field|in", field))
	case CreateReference:
		return words(w.say("create a new item"), w.clause("field|from", field))
	case OpenChoice:
		return words(w.say("open the choice form"), w.clause("field|of", field))
	case AssertField, AssertHTML:
		return words(w.say("field|check that"), field, ofRow,
			w.all(w.clause("value|is", w.given(s.Expected)), w.clause("contains", w.quoted(s.Contains)), when(s.NotEmpty, w.say("is not empty"))))
	case AssertSpreadsheet:
		return words(w.say("field|check that"), field, w.all(w.clause("has a height of", count(s.ExpectedRows)),
			w.clause("has a width of", count(s.ExpectedColumns)), w.clause("has a state with", w.quoted(s.StateContains))))
	}
	return ""
}

func (w wording) tableStep(s Step) string {
	table, row := w.subject(s, s.Table), w.row(s.Row)
	inTable := cmp.Or(w.clause("table|in", table), w.say("in the table"))
	switch s.Action {
	case InspectTable:
		return cmp.Or(w.clause("table|inspect", table), w.say("inspect the table"))
	case SelectTableRow:
		return words(w.option(s.Select, "choose the row", "go to the row"), row, inTable)
	case AssertTableRow:
		return words(cmp.Or(w.clause("table|check that", table), w.say("check that the table")), w.option(s.Exists, "has the row", "has no row"), row)
	case SelectAllTableRows:
		return words(w.say("select all rows"), inTable)
	case AssertSelectedRows:
		return words(w.say("check that the number of selected rows"), inTable, w.say("value|is"), count(s.ExpectedCount))
	case SetTableOrder:
		return words(cmp.Or(w.clause("table|sort", table), w.say("sort the table")), w.clause("column|by", w.quoted(s.Column)))
	case ExpandTreeRow:
		return words(w.say("expand the row"), row, inTable)
	case CollapseTreeRow:
		return words(w.say("collapse the row"), row, inTable)
	case AssertTreeRowState:
		return words(w.say("check that the row"), row, inTable,
			w.all(w.stated(s.Expanded, "is expanded", "is collapsed"), w.stated(s.CanExpand, "can expand", "cannot expand")))
	}
	return ""
}

// subject names the first of the selectors that is present, or else the step's own.
func (w wording) subject(s Step, selectors ...*Selector) string {
	return w.label(append(selectors, &Selector{Title: s.Title, ObjectName: s.ObjectName, FormName: s.FormName})...)
}

func (w wording) chosen(s Step) string {
	var reference string
	if s.Reference != nil {
		reference = words(s.Reference.MetadataName, s.Reference.UUID)
	}
	return cmp.Or(w.given(s.Value), w.given(s.Expected), reference, w.row(s.ChoiceRow), w.row(s.Row))
}
