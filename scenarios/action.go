package scenarios

// Action names what a step does.
type Action string

// Actions that both the screen and TestClient know.
const (
	Click    Action = "click"
	PressKey Action = "pressKey"
)

// Actions of the screen.
const (
	DoubleClick Action = "doubleClick"
	TripleClick Action = "tripleClick"
	RightClick  Action = "rightClick"
	MiddleClick Action = "middleClick"
	Move        Action = "move"
	LongPress   Action = "longPress"
	Drag        Action = "drag"
	Scroll      Action = "scroll"
	TypeText    Action = "typeText"
	Wait        Action = "wait"
	AssertText  Action = "assertText"

	AssertReaction Action = "assertReaction"
	AssertReview   Action = "assertReview"

	AssertScreenshot Action = "assertScreenshot"
)

// Actions by which a model talks to Oko. They send no input, and a scenario file cannot hold them.
const (
	Zoom Action = "zoom"
	Done Action = "done"
	Fail Action = "fail"
	Ask  Action = "ask"
)

// Actions of the bridge.
const (
	AssertConnected         Action = "assertConnected"
	OpenNavigationLink      Action = "openNavigationLink"
	OpenForm                Action = "openForm"
	OpenDataProcessor       Action = "openDataProcessor"
	OpenTaskExecutionForm   Action = "openTaskExecutionForm"
	ExecuteCommand          Action = "executeCommand"
	NextWindow              Action = "nextWindow"
	PreviousWindow          Action = "previousWindow"
	HomeWindow              Action = "homeWindow"
	ActivateWindow          Action = "activateWindow"
	InspectCommandInterface Action = "inspectCommandInterface"
	ClickCommandInterface   Action = "clickCommandInterface"
	Pause                   Action = "pause"

	WaitForm       Action = "waitForm"
	WaitFormClosed Action = "waitFormClosed"
	ActivateForm   Action = "activateForm"
	InspectUI      Action = "inspectUi"
	CloseForm      Action = "closeForm"
	HandleDialog   Action = "handleDialog"

	AssertElement     Action = "assertElement"
	WaitElement       Action = "waitElement"
	ActivateElement   Action = "activateElement"
	ClickElement      Action = "clickElement"
	InvokeFormCommand Action = "invokeFormCommand"
	AssertButtonState Action = "assertButtonState"
	SetGroupExpanded  Action = "setGroupExpanded"
	AssertGroupState  Action = "assertGroupState"

	InputText          Action = "inputText"
	CancelFieldEditing Action = "cancelFieldEditing"
	SetCheckbox        Action = "setCheckbox"
	SelectFromDropdown Action = "selectFromDropdown"
	SelectReference    Action = "selectReference"
	CreateReference    Action = "createReference"
	OpenChoice         Action = "openChoice"
	AssertField        Action = "assertField"
	InputHTML          Action = "inputHtml"
	AssertHTML         Action = "assertHtml"
	AssertSpreadsheet  Action = "assertSpreadsheet"

	InspectTable       Action = "inspectTable"
	SelectTableRow     Action = "selectTableRow"
	AssertTableRow     Action = "assertTableRow"
	SelectAllTableRows Action = "selectAllTableRows"
	AssertSelectedRows Action = "assertSelectedRows"
	SetTableOrder      Action = "setTableOrder"
	InputTableCell     Action = "inputTableCell"
	ExpandTreeRow      Action = "expandTreeRow"
	CollapseTreeRow    Action = "collapseTreeRow"
	AssertTreeRowState Action = "assertTreeRowState"
)
