package jobs

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/config"
	"oko/internal/model"
	"oko/internal/onec"
	"oko/internal/secret"
	"oko/internal/target"
)

// rig is a queue on a base that has only a bridge, so that its server scenarios need no desktop. The bridge
// answers a Query with its text. One whose text begins with "hold" waits for release.
type rig struct {
	*testing.T
	*Queue
	options     Options
	anna, boris *Caller
	held        chan string
	release     chan struct{}
}

func newRig(t *testing.T, adjust func(*rig)) *rig {
	t.Parallel()
	r := &rig{T: t, held: make(chan string, 100), release: make(chan struct{})}
	bridge := httptest.NewServer(http.HandlerFunc(r.answer))
	t.Cleanup(bridge.Close)
	dir := t.TempDir()
	targets := []Target{{Name: "trade"}}
	r.anna = &Caller{Name: "anna", Targets: targets, Folder: filepath.Join(dir, "anna"), Secrets: []string{"HERS"}}
	r.boris = &Caller{Name: "boris", Targets: targets, Folder: filepath.Join(dir, "boris")}
	settings, err := config.Load("")
	if err != nil {
		t.Fatal(err)
	}
	settings.Runs, settings.Server.Limits.Desktops = filepath.Join(dir, "runs"), 1
	lookup := func(name string) (string, bool) { return "value-of-" + name, true }
	r.options = Options{
		Config: settings, Callers: []*Caller{r.anna, r.boris}, Warn: func(err error) { t.Error(err) },
		NewVault: func() *secret.Vault { return secret.NewVault(lookup) },
		Models:   func(*secret.Vault) ([]model.Provider, error) { return nil, config.ErrNoModel },
		Target: func(_ config.Target, vault *secret.Vault) (target.Target, func(), error) {
			self, _ := os.Executable()
			base := &onec.Base{Server: `host\trade`, Platform: self, Bridge: &onec.Bridge{URL: bridge.URL}}
			chosen, err := target.OneC{Name: "trade", Base: base, Host: onec.ThisHost(os.LookupEnv)}.New(vault)
			return chosen, func() {}, err
		},
	}
	if adjust != nil {
		adjust(r)
	}
	r.Queue = r.open()
	return r
}

func (r *rig) open() *Queue {
	q, err := New(r.options)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(q.Close)
	return q
}

func (r *rig) answer(w http.ResponseWriter, request *http.Request) {
	var query struct{ Text string }
	_ = json.NewDecoder(request.Body).Decode(&query)
	if strings.HasPrefix(query.Text, "hold") {
		r.held <- query.Text
		select {
		case <-r.release:
		case <-request.Context().Done():
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"ok": true, "text": query.Text})
}

// query is a scenario that passes unless its text is "wrong".
func query(text string) string {
	return fmt.Sprintf(`{oko: 1, steps: [{request: {command: Query, text: %q}, assert: [{path: text, operator: ne, expected: wrong}]}]}`, text)
}

func runOf(texts ...string) Request {
	r := Request{Kind: Run}
	for _, text := range texts {
		r.Cases = append(r.Cases, Case{ID: text, Scenario: query(text)})
	}
	return r
}

func (r *rig) submit(c *Caller, request Request) string {
	r.Helper()
	j, err := r.Submit(c, request)
	if err != nil {
		r.Fatal(err)
	}
	return j.ID
}

func (r *rig) await(c *Caller, id string) (last Job) {
	r.Helper()
	if err := r.Follow(r.Context(), c, id, 0, func(j Job, _ []Event) bool { last = j; return true }); err != nil {
		r.Fatal(err)
	}
	return last
}

// is requires a job's state, its two flags and its cases, as one line.
func (r *rig) is(j Job, want string) {
	r.Helper()
	got := fmt.Sprintf("%s completed=%t passed=%t", j.State, j.Completed, j.Passed)
	for _, c := range j.Cases {
		got += fmt.Sprintf(" %s:%s", c.ID, c.Status)
	}
	if got != want {
		r.Errorf("got %q, want %q", got, want)
	}
}

func (r *rig) write(path, content string) {
	r.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}
