package onec

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"oko/testclient/bridge"
)

func loadWorker(t *testing.T, path string) *Worker {
	t.Helper()
	worker, err := LoadWorker(path)
	if err != nil || !IsWorkerFile(path) {
		t.Fatalf("not taken for a worker file: %v", err)
	}
	return worker
}

func workerFileWith(t *testing.T, text string) string {
	return write(t, filepath.Join(t.TempDir(), "worker.json"), text)
}

const crossWorker = `{
"backend": "xvfb", "comment": "{unknown} is fine here", "testPort": 1700, "keepJob": true,
"timeoutSeconds": 1.5, "startupTimeoutSeconds": 30, "secretFlags": ["--pin"],
"environmentPlaceholders": {"password": "PW", "empty": "EMPTY", "unused": "UNUSED"},
"environment": {"OUT": "{artifactDir}", "API_TOKEN": "abcd"}, "workingDirectory": "{artifactDir}",
"bridgeBaseUrl": "http://jobs.example.invalid/hs", "bridgeUsername": "robot", "bridgePassword": "{password}", "bridgeHeaders": {"X-Key": "k-{runId}"},
"targetBridgeBaseUrl": "http://target.example.invalid/hs", "targetBridgePassword": "", "targetBridgeTimeoutSeconds": 5,
"clientCommand": ["\"C:\\Program Files\\1cv8c.exe\"", "/F\"C:\\My base\"", "/N", "Админ", "/P\"\"", "/L", "ru", "/TestClient", "-TPort{testPort}", "/Out", "mine.log"],
"managerCommand": ["1cv8c", "/IBConnectionString", "\"Srvr=\"\"srv1\"\";Ref=\"\"b\"\";Pwd=\"\"inner\"\";\"", "/N{empty}", "/L", "en",
  "/P", "{password}", "--pin", "4321", "/DisableSplash", "/C", "Job={jobId}"]
}`

func TestWorkerPlan(t *testing.T) {
	const password = `/"{jobId}"`
	lookup := environment(map[string]string{"PW": password, "EMPTY": ""})
	for _, save := range waysToSave {
		plan, err := loadWorker(t, workerFileWith(t, save(crossWorker))).Plan(testRun, lookup)
		if err != nil {
			t.Fatal(err)
		}
		wantArgs(t, plan.Client, `C:\Program Files\1cv8c.exe|/FC:\My base|/NАдмин|/L|ru|`+quiet+"|/TestClient|-TPort1700|/Out|"+clientLog)
		wantArgs(t, plan.Manager, `1cv8c|/IBConnectionString|Srvr="srv1";Ref="b";Pwd="inner";|/L|en|/P`+password+
			"|--pin|4321|/DisableSplash|/C|Job=job1|/DisableStartupDialogs|/DisableStartupMessages")
		headers := map[string]string{"X-Key": "k-job1"}
		wantEqual(t, *plan.Jobs, bridge.Endpoint{URL: "http://jobs.example.invalid/hs", User: "robot", Password: password, Headers: headers, Timeout: 30 * time.Second})
		wantEqual(t, *plan.Target, bridge.Endpoint{URL: "http://target.example.invalid/hs", User: "robot", Headers: headers, Timeout: 5 * time.Second})
		wantEqual(t, []any{plan.Port, plan.Dir, plan.Env, plan.KeepJob, plan.Timeout, plan.ManagerStartupTimeout},
			[]any{1700, "out", []string{"API_TOKEN=abcd", "OUT=out"}, true, 1500 * time.Millisecond, 30 * time.Second})
		wantSecrets(t, plan, `C:\My base`, "Админ", "srv1", "inner", password, "4321", "abcd", "k-job1", "robot", "target.example.invalid")
	}

	worker := loadWorker(t, workerFileWith(t, crossWorker))
	run := testRun.WithTemporaryUsers()
	plan, err := worker.Plan(run, lookup)
	if err != nil || slices.Contains(plan.Client, "/NАдмин") || !slices.Contains(plan.Client, "/N"+run.ClientUser) ||
		!slices.Contains(plan.Manager, "/P"+run.ManagerPassword) {
		t.Errorf("temporary users did not replace the logins: %q, %q, %v", plan.Client, plan.Manager, err)
	}
	_, err = worker.Plan(testRun, environment(nil))
	wantError(t, err, "worker.json", "not set: EMPTY, PW")
	_, err = worker.PlanFor(Base{File: "/b"}, testPlatform, testRun, lookup)
	wantError(t, err, "names its own base")
}

func TestStartupSwitchesCanBeLeftOut(t *testing.T) {
	plan, err := loadWorker(t, workerFileWith(t, `{"suppressStartupUi": false, "bridgeBaseUrl": "http://127.0.0.1:1/hs",
"clientCommand": ["c", "/P", "/TestClient"], "managerCommand": ["m", "{jobId}"]}`)).Plan(testRun, environment(nil))
	if err != nil {
		t.Fatal(err)
	}
	wantArgs(t, plan.Client, "c|/TestClient")
	wantEqual(t, plan.Secrets, []string{"127.0.0.1:1", "http://127.0.0.1:1/hs"})
}

func TestWorkerFaultsComeAllAtOnce(t *testing.T) {
	path := workerFileWith(t, `{
"managerCommand": ["m", "", "{testport}", "Scenario={scenarioBase64}"],
"resultTransport": "inlineLog",
"testPort": 70000,
"timeoutSeconds": -1,
"keepJob": "yes",
"environmentPlaceholders": {"jobId": "J"}}`)
	_, err := LoadWorker(path)
	wantError(t, err, `"clientCommand" is required`, `:2: an item of "managerCommand" is empty`, `did you mean "testPort"?`, "not told its job",
		":2: {scenarioBase64} cannot", `:3: Oko takes results only`, `:4: "testPort"`, `:5: "timeoutSeconds"`, `:6: "keepJob"`, ":7: {jobId} is built in")
	if !IsWorkerFile(path) || IsWorkerFile(workerFileWith(t, `{"steps": []}`)) || IsWorkerFile(path+".absent") {
		t.Error("IsWorkerFile is wrong")
	}
	for text, message := range map[string]string{"": "JSON object", "[]": "JSON object", "{}": `"bridgeBaseUrl" is required`, "{": "worker.json"} {
		_, err := LoadWorker(workerFileWith(t, text))
		wantError(t, err, message)
	}
}

func publicWorker(t *testing.T, name string) *Worker {
	path := filepath.Join("../../../shared/corpus/bridge", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the bridge's public worker files are absent")
	}
	return loadWorker(t, path)
}

func TestPublicWorkerFilesPlanWhatTheBaseDoes(t *testing.T) {
	// A stale variable must not beat the base that was named.
	lookup := environment(map[string]string{"CODEX_1C_CONNECTION_STRING": "stale", "CODEX_1C_MANAGER_SERVER_CONNECTION": `stale\b`})
	for _, name := range []string{"ui-worker.example.json", "ui-worker.cross-db.credentials.example.json"} {
		worker := publicWorker(t, name)
		_, err := worker.Plan(testRun, environment(nil))
		wantError(t, err, "CODEX_1C_EXECUTABLE", "_PASSWORD", "BRIDGE_URL")
		wantEqual(t, worker.NeedsPlatform(lookup), true)
		for _, password := range []string{"", "/two words"} {
			base := Base{Server: `srv\shop`, User: "Тестер", Password: password, Bridge: &Bridge{URL: "http://web.example.invalid/hs"}}
			got, err := worker.PlanFor(base, testPlatform, testRun, lookup)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := base.Plan(testPlatform, testRun)
			wantEqual(t, got.Manager, want.Manager)
			wantEqual(t, got.Target, want.Target)
			wantEqual(t, got.Secrets, want.Secrets)
		}
	}
}

func TestCrossDatabaseTemplate(t *testing.T) {
	worker := publicWorker(t, "ui-worker.cross-db.credentials.example.json")
	variables := map[string]string{
		"CODEX_1C_EXECUTABLE": "1cv8c", "CODEX_1C_CLIENT_SERVER_CONNECTION": `a\client`, "CODEX_1C_MANAGER_SERVER_CONNECTION": `b\manager`,
		"CODEX_1C_MANAGER_BRIDGE_URL": "http://b.example.invalid", "CODEX_1C_MANAGER_BRIDGE_USERNAME": "robot", "CODEX_1C_MANAGER_BRIDGE_PASSWORD": "",
	}
	_, err := worker.Plan(testRun.WithTemporaryUsers(), environment(variables))
	wantError(t, err, "targetBridgeBaseUrl")
	_, err = worker.PlanFor(Base{File: "/b"}, testPlatform, testRun, environment(variables))
	wantError(t, err, "for a server base")

	for _, name := range []string{"CLIENT_USERNAME", "CLIENT_PASSWORD", "MANAGER_USERNAME", "MANAGER_PASSWORD"} {
		variables["CODEX_1C_"+name] = name
	}
	plan, err := worker.Plan(testRun, environment(variables))
	if err != nil {
		t.Fatal(err)
	}
	wantArgs(t, plan.Client[2:5], `/Sa\client|/NCLIENT_USERNAME|/PCLIENT_PASSWORD`)
	wantArgs(t, plan.Manager[2:5], `/Sb\manager|/NMANAGER_USERNAME|/PMANAGER_PASSWORD`)
}
