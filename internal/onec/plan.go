package onec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"oko/internal/lang"
	"oko/testclient/bridge"
)

// Run is what differs from one start of a base to the next.
type Run struct {
	JobID       string
	ArtifactDir string
	// LogDir is a private folder for the /Out logs, which are not masked.
	LogDir string
	// Scenario is the path of the scenario file, if there is one.
	Scenario string
	// Port is a free port for TestClient, and ManagerPort another for the clientmcp back end.
	Port, ManagerPort int
	// These are set by WithTemporaryUsers, and replace the logins of the two command lines.
	ClientUser, ClientPassword   string
	ManagerUser, ManagerPassword string
}

// Plan says how to start one client and its managers.
type Plan struct {
	// Client and Manager are a program and its arguments, with no quoting. Manager is nil for a base with
	// no back end, which is driven by sight alone.
	Client, Manager []string
	// Env holds NAME=value pairs to add to the environment of both. An empty Dir is Oko's own folder.
	Env []string
	Dir string
	// Jobs is the bridge in the manager's base and Target the one in the client's; both are nil with no bridge.
	Jobs, Target *bridge.Endpoint
	Port         int
	// ManagerURL is set for the clientmcp back end, whose one manager serves MCP there.
	ManagerURL string

	JobID, ClientLog, ManagerLog string

	// StartupTimeout bounds the client's start, ManagerStartupTimeout the wait for a manager to take its
	// job, Timeout one manager's run, and ResultWait the wait for a result after the manager has exited.
	StartupTimeout, ManagerStartupTimeout, Timeout, ResultWait time.Duration
	// PollInterval is how often the job is read. Zero leaves it to the caller.
	PollInterval             time.Duration
	KeepJob, CaptureOnFinish bool

	// Secrets must be masked in any text that is shown or saved.
	Secrets     []string
	secretFlags []string
}

const (
	baseStartupTimeout = 120 * time.Second
	managerTimeout     = 900 * time.Second
	resultWait         = 30 * time.Second // a worker file's default
	bridgeTimeout      = 30 * time.Second
)

// The /C value has no escaping, and the id is also part of file names.
var safeJobID = regexp.MustCompile(`^[\w.-]+$`)

func newPlan(run Run) Plan {
	return Plan{
		JobID:      run.JobID,
		ClientLog:  filepath.Join(run.LogDir, "client-"+run.JobID+".log"),
		ManagerLog: filepath.Join(run.LogDir, "manager-"+run.JobID+".log"),
		Timeout:    managerTimeout,
	}
}

func (p Plan) checkJob() error {
	if !safeJobID.MatchString(p.JobID) {
		return lang.Errorf("the job id %q must be made of Latin letters, digits, dots, - and _", p.JobID)
	}
	if p.Port < 1 || p.Port > 65535 {
		return lang.Errorf("the TestClient port %d is not between 1 and 65535", p.Port)
	}
	return nil
}

// Plan says how to start the base on a platform.
func (b Base) Plan(platform Platform, run Run) (Plan, error) {
	if err := b.Check(); err != nil {
		return Plan{}, err
	}
	if run.ClientUser != "" && b.Bridge == nil {
		return Plan{}, lang.Errorf("a temporary user is created through the bridge, and this base has none")
	}
	plan := newPlan(run)
	plan.StartupTimeout, plan.ManagerStartupTimeout = baseStartupTimeout, baseStartupTimeout

	entry := slices.Concat(options{{value: "ENTERPRISE"}, b.connection()}, parseOptions(b.Args, nil)).withLogin(b.User, b.Password)
	var hidden secrets
	hidden.addOptions(entry)
	command := func(user, password string, own ...option) []string {
		given := entry
		if options(own).has("/C") {
			// The user's own parameter is for the client.
			given = entry.without("/C")
		}
		list := append(given.withLogin(user, password).quiet(), own...).normalised()
		hidden.addOptions(list)
		return append([]string{platform.Executable}, list.arguments()...)
	}
	if b.Bridge == nil && b.TestClient != ClientMCP {
		plan.Client, plan.ManagerLog = command("", "", separate("/Out", plan.ClientLog)), ""
		plan.Secrets = hidden.list()
		return plan, nil
	}

	plan.Port = run.Port
	if err := plan.checkJob(); err != nil {
		return Plan{}, err
	}
	port := strconv.Itoa(plan.Port)
	client := options{attached("/TestClient", ""), separate("-TPort", port), separate("/C", "CodexUITestClient;Job="+run.JobID), separate("/Out", plan.ClientLog)}
	orders := "CodexUITest;Job=" + run.JobID + ";Host=127.0.0.1;Port=" + port
	if b.TestClient == ClientMCP {
		client, orders = client.without("/C"), fmt.Sprint("runMcp;mcpPort=", run.ManagerPort)
		plan.ManagerURL = fmt.Sprintf("http://127.0.0.1:%d/mcp", run.ManagerPort)
	}
	plan.Client = command(run.ClientUser, run.ClientPassword, client...)
	plan.Manager = command(cmp.Or(run.ManagerUser, run.ClientUser), cmp.Or(run.ManagerPassword, run.ClientPassword), attached("/TestManager", ""),
		separate("/C", orders), separate("/Out", plan.ManagerLog))
	if b.Bridge != nil {
		plan.Jobs, plan.Target = b.Endpoint(), b.Endpoint()
		hidden.addEndpoint(plan.Jobs)
	}
	plan.Secrets = hidden.list()
	return plan, nil
}

// Endpoint returns the base's bridge, or nil. Unlike a Plan, it needs no installed platform.
func (b Base) Endpoint() *bridge.Endpoint {
	if b.Bridge == nil {
		return nil
	}
	user, password := b.bridgeLogin()
	return &bridge.Endpoint{URL: b.Bridge.URL, User: user, Password: password, Headers: b.Bridge.Headers, Timeout: bridgeTimeout}
}

func (b Base) connection() option {
	switch {
	case b.File != "":
		return separate("/F", b.File)
	case b.Web != "":
		return separate("/WS", b.Web)
	default:
		return attached("/S", b.Server)
	}
}
