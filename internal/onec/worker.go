package onec

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"oko/internal/strictyaml"
)

// Worker is a checked worker file of CodexTestBridge, with its placeholders not yet filled.
type Worker struct {
	path string
	file workerFile
	// port is zero unless the file fixes it.
	port int
	// used are the placeholders that the file refers to.
	used map[string]bool
}

// workerFile has the fields that Oko honours. A pointer tells an absent field from an empty one.
type workerFile struct {
	ClientCommand    []string          `json:"clientCommand"`
	ManagerCommand   []string          `json:"managerCommand"`
	Environment      map[string]string `json:"environment"`
	WorkingDirectory string            `json:"workingDirectory"`
	Placeholders     map[string]string `json:"environmentPlaceholders"`
	SecretFlags      []string          `json:"secretFlags"`
	TestPort         string            `json:"testPort"`
	ResultTransport  string            `json:"resultTransport"`

	SuppressStartupUI bool `json:"suppressStartupUi"`
	CaptureOnFinish   bool `json:"captureOnFinish"`
	KeepJob           bool `json:"keepJob"`

	BridgeURL      string            `json:"bridgeBaseUrl"`
	BridgeUser     string            `json:"bridgeUsername"`
	BridgePassword string            `json:"bridgePassword"`
	BridgeHeaders  map[string]string `json:"bridgeHeaders"`
	BridgeTimeout  seconds           `json:"bridgeTimeoutSeconds"`

	TargetURL      string             `json:"targetBridgeBaseUrl"`
	TargetUser     *string            `json:"targetBridgeUsername"`
	TargetPassword *string            `json:"targetBridgePassword"`
	TargetHeaders  *map[string]string `json:"targetBridgeHeaders"`
	TargetTimeout  seconds            `json:"targetBridgeTimeoutSeconds"`

	StartupDelay          seconds `json:"startupDelaySeconds"`
	StartupTimeout        seconds `json:"startupTimeoutSeconds"`
	ManagerStartupTimeout seconds `json:"managerStartupTimeoutSeconds"`
	Timeout               seconds `json:"timeoutSeconds"`
	PollInterval          seconds `json:"progressPollSeconds"`
	ResultWait            seconds `json:"resultWaitAfterExitSeconds"`
}

type seconds float64

const maxSeconds = 7 * 24 * 60 * 60

func (s seconds) duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

var (
	placeholder          = regexp.MustCompile(`\{([A-Za-z][A-Za-z0-9]*)\}`)
	builtInPlaceholders  = []string{"runId", "jobId", "scenario", "artifactDir", "testPort", "clientLog", "managerLog"}
	fieldsThatMayBeZero  = []string{"startupDelaySeconds", "resultWaitAfterExitSeconds"}
	fieldsTakenAsWritten = []string{"environmentPlaceholders", "secretFlags", "testPort", "resultTransport"}
)

// IsWorkerFile tells a worker file, even a faulty one, from a scenario.
func IsWorkerFile(path string) bool {
	root, _ := readMapping(path) // What cannot be read is left for the scenario loader to explain.
	return root.Get("steps") == nil && (root.Get("clientCommand") != nil || root.Get("managerCommand") != nil)
}

// LoadWorker reads and checks a worker file. It needs no environment, and reports all faults at once.
func LoadWorker(path string) (*Worker, error) {
	root, err := readMapping(path)
	if err != nil {
		return nil, err
	}
	w := &Worker{path: path, used: map[string]bool{}, file: workerFile{
		SuppressStartupUI: true,
		StartupTimeout:    60,
		Timeout:           seconds(managerTimeout.Seconds()),
		ResultWait:        seconds(resultWait.Seconds()),
		BridgeTimeout:     seconds(bridgeTimeout.Seconds()),
	}}
	c := workerCheck{Worker: w, root: root, problems: decodeKnown(root, &w.file)}
	c.commands()
	c.transport()
	c.testPort()
	c.declaredPlaceholders()
	for _, field := range knownPart(root, reflect.TypeFor[workerFile]()).Children {
		if strings.HasSuffix(field.Key, "Seconds") {
			c.timeLimit(field)
		} else if !slices.Contains(fieldsTakenAsWritten, field.Key) {
			c.placeholders(field)
		}
	}
	if err := c.problems.Err(); err != nil {
		return nil, err
	}
	return w, nil
}

type workerCheck struct {
	*Worker
	root     *strictyaml.Node
	problems strictyaml.Problems
}

// at is the place to report a fault of a field, which may be absent.
func (c *workerCheck) at(key string) *strictyaml.Node {
	if node := c.root.Get(key); node != nil {
		return node
	}
	return c.root
}

func (c *workerCheck) commands() {
	for _, key := range []string{"clientCommand", "managerCommand"} {
		node := c.root.Get(key)
		if node == nil || node.Kind == strictyaml.Null || node.Kind == strictyaml.List && len(node.Children) == 0 {
			c.problems.Addf(c.at(key), "%q is required: a list of the program and its arguments", key)
		}
	}
	for _, key := range []string{"clientCommand", "managerCommand", "secretFlags"} {
		for _, item := range c.root.Get(key).Items() {
			if item.Kind == strictyaml.Text && item.Text == "" {
				c.problems.Addf(item, "an item of %q is empty", key)
			}
		}
	}
	given := strings.Join(slices.AppendSeq(slices.Clone(c.file.ManagerCommand), maps.Values(c.file.Environment)), " ")
	if len(c.file.ManagerCommand) > 0 && !strings.Contains(given, "{jobId}") && !strings.Contains(given, "{runId}") {
		c.problems.Addf(c.at("managerCommand"), `the manager is not told its job: add "/C", "CodexUITest;Job={jobId};Host=127.0.0.1;Port={testPort}"`)
	}
}

func (c *workerCheck) transport() {
	if transport := c.file.ResultTransport; transport != "" && transport != "bridgeJob" {
		c.problems.Addf(c.at("resultTransport"),
			`Oko takes results only from the bridge's job, not by %.40q: set "resultTransport" to "bridgeJob" and give "bridgeBaseUrl"`, transport)
	} else if c.file.BridgeURL == "" {
		c.problems.Addf(c.at("bridgeBaseUrl"), `"bridgeBaseUrl" is required: the address of the bridge in the manager's base`)
	}
	for key, address := range map[string]string{"bridgeBaseUrl": c.file.BridgeURL, "targetBridgeBaseUrl": c.file.TargetURL} {
		if address != "" && !placeholder.MatchString(address) && !isWebAddress(address) {
			c.problems.Addf(c.at(key), "%q must be an http:// or https:// address", key)
		}
	}
}

func (c *workerCheck) testPort() {
	if c.file.TestPort == "" || strings.EqualFold(c.file.TestPort, "auto") {
		return
	}
	port, err := strconv.ParseUint(c.file.TestPort, 10, 16)
	if err != nil {
		c.problems.Addf(c.at("testPort"), `"testPort" must be "auto" or a port from 1 to 65535`)
	}
	c.port = int(port)
}

func (c *workerCheck) timeLimit(field *strictyaml.Node) {
	limit, err := strconv.ParseFloat(field.Text, 64)
	if err == nil && (limit < 0 || limit > maxSeconds || limit == 0 && !slices.Contains(fieldsThatMayBeZero, field.Key)) {
		c.problems.Addf(field, "%q must be a positive number of seconds, at most %d", field.Key, maxSeconds)
	}
}

func (c *workerCheck) declaredPlaceholders() {
	for name, variable := range c.file.Placeholders {
		node := c.root.Get("environmentPlaceholders").Get(name)
		if slices.Contains(builtInPlaceholders, name) {
			c.problems.Addf(node, "{%s} is built in; give this placeholder another name", name)
		} else if variable == "" {
			c.problems.Addf(node, "{%s} needs the name of an environment variable", name)
		}
	}
}

func (c *workerCheck) placeholders(node *strictyaml.Node) {
	known := append(slices.Sorted(maps.Keys(c.file.Placeholders)), builtInPlaceholders...)
	for _, match := range placeholder.FindAllStringSubmatch(node.Text, -1) {
		switch name := match[1]; {
		case name == "scenarioBase64":
			c.problems.Addf(node, "{scenarioBase64} cannot be used, because Oko sends steps through the job: remove Scenario={scenarioBase64} and keep Job={jobId}")
		case slices.Contains(known, name):
			c.used[name] = true
		default:
			c.problems.Addf(node, `the placeholder {%.60s} is neither built in nor in "environmentPlaceholders"%s`, name, strictyaml.DidYouMean(name, known))
		}
	}
	for _, child := range node.Children {
		c.placeholders(child)
	}
}
