package scenarios

import (
	"strings"
)

// OnScreen reports whether the mouse, the keys or the pixels can perform the action.
func (a Action) OnScreen() bool { return actions[a].traits&onScreen != 0 }

// InBridge reports whether the bridge's extension knows the action.
func (a Action) InBridge() bool { return actions[a].traits&inBridge != 0 }

// IsCheck reports whether the action is there to prove something about the application.
func (a Action) IsCheck() bool { return actions[a].traits&isCheck != 0 }

type traits uint8

const (
	onScreen traits = 1 << iota
	inBridge
	isCheck

	bridgeCheck = inBridge | isCheck
)

// actionSpec says how an action is written. Its lists are field names with spaces between, and "a|b" is a choice.
type actionSpec struct {
	traits traits
	// needs is required in every file. ownNeeds is required in Oko's files; the bridge does without it.
	needs, ownNeeds string
	// takes is optional.
	takes string
	// exclusive lists the choices of which at most one field may be given.
	exclusive string
	// rule checks what depends on the values of the fields.
	rule func(stepCheck)
	doc  string
}

// fields lists everything that the action reads.
func (s actionSpec) fields() []string {
	return strings.Fields(strings.ReplaceAll("action name via "+s.needs+" "+s.ownNeeds+" "+s.takes, "|", " "))
}

func choices(list string) [][]string {
	var groups [][]string
	for choice := range strings.FieldsSeq(list) {
		groups = append(groups, strings.Split(choice, "|"))
	}
	return groups
}

const (
	inForm     = "form formName title objectName timeout "
	byRow      = "row direction attempts expandParents "
	inCell     = "table " + byRow + "finishRow onChangeWait "
	stateFlags = "elementType exists visible enabled readOnly "
	comparison = "expected|contains|notEmpty"
)

func pointing(takes, doc string) actionSpec {
	return actionSpec{traits: onScreen, needs: "element|at", takes: "timeout " + takes, exclusive: "at|element", doc: doc}
}

// actions holds every action that a file may use. It drives validation, the schema and the predicates.
var actions = map[Action]actionSpec{
	Click: {traits: onScreen | inBridge, ownNeeds: "button|field|element|at", takes: inForm + "clickMode", rule: clickRule,
		doc: "Presses a button, or clicks a field's box, any element or a point."},
	PressKey: {traits: onScreen | inBridge, needs: "key", rule: pressKeyRule, doc: "Presses a key or a chord."},

	DoubleClick: pointing("", "Double-clicks an element or a point."),
	TripleClick: pointing("", "Triple-clicks an element or a point."),
	RightClick:  pointing("", "Clicks the right button on an element or a point."),
	MiddleClick: pointing("", "Clicks the middle button on an element or a point."),
	Move:        pointing("", "Moves the pointer."),
	LongPress:   pointing("seconds", "Holds the left button down on an element or a point."),
	Drag:        {traits: onScreen, needs: "at to", doc: "Drags from one point to another."},
	Scroll:      {traits: onScreen, needs: "direction", takes: "element at notches timeout", exclusive: "at|element", doc: "Turns the wheel."},
	TypeText:    {traits: onScreen, needs: "value", takes: "submit", doc: "Types text on the keyboard."},
	Wait:        {traits: onScreen, takes: "seconds", doc: "Waits."},
	AssertText: {traits: onScreen | isCheck, needs: "text", takes: "exists timeout",
		doc: "Checks that the screen shows a text, or with exists: false that it does not."},
	AssertReaction: {traits: onScreen | isCheck, takes: "timeout",
		doc: "Checks that the step before it changed the screen, and with timeout that it did so in time."},
	AssertScreenshot: {traits: onScreen | isCheck, needs: "baseline", takes: "mask timeout",
		doc: "Checks that the screen looks as in a stored picture."},
	AssertReview: {traits: onScreen | isCheck, needs: "finding", doc: "Checks that a review of the screen gives no finding of a kind."},

	AssertConnected: {traits: inBridge, doc: "Connects to TestClient."},
	OpenNavigationLink: {traits: inBridge, needs: "link|uuid", takes: "kind metadataName targetForm attempts timeout",
		exclusive: "link|uuid link|kind link|metadataName", rule: linkRule, doc: "Opens an e1cib link, or an object by its UUID."},
	OpenForm: {traits: inBridge, needs: "metadataKind metadataName targetForm", takes: "formName uuid timeout",
		rule: openFormRule, doc: "Opens a form by its name in the configuration."},
	OpenDataProcessor: {traits: inBridge, needs: "metadataName targetForm", takes: "formName timeout",
		doc: "Opens a data processor."},
	OpenTaskExecutionForm: {traits: inBridge, needs: "metadataName uuid targetForm", takes: "formName timeout",
		rule: taskFormRule, doc: "Opens the execution form of a task."},
	ExecuteCommand:          {traits: inBridge, needs: "command", takes: "timeout", doc: "Runs a link and does not wait."},
	NextWindow:              {traits: inBridge, doc: "Goes to the next window."},
	PreviousWindow:          {traits: inBridge, doc: "Goes to the previous window."},
	HomeWindow:              {traits: inBridge, takes: "timeout", doc: "Goes to the home page."},
	ActivateWindow:          {traits: inBridge, takes: "timeout", doc: "Activates the current window."},
	InspectCommandInterface: {traits: inBridge, takes: "form depth timeout", doc: "Lists the sections and their commands."},
	ClickCommandInterface:   {traits: inBridge, ownNeeds: "button", takes: "form timeout", doc: "Presses a section or its command."},
	Pause:                   {traits: inBridge, takes: "seconds", rule: pauseRule, doc: "Waits inside a TestClient batch."},

	WaitForm: {traits: bridgeCheck, needs: "title|objectName|formName|saveAs|newForm", ownNeeds: "title|objectName|formName",
		takes: "timeout pollingInterval", doc: "Waits for a form, and may save it under an alias."},
	WaitFormClosed: {traits: bridgeCheck, needs: "form", takes: "timeout pollingInterval", doc: "Waits until a form is gone."},
	ActivateForm:   {traits: inBridge, takes: inForm, doc: "Brings a form to the front."},
	InspectUI:      {traits: inBridge, takes: "form depth timeout", doc: "Lists a form's elements, or the open windows."},
	CloseForm: {traits: inBridge, takes: inForm + "onPrompt dialogButton dialogTitle promptTimeout waitClosed",
		exclusive: "onPrompt|dialogButton", doc: "Closes a form and answers its question."},
	HandleDialog: {traits: onScreen | inBridge, needs: "dialogButton|button", takes: "dialogTitle text optional timeout",
		exclusive: "dialogButton|button", doc: "Waits for a dialog and presses its button."},

	AssertElement: {traits: bridgeCheck, ownNeeds: "element", takes: inForm + stateFlags, rule: elementStateRule,
		doc: "Checks that an element exists, and its state."},
	WaitElement: {traits: bridgeCheck, ownNeeds: "element", takes: inForm + stateFlags + "pollingInterval", rule: elementStateRule,
		doc: "Waits for an element to reach a state."},
	ActivateElement:   {traits: inBridge, ownNeeds: "element", takes: inForm + "elementType", doc: "Focuses an element."},
	ClickElement:      {traits: inBridge, ownNeeds: "element", takes: inForm + "elementType clickMode", doc: "Presses any element."},
	InvokeFormCommand: {traits: inBridge, needs: "command", takes: inForm + "button", doc: "Presses the button of a form's command."},
	AssertButtonState: {traits: bridgeCheck, needs: "marked", ownNeeds: "button", takes: inForm, doc: "Checks a button's pressed mark."},
	SetGroupExpanded:  {traits: inBridge, ownNeeds: "element", takes: inForm + "expanded", doc: "Expands or collapses a group."},
	AssertGroupState:  {traits: bridgeCheck, needs: "expanded", ownNeeds: "element", takes: inForm, doc: "Checks whether a group is expanded."},

	InputText:          {traits: onScreen | inBridge, needs: "value", ownNeeds: "field", takes: inForm + "replace elementType", doc: "Enters text in a field."},
	CancelFieldEditing: {traits: inBridge, ownNeeds: "field", takes: inForm, doc: "Drops the unfinished edit of a field."},
	SetCheckbox:        {traits: onScreen | inBridge, ownNeeds: "field", takes: inForm + "checked", doc: "Ticks or unticks a checkbox."},
	SelectFromDropdown: {traits: inBridge, needs: "value", ownNeeds: "field", takes: inForm + "match attempts",
		doc: "Chooses an entry of a drop-down list."},
	SelectReference: {traits: inBridge, ownNeeds: "field value|expected|reference", rule: referenceRule,
		takes: inForm + inCell + "strategy strict choiceForm choiceTable choiceRow choiceField referenceType",
		doc:   "Puts a real reference into a field or a cell."},
	CreateReference: {traits: inBridge, needs: "targetForm", ownNeeds: "field", takes: inForm, doc: "Presses a field's create button."},
	OpenChoice: {traits: inBridge, ownNeeds: "field", takes: inForm + byRow + "table choiceForm saveAs", rule: cellRule,
		doc: "Opens a field's choice form and leaves it open."},
	AssertField: {traits: bridgeCheck, needs: comparison, ownNeeds: "field", takes: inForm + inCell, exclusive: comparison,
		rule: cellRule, doc: "Checks the value of a field or a cell."},
	InputHTML: {traits: inBridge, needs: "value", ownNeeds: "field", takes: inForm, doc: "Sets a formatted document."},
	AssertHTML: {traits: bridgeCheck, needs: comparison, ownNeeds: "field", takes: inForm, exclusive: comparison,
		doc: "Checks the HTML of a formatted document."},
	AssertSpreadsheet: {traits: bridgeCheck, needs: "expectedRows|expectedColumns|stateContains", ownNeeds: "field", takes: inForm,
		doc: "Checks the size and the state text of a spreadsheet."},

	InspectTable:       {traits: inBridge, ownNeeds: "table", takes: inForm, doc: "Reads a table's columns and selected rows."},
	SelectTableRow:     {traits: onScreen | inBridge, needs: "row", ownNeeds: "table", takes: inForm + byRow + "select", doc: "Goes to a row and chooses it."},
	AssertTableRow:     {traits: bridgeCheck, needs: "row", ownNeeds: "table", takes: inForm + byRow + "exists", doc: "Checks that a row is there, or is not."},
	SelectAllTableRows: {traits: inBridge, ownNeeds: "table", takes: inForm, doc: "Selects every row."},
	AssertSelectedRows: {traits: bridgeCheck, needs: "expectedCount", ownNeeds: "table", takes: inForm, doc: "Checks how many rows are selected."},
	SetTableOrder:      {traits: inBridge, needs: "column", ownNeeds: "table", takes: inForm, doc: "Sorts by a column."},
	InputTableCell:     {traits: onScreen | inBridge, needs: "table value", ownNeeds: "field", takes: inForm + inCell + "replace", doc: "Enters text in a cell."},
	ExpandTreeRow:      {traits: inBridge, needs: "row", ownNeeds: "table", takes: inForm + byRow, doc: "Expands a row of a tree."},
	CollapseTreeRow:    {traits: inBridge, needs: "row", ownNeeds: "table", takes: inForm + byRow, doc: "Collapses a row of a tree."},
	AssertTreeRowState: {traits: bridgeCheck, needs: "row expanded|canExpand", ownNeeds: "table", takes: inForm + byRow,
		doc: "Checks whether a row of a tree is or can be expanded."},
}
