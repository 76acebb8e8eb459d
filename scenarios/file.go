package scenarios

import "encoding/json"

// File is a loaded scenario file. Exactly one of its kinds is set.
type File struct {
	Path   string
	UI     *Scenario
	Server *ServerScenario
	Hybrid *Hybrid
	Suite  *Suite
}

// Scenario is a list of steps to perform in the application's window.
type Scenario struct {
	Schema string `json:"$schema,omitempty"`
	// Oko is the version of Oko's format, or zero in a file of the bridge.
	Oko  int    `json:"oko,omitempty"`
	Name string `json:"name,omitempty"`
	// Tags are the words by which a run chooses files.
	Tags []string `json:"tags,omitempty"`
	// Task says in plain language what the steps achieve.
	Task string `json:"task,omitempty"`
	// DismissNotices, unless false, lets a replay close a harmless notice that no step expects.
	DismissNotices *bool `json:"dismissNotices,omitempty"`

	CloseTestClientOnFinish    *bool    `json:"closeTestClientOnFinish,omitempty"`
	DismissStartupDialogs      *bool    `json:"dismissStartupDialogs,omitempty"`
	StartupDialogButtons       []string `json:"startupDialogButtons,omitzero"`
	StartupDialogAttempts      int      `json:"startupDialogAttempts,omitempty"`
	RestartTestClientOnStartup bool     `json:"restartTestClientOnStartup,omitempty"`
	StartupSettleSeconds       *int     `json:"startupSettleSeconds,omitempty"`

	// NavigationLink and ConformanceCases have no effect, as in the bridge.
	NavigationLink   string   `json:"navigationLink,omitempty"`
	ConformanceCases []string `json:"conformanceCases,omitempty"`

	UIABeforeSteps []UIAStep `json:"uiaBeforeSteps,omitempty"`
	Steps          []Step    `json:"steps"`
	UIASteps       []UIAStep `json:"uiaSteps,omitempty"`
}

// UIAStep is a step of Windows UI Automation, which the bridge's worker performs outside TestClient.
type UIAStep struct {
	Action   string `json:"action"`
	StepName string `json:"stepName,omitempty"`
	// Name is a glob on the element's name.
	Name         string   `json:"name,omitempty"`
	ControlType  string   `json:"controlType,omitempty"`
	Occurrence   int      `json:"occurrence,omitempty"`
	Timeout      float64  `json:"timeout,omitempty"`
	RelativeX    *float64 `json:"relativeX,omitempty"`
	RelativeY    *float64 `json:"relativeY,omitempty"`
	Value        *string  `json:"value,omitempty"`
	Clear        *bool    `json:"clear,omitempty"`
	Enter        *bool    `json:"enter,omitempty"`
	UseClipboard *bool    `json:"useClipboard,omitempty"`
	Key          string   `json:"key,omitempty"`
	Control      bool     `json:"control,omitempty"`
	Shift        bool     `json:"shift,omitempty"`
	Alt          bool     `json:"alt,omitempty"`
	ButtonKind   string   `json:"buttonKind,omitempty"`
	Seconds      float64  `json:"seconds,omitempty"`
}

// ServerScenario is a list of commands for the bridge's HTTP service, with checks of the answers.
type ServerScenario struct {
	Schema string   `json:"$schema,omitempty"`
	Oko    int      `json:"oko,omitempty"`
	Name   string   `json:"name,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	// Cleanup, unless false, marks the objects that the steps created for deletion.
	Cleanup *bool        `json:"cleanup,omitempty"`
	Steps   []ServerStep `json:"steps"`
	// Finally is sent after the clean-up, whatever happened, last item first.
	Finally []ServerCommand `json:"finally,omitempty"`
}

// ServerCommand is one request to the bridge.
type ServerCommand struct {
	// Request is a JSON object with a "command".
	Request json.RawMessage `json:"request"`
	// RedactRequest lists the dotted paths of the request that reports hide.
	RedactRequest []string `json:"redactRequest,omitempty"`
}

// ServerStep is a command and what its answer must satisfy.
type ServerStep struct {
	Name string `json:"name,omitempty"`
	// SaveAs names the answer for later ${alias.path} placeholders.
	SaveAs string `json:"saveAs,omitempty"`
	ServerCommand
	Assert []Assertion `json:"assert,omitempty"`
	Retry  Retry       `json:"retry,omitzero"`
}

// Assertion compares the part of an answer at a dotted path.
type Assertion struct {
	Path string `json:"path"`
	// Operator is eq when empty.
	Operator string          `json:"operator,omitempty"`
	Expected json.RawMessage `json:"expected,omitempty"`
}

// Retry repeats a server step until it passes. By default there is one attempt, and a second between attempts.
type Retry struct {
	Attempts     int      `json:"attempts,omitempty"`
	DelaySeconds *float64 `json:"delaySeconds,omitempty"`
}

// Hybrid is a UI scenario between server stages, which may be nil.
type Hybrid struct {
	Schema  string          `json:"$schema,omitempty"`
	Oko     int             `json:"oko,omitempty"`
	Name    string          `json:"name,omitempty"`
	Tags    []string        `json:"tags,omitempty"`
	Arrange *ServerScenario `json:"arrange,omitempty"`
	UI      *Scenario       `json:"ui"`
	Assert  *ServerScenario `json:"assert,omitempty"`
	Cleanup *ServerScenario `json:"cleanup,omitempty"`
}

// Suite is a series of UI scenarios on one client.
type Suite struct {
	Schema   string      `json:"$schema,omitempty"`
	Oko      int         `json:"oko,omitempty"`
	Name     string      `json:"name,omitempty"`
	Tags     []string    `json:"tags,omitempty"`
	FailFast bool        `json:"failFast,omitempty"`
	Items    []SuiteItem `json:"scenarios"`
}

// SuiteItem is one scenario of a suite, with its server stages, which may be nil.
type SuiteItem struct {
	ID string `json:"id,omitempty"`
	// Source says where the scenario came from. By default it is the path that the suite gives for it.
	Source string          `json:"source,omitempty"`
	Before *ServerScenario `json:"before,omitempty"`
	// UI may also be written in a file as "scenario".
	UI      *Scenario       `json:"ui"`
	After   *ServerScenario `json:"after,omitempty"`
	Finally *ServerScenario `json:"finally,omitempty"`
}
