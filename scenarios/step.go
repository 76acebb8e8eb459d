// Package scenarios defines Step, the one unit of work that the parser produces, a file holds and the
// executor runs. Its language is that of the CodexTestBridge extension, plus screen steps.
package scenarios

// Step is one action and its arguments, as plain data.
//
// The arguments are grouped by subject. The groups are flat in a file and in JSON, where the names are the
// bridge's. A pointer marks an argument whose absence differs from its zero value.
type Step struct {
	Action Action `json:"action"`
	// Name is the user's label for the step.
	Name string `json:"name,omitempty"`
	// Via forces a route.
	Via Route `json:"via,omitempty"`

	Pointer
	Target
	Input
	Expectation
	Opening
	RowSearch
	Choice
	Dialog
	Timing
}

// Route is the way by which a step reaches the application.
type Route string

// The routes.
const (
	ViaScreen     Route = "screen"
	ViaTestClient Route = "testclient"
)

// Point is a position in screen pixels, from the top left corner.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Region is a rectangle in screen pixels.
type Region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Direction is the side that a scroll reveals, or the way that a row search goes.
type Direction string

// The directions. Both is for a row search only.
const (
	Up    Direction = "up"
	Down  Direction = "down"
	Left  Direction = "left"
	Right Direction = "right"
	Both  Direction = "both"
)

// Pointer holds the arguments of the mouse.
type Pointer struct {
	// At is where the pointer acts. Without it, the pointer acts where it already is.
	At *Point `json:"at,omitempty"`
	// To is the end of a drag, or the far corner of a zoom.
	To        *Point    `json:"to,omitempty"`
	Direction Direction `json:"direction,omitempty"`
	// Notches is how far the wheel turns; zero is the executor's default.
	Notches int `json:"notches,omitempty"`
}

// Target says which form a step works on, and which element of it.
type Target struct {
	// Form is an alias that an earlier step saved. Without it FormName, Title and ObjectName select the
	// form, and with none of them it is the active one.
	Form       string `json:"form,omitempty"`
	FormName   string `json:"formName,omitempty"`
	Title      string `json:"title,omitempty"`
	ObjectName string `json:"objectName,omitempty"`
	SaveAs     string `json:"saveAs,omitempty"`
	NewForm    bool   `json:"newForm,omitempty"`

	Field       *Selector `json:"field,omitempty"`
	Button      *Selector `json:"button,omitempty"`
	Table       *Selector `json:"table,omitempty"`
	Element     *Selector `json:"element,omitempty"`
	ElementType string    `json:"elementType,omitempty"`
	ClickMode   string    `json:"clickMode,omitempty"`
	// Depth is how many levels an inspection lists.
	Depth int `json:"depth,omitempty"`
}

// Input is what a step enters.
type Input struct {
	// Value is the text to type or to choose. It may hold ${env:NAME} placeholders.
	Value *string `json:"value,omitempty"`
	// Submit presses Enter after the text.
	Submit  bool  `json:"submit,omitempty"`
	Replace *bool `json:"replace,omitempty"`
	// Key is a chord in the form that ParseChord reads, such as "ctrl+s".
	Key     string `json:"key,omitempty"`
	Checked *bool  `json:"checked,omitempty"`
	// Column is the title of the column to sort by.
	Column string `json:"column,omitempty"`
}

// Expectation is what a check requires.
type Expectation struct {
	// Text is what assertText looks for on the screen, a part of the message that handleDialog answers, or
	// the message of done, fail and ask.
	Text     string  `json:"text,omitempty"`
	Expected *string `json:"expected,omitempty"`
	Contains string  `json:"contains,omitempty"`
	NotEmpty bool    `json:"notEmpty,omitempty"`
	// Finding is the kind of finding that assertReview must not meet.
	Finding string `json:"finding,omitempty"`
	// Baseline is the PNG file that assertScreenshot compares the screen with, relative to the scenario's file.
	Baseline string `json:"baseline,omitempty"`
	// Mask lists the regions that it leaves out.
	Mask []Region `json:"mask,omitempty"`

	Exists    *bool `json:"exists,omitempty"`
	Visible   *bool `json:"visible,omitempty"`
	Enabled   *bool `json:"enabled,omitempty"`
	ReadOnly  *bool `json:"readOnly,omitempty"`
	Marked    *bool `json:"marked,omitempty"`
	Expanded  *bool `json:"expanded,omitempty"`
	CanExpand *bool `json:"canExpand,omitempty"`

	ExpectedCount   *int   `json:"expectedCount,omitempty"`
	ExpectedRows    *int   `json:"expectedRows,omitempty"`
	ExpectedColumns *int   `json:"expectedColumns,omitempty"`
	StateContains   string `json:"stateContains,omitempty"`
}

// Opening says what to open, and which form is to appear.
type Opening struct {
	Link    string `json:"link,omitempty"`
	Command string `json:"command,omitempty"`
	// Kind, MetadataName and UUID stand in for a Link to one object.
	Kind         string    `json:"kind,omitempty"`
	MetadataKind string    `json:"metadataKind,omitempty"`
	MetadataName string    `json:"metadataName,omitempty"`
	UUID         string    `json:"uuid,omitempty"`
	TargetForm   *Selector `json:"targetForm,omitempty"`
}

// Row maps the names or titles of columns to the texts of their cells.
type Row map[string]string

// RowSearch finds a row of a table or a tree, and says how to leave it.
type RowSearch struct {
	Row           Row   `json:"row,omitempty"`
	ExpandParents []Row `json:"expandParents,omitempty"`
	Select        *bool `json:"select,omitempty"`
	FinishRow     *bool `json:"finishRow,omitempty"`
}

// Choice says how a reference or an entry of a list is chosen.
type Choice struct {
	Strategy      string     `json:"strategy,omitempty"`
	Match         string     `json:"match,omitempty"`
	Strict        *bool      `json:"strict,omitempty"`
	ChoiceForm    *Selector  `json:"choiceForm,omitempty"`
	ChoiceTable   *Selector  `json:"choiceTable,omitempty"`
	ChoiceRow     Row        `json:"choiceRow,omitempty"`
	ChoiceField   string     `json:"choiceField,omitempty"`
	ReferenceType string     `json:"referenceType,omitempty"`
	Reference     *Reference `json:"reference,omitempty"`
}

// Reference names an object of the infobase by its identifier.
type Reference struct {
	Kind         string `json:"kind"`
	MetadataName string `json:"metadataName"`
	UUID         string `json:"uuid"`
	ChoiceField  string `json:"choiceField,omitempty"`
}

// Dialog says how a question of the application is answered.
type Dialog struct {
	OnPrompt    string `json:"onPrompt,omitempty"`
	DialogTitle string `json:"dialogTitle,omitempty"`
	// DialogButton may be written in a file as its title alone.
	DialogButton *Selector `json:"dialogButton,omitempty"`
	Optional     bool      `json:"optional,omitempty"`
	WaitClosed   *bool     `json:"waitClosed,omitempty"`
}

// Timing holds a step's waits, in seconds, and its tries.
type Timing struct {
	// Seconds is the length of a wait, a pause or a long press.
	Seconds         float64 `json:"seconds,omitempty"`
	Timeout         float64 `json:"timeout,omitempty"`
	PromptTimeout   float64 `json:"promptTimeout,omitempty"`
	PollingInterval float64 `json:"pollingInterval,omitempty"`
	OnChangeWait    *int    `json:"onChangeWait,omitempty"`
	Attempts        int     `json:"attempts,omitempty"`
}
