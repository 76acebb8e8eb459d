package conformance

import (
	"context"
	"errors"
	"image"
	"os"
	"strings"
	"testing"

	"oko/desktop"
	"oko/internal/journal"
	"oko/internal/onec"
	"oko/internal/practice"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient"
	"oko/testclient/bridge"
)

// The test binary is also the platform, as the oko binary is.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "ENTERPRISE" {
		os.Exit(practice.Main(context.Background(), os.Args[1:], os.Stderr))
	}
	os.Exit(m.Run())
}

// client is the practice base behind one back end.
type client struct {
	*testing.T
	*target.Session
	backEnd string
}

// onBoth runs a test on each back end, and requires that it wrote nothing. The receipt loses its «Контрагент».
func onBoth(t *testing.T, test func(client)) {
	for _, backEnd := range []string{onec.BridgeBackEnd, onec.ClientMCP} {
		t.Run(backEnd, func(t *testing.T) {
			server, err := practice.Serve(practice.Options{Faults: []string{"lost-reference"}})
			must(t, err)
			t.Cleanup(func() { _ = server.Close() })
			data := server.Snapshot().Digest
			test(client{t, start(t, server, backEnd), backEnd})
			if server.Snapshot().Digest != data {
				t.Error("the data have changed")
			}
		})
	}
}

func start(t *testing.T, server *practice.Server, backEnd string) *target.Session {
	self, err := os.Executable()
	must(t, err)
	base := onec.Base{Server: server.Connection(), Platform: self, TestClient: backEnd}
	base.User, base.Password = server.Credentials()
	if backEnd == onec.BridgeBackEnd {
		// The other does without a web server.
		base.Bridge = &onec.Bridge{URL: server.BridgeURL()}
	}
	vault := secret.NewVault(os.LookupEnv)
	described, err := target.OneC{Name: "base", Base: &base, Host: onec.ThisHost(os.LookupEnv)}.New(vault)
	must(t, err)
	folder, err := report.Claim(t.TempDir())
	must(t, err)
	reader, id := perception.NewReader(perception.ReaderOptions{}), bridge.NewJobID()
	record := journal.Start(journal.Options{RunID: id, Vault: vault, NameFrame: folder.NameFrame})
	session, err := target.Start(t.Context(), described, target.Options{
		RunID: id, Desktop: desktop.Options{Size: image.Pt(1280, 800)}, Connect: bridge.Startup{SettleSeconds: new(0.0)},
		Folder: folder, Journal: record, Vault: vault, Reader: reader,
	})
	t.Cleanup(func() {
		must(t, errors.Join(session.Close(t.Context()), reader.Close()))
		record.Finish(journal.Cleanup, "")
	})
	must(t, err)
	return session
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run takes steps in YAML's flow style, each without its braces and its first key.
func (c client) run(lines ...string) ([]testclient.Result, error) {
	c.Helper()
	file, err := scenarios.Parse("case.yaml", []byte("oko: 1\nsteps:\n  - {action: "+strings.Join(lines, "}\n  - {action: ")+"}\n"))
	must(c.T, err)
	return c.Forms.Run(c.Context(), file.UI.Steps)
}

func (c client) passes(lines ...string) []testclient.Result {
	c.Helper()
	results, err := c.run(lines...)
	if n := len(results); err != nil || n != len(lines) || !results[n-1].Passed {
		c.Fatalf("%q: %v, after %d results, the last of them %q", lines, err, n, errorOf(results))
	}
	return results
}

// fails requires that the first step fails for want of something, and that the rest do not run.
func (c client) fails(lacks testclient.Lack, words string, lines ...string) {
	c.Helper()
	results, err := c.run(lines...)
	if err != nil || len(results) != 1 || results[0].Passed || results[0].Lacks != lacks || !strings.Contains(results[0].Error, words) {
		c.Fatalf("%q: %v, %d results, %q; want a failure with %q that lacks %q", lines, err, len(results), errorOf(results), words, lacks)
	}
}

func errorOf(results []testclient.Result) string {
	if len(results) == 0 {
		return ""
	}
	last := results[len(results)-1]
	return string(last.Lacks) + ": " + last.Error
}
