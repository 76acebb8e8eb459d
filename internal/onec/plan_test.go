package onec

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oko/testclient/bridge"
)

var (
	testPlatform = Platform{Executable: "/opt/1cv8/1cv8c"}
	testRun      = Run{JobID: "job1", LogDir: "logs", ArtifactDir: "out", Port: 1601}
	clientLog    = filepath.Join("logs", "client-job1.log")
	managerLog   = filepath.Join("logs", "manager-job1.log")
)

const quiet = "/DisableStartupDialogs|/DisableStartupMessages|/DisableSplash"

func wantArgs(t *testing.T, got []string, want string) {
	t.Helper()
	wantEqual(t, got, strings.Split(want, "|"))
}

func wantSecrets(t *testing.T, plan Plan, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if !slices.Contains(plan.Secrets, secret) {
			t.Errorf("%q is not among the secrets %q", secret, plan.Secrets)
		}
	}
}

func TestPlanWithoutBridge(t *testing.T) {
	plan, err := Base{File: "/srv/моя база", User: "Админ", Args: []string{"/L", "ru", "/UC", "unlock"}}.Plan(testPlatform, testRun)
	if err != nil {
		t.Fatal(err)
	}
	wantArgs(t, plan.Client, "/opt/1cv8/1cv8c|ENTERPRISE|/F|/srv/моя база|/L|ru|/UC|unlock|/NАдмин|"+quiet+"|/Out|"+clientLog)
	wantEqual(t, plan.Secrets, []string{"/srv/моя база", "unlock", "Админ"})
	if plan.Manager != nil || plan.Jobs != nil || plan.Target != nil {
		t.Errorf("a base with no bridge has a manager or a service: %+v", plan)
	}
}

func TestPlanWithBridge(t *testing.T) {
	base := Base{Server: `tcp://srv.example.invalid:1641\shop`, User: "Тестер", Password: `/p "1`, Bridge: &Bridge{
		URL: "https://web.example.invalid:8443/shop/hs/", Headers: map[string]string{"Proxy-Authorization": "Bearer t0ken"},
	}}
	plan, err := base.Plan(testPlatform, testRun)
	if err != nil {
		t.Fatal(err)
	}
	entry := "/opt/1cv8/1cv8c|ENTERPRISE|/S" + base.Server + `|/NТестер|/P/p "1|` + quiet
	wantArgs(t, plan.Client, entry+"|/TestClient|-TPort|1601|/C|CodexUITestClient;Job=job1|/Out|"+clientLog)
	manager := "|/TestManager|/C|CodexUITest;Job=job1;Host=127.0.0.1;Port=1601|/Out|" + managerLog
	wantArgs(t, plan.Manager, entry+manager)
	wantArgs(t, plan.Masked(plan.Manager), "/opt/1cv8/1cv8c|ENTERPRISE|/S***|/N***|/P***|"+quiet+manager)
	wantEqual(t, *plan.Jobs, bridge.Endpoint{URL: base.Bridge.URL, User: "Тестер", Password: base.Password, Headers: base.Bridge.Headers, Timeout: bridgeTimeout})
	wantSecrets(t, plan, base.Server, "srv.example.invalid", "web.example.invalid", "https://web.example.invalid:8443/shop/hs", "Тестер",
		base.Password, "t0ken", base64.StdEncoding.EncodeToString([]byte("Тестер:"+base.Password)))

	run := testRun.WithTemporaryUsers()
	if plan, err = base.Plan(testPlatform, run); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, plan.Client[3:5], []string{"/N" + run.ClientUser, "/P" + run.ClientPassword})
	wantEqual(t, plan.Manager[3:5], []string{"/N" + run.ManagerUser, "/P" + run.ManagerPassword})
	wantEqual(t, plan.Jobs.User, "Тестер")
	wantSecrets(t, plan, run.ClientUser, run.ClientPassword, run.ManagerUser, run.ManagerPassword, base.Password)

	base.Bridge.User = "robot"
	wantEqual(t, base.Endpoint().Password, "")
	_, err = base.Plan(testPlatform, Run{JobID: "a;Host=b", Port: 1})
	wantError(t, err, "job id")
	_, err = base.Plan(testPlatform, Run{JobID: "a"})
	wantError(t, err, "port")
}

func TestMasked(t *testing.T) {
	plan := Plan{Secrets: []string{"Some", "hunter2"}, secretFlags: []string{"--pin"}}
	for _, c := range [][2]string{
		{`/Psecret|/P|/slash|/pa/ss|/nАдмин|/N|Админ`, `/P***|/P|***|/p***|/n***|/N|***`},
		{`/Ssrv\b|/ssrv\b|/Ssrv/b|/S|srv\b|/F/srv/b|/f/srv/b|/FC:\b|/F|/srv/b`, `/S***|/s***|/S***|/S|***|/F***|/f***|/F***|/F|***`},
		{`/WShttp://h/b|/WS|http://h/b|/WSPx|/WSNy|/UCz|/AccessToken|t`, `/WS***|/WS|***|/WSP***|/WSN***|/UC***|/AccessToken|***`},
		{`/IBConnectionString|File="d";Pwd="x";|/C|Go;pwd="a;""b";Usr=me;N=1`, `/IBConnectionString|***|/C|Go;pwd=***;Usr=***;N=1`},
		{`--pin|1|--pin=2|--password=3|--key=hunter2`, `--pin|***|--pin=***|--password=***|--key=***`},
	} {
		wantArgs(t, plan.Masked(strings.Split(c[0], "|")), c[1])
	}
	const harmless = "/srv/1c/1cv8c|/opt/x|/proc/self/exe|/files/a|ENTERPRISE|/TestClient|/SomeSwitch|/FullScreen|/NoProxy|/WSA+|/ClearCache|" +
		"/Out|/Public/a.log|/Execute|/Projects/a.epf|--user-data-dir=x"
	wantArgs(t, plan.Masked(strings.Split(harmless, "|")), harmless)
}
