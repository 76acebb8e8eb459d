package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/practice"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/internal/verdict"
)

// builtIn is the value of a bare --practice.
const builtIn = config.BuiltIn

// targetFlags say what is tested.
type targetFlags struct {
	app, base, worker, practice string
	testClient                  string
	faults                      []string
	seed                        int64
	temporaryUsers              bool
}

func (f *targetFlags) addFaults(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.faults, "fault", nil, lang.Sprintf("give the practice base the fault `NAME`; may repeat: %s", strings.Join(practice.Faults(), ", ")))
	cmd.Flags().Int64Var(&f.seed, "seed", 1, lang.Text("seed `N` of the practice base's popup and slow faults"))
}

func (f *targetFlags) addBackEnd(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.testClient, "testclient", "", lang.Text("the TestClient back end `NAME`, bridge or clientmcp, in place of the base's own"))
}

func (f *targetFlags) addBases(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", lang.Text("the 1C base `NAME` from oko.yaml, test-databases.json or ibases.v8i"))
	flags.StringVar(&f.worker, "worker-config", "", lang.Text("start 1C as the bridge's worker `FILE` says"))
	flags.StringVar(&f.practice, "practice", "", lang.Text("the practice base; --practice=`FILE` gives it another configuration"))
	flags.Lookup("practice").NoOptDefVal = builtIn
	f.addBackEnd(cmd)
	f.addFaults(cmd)
}

func (f *targetFlags) addAll(cmd *cobra.Command) {
	f.addBases(cmd)
	cmd.Flags().StringVar(&f.app, "app", "", lang.Text("any desktop program; the `COMMAND` is split into words, never given to a shell"))
	cmd.Flags().BoolVar(&f.temporaryUsers, "allow-bootstrap-user", false, lang.Text("log in to 1C as a temporary user with every role"))
}

func (f *targetFlags) described() config.Target {
	return config.Target{
		App: f.app, Base: f.base, WorkerConfig: f.worker, Practice: f.practice, Faults: f.faults, Seed: f.seed, BootstrapUser: f.temporaryUsers,
		TestClient: f.testClient,
	}
}

func (f *targetFlags) given() int { return f.described().Kinds() }

// target returns what the flags name, and a function that releases it.
func (c *cli) target(cmd *cobra.Command, f *targetFlags, settings config.Config) (target.Target, func(), error) {
	if f.given() != 1 {
		choices := lang.Text("--base NAME, --worker-config FILE or --practice")
		if cmd.Flags().Lookup("app") != nil {
			choices = lang.Sprintf("--app COMMAND, %s", choices)
		}
		return nil, nil, lang.Errorf("name one target: %s", choices)
	}
	return c.openTarget(f.described(), settings, c.vault)
}

// openTarget makes a target of a description that names one, and returns a function that releases it.
func (c *cli) openTarget(t config.Target, settings config.Config, vault *secret.Vault) (target.Target, func(), error) {
	nothing := func() {}
	switch {
	case len(t.Faults) > 0 && t.Practice == "":
		return nil, nil, lang.Errorf("--fault goes with --practice")
	case t.TestClient != "" && t.TestClient != onec.BridgeBackEnd && t.TestClient != onec.ClientMCP:
		return nil, nil, lang.Errorf("--testclient must be bridge or clientmcp")
	case t.TestClient != "" && t.App != "", t.TestClient == onec.ClientMCP && t.WorkerConfig != "":
		return nil, nil, lang.Errorf("--testclient goes with --base or --practice")
	case t.Practice != "":
		return c.practiceTarget(t, vault)
	case t.App != "" && t.BootstrapUser:
		return nil, nil, lang.Errorf("--allow-bootstrap-user goes with a 1C base")
	case t.App != "":
		chosen, err := target.App(t.App, vault)
		return chosen, nothing, err
	}
	oneC := target.OneC{Name: "1C", Host: onec.ThisHost(c.lookupEnv), TemporaryUsers: t.BootstrapUser}
	if t.Base != "" {
		base, err := settings.Base(t.Base, oneC.Host, vault)
		if err != nil {
			return nil, nil, err
		}
		base.TestClient = cmp.Or(t.TestClient, base.TestClient)
		oneC.Name, oneC.Base = "1C base "+t.Base, &base
	}
	var err error
	if t.WorkerConfig != "" {
		if oneC.Worker, err = onec.LoadWorker(t.WorkerConfig); err != nil {
			return nil, nil, err
		}
	}
	chosen, err := oneC.New(vault)
	return chosen, nothing, err
}

// practiceTarget starts the practice base's server and describes it as any other server base, whose
// platform happens to be this binary.
func (c *cli) practiceTarget(t config.Target, vault *secret.Vault) (target.Target, func(), error) {
	options := practice.Options{Faults: t.Faults, Seed: t.Seed}
	if t.Practice != builtIn {
		options.ConfigFile = t.Practice
	}
	if err := practice.Validate(options); err != nil {
		return nil, nil, err
	}
	self, err := os.Executable()
	var server *practice.Server
	if err == nil {
		server, err = practice.Serve(options)
	}
	if err != nil {
		return nil, nil, verdict.Errorf(verdict.Broken, "StartupFailure", "the practice base did not start: %v", err)
	}
	release := func() { _ = server.Close() } // it holds nothing but memory
	base := onec.Base{Server: server.Connection(), Platform: self, Bridge: &onec.Bridge{URL: server.BridgeURL()}, TestClient: t.TestClient}
	base.User, base.Password = server.Credentials()
	chosen, err := target.OneC{
		Name: "the practice base", Title: lang.Deferf("the practice base"), Base: &base, Host: onec.ThisHost(c.lookupEnv), TemporaryUsers: t.BootstrapUser,
	}.New(vault)
	if err != nil {
		release()
	}
	return chosen, release, err
}
