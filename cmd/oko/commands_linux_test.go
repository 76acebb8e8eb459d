package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+":"+os.Getenv("PATH"))
			env.Setenv("OKO", binary)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// oko CODE ARG… requires an exit code.
			"oko": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec(binary, args[1:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("%s, want %s", got, args[0])
				}
			},
		},
	})
}

func runInProcess(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = newCLI(strings.NewReader(stdin), &out, &errs, func(string) (string, bool) { return "", false }).run(t.Context(), args)
	return code, out.String(), errs.String()
}

func TestParseTheReplyCorpus(t *testing.T) {
	corpus, err := os.ReadFile(shared(t, "corpus/replies/replies.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(corpus)) {
		var c struct {
			ID, Family, Reply string
			Screen, Sent      [2]int
			Want              []map[string]any
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		size := func(s [2]int) string { return strconv.Itoa(s[0]) + "x" + strconv.Itoa(s[1]) }
		code, stdout, stderr := runInProcess(t, c.Reply, "parse", "--family", c.Family, "--screen", size(c.Screen), "--sent", size(c.Sent))
		var got []map[string]any
		_ = json.Unmarshal([]byte(stdout), &got)
		if diff := cmp.Diff(c.Want, got, cmpopts.EquateApprox(0, 1)); diff != "" || (code == 1) != (c.Want == nil) {
			t.Errorf("%s: exit %d, %s\n%s", c.ID, code, stderr, diff)
		}
	}
}

func TestValidateTheBridgesFiles(t *testing.T) {
	files, _ := filepath.Glob(shared(t, "corpus/bridge") + "/*.json")
	for _, file := range files {
		code, _, stderr := runInProcess(t, "", "validate", file)
		if broken := filepath.Base(file) == "hybrid-reference.ui.json"; (code == 2) != broken || strings.Contains(stderr, "targetForm") != broken {
			t.Errorf("%s: exit %d, %s", file, code, stderr)
		}
	}
	if len(files) == 0 {
		t.Error("no files")
	}
}

// The other tests run a built binary. This one has the whole path under the race detector, twice at once.
func TestTwoRunsInOneProcess(t *testing.T) {
	t.Parallel()
	for i := range 2 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			h := newHome(t)
			h.base(true)
			_, password, _ := strings.Cut(h.env[len(h.env)-1], "=")
			h.write("oko.yaml", strings.Replace(h.read("oko.yaml"), "${env:BASE_PASSWORD}", strconv.Quote(password), 1)+"screen: 1024x768\n")
			h.write("s.yaml", lookAtSections+"  - {action: pressKey, key: tab, via: testclient}\n")
			in := func(name string) string { return filepath.Join(h.dir, name) }
			if code, stdout, stderr := runInProcess(t, "", "run", in("s.yaml"), "--base", "trade", "--config", in("oko.yaml"), "--out", in("out")); code != 0 {
				t.Errorf("exit %d\n%s%s", code, stderr, stdout)
			}
		})
	}
}
