package onec

import (
	"strings"
	"testing"
)

func TestPlanForClientMCP(t *testing.T) {
	base := Base{File: "base", TestClient: ClientMCP, Args: []string{"/C", "Demo"}}
	plan, err := base.Plan(Platform{Executable: "1cv8c"}, Run{JobID: "j", Port: 1538, ManagerPort: 9874})
	if err != nil {
		t.Fatal(err)
	}
	client, manager := strings.Join(plan.Client, " "), strings.Join(plan.Manager, " ")
	if !strings.Contains(client, "/C Demo") || !strings.Contains(client, "/TestClient -TPort 1538 /Out") {
		t.Errorf("the client is %s", client)
	}
	if strings.Contains(manager, "Demo") || !strings.Contains(manager, "/TestManager /C runMcp;mcpPort=9874 /Out") {
		t.Errorf("the manager is %s", manager)
	}
	if plan.ManagerURL != "http://127.0.0.1:9874/mcp" || plan.Jobs != nil {
		t.Errorf("%+v", plan)
	}
}

func TestTheBackEndMustBeKnownAndThere(t *testing.T) {
	for backEnd, want := range map[string]string{"mcp": "must be bridge or clientmcp", BridgeBackEnd: `needs a "bridge"`} {
		if err := (Base{File: "base", TestClient: backEnd}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", backEnd, err)
		}
	}
}
