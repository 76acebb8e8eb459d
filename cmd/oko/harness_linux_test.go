package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/internal/model/modeltest"
	"oko/internal/report"
	"oko/perception"
)

// binary is the command as users build it.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "oko-test-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "oko")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	code := 1
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, output)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// home is a user's folder, in which the command runs.
type home struct {
	*testing.T
	dir   string
	env   []string
	model *modeltest.Endpoint
	// eyes let a scripted model find what it points at.
	eyes *perception.Reader
}

func newHome(t *testing.T, turns ...modeltest.Turn) *home {
	t.Helper()
	t.Parallel()
	h := &home{T: t, dir: t.TempDir()}
	h.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.dir, "LANG=C.UTF-8"}
	if len(turns) > 0 {
		h.script(turns...)
	}
	return h
}

const apiKey = "sk-test-0123456789"

func (h *home) script(turns ...modeltest.Turn) {
	h.model = modeltest.Start(h, turns...)
	h.env = append(h.env, "OPENAI_BASE_URL="+h.model.URL, "OPENAI_MODEL=scripted", "OPENAI_API_KEY="+apiKey)
}

// say is a native reply with the actions.
func say(actions ...string) modeltest.Turn {
	return modeltest.Say("Thought: next.\nAction: " + strings.Join(actions, "\nAction: "))
}

func (h *home) write(name, content string) {
	h.Helper()
	path := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		h.Fatal(err)
	}
}

func (h *home) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(h.dir, name))
	return string(content)
}

func (h *home) readJSON(name string, into any) {
	h.Helper()
	if err := json.Unmarshal([]byte(h.read(name)), into); err != nil {
		h.Fatalf("%s: %v", name, err)
	}
}

type process struct {
	*exec.Cmd
	h      *home
	output bytes.Buffer
}

// start runs the command with its results in ./out.
func (h *home) start(args ...string) *process {
	h.Helper()
	p := &process{Cmd: exec.CommandContext(h.Context(), binary, append(args, "--out", "out")...), h: h}
	p.Dir, p.Env, p.Stdout, p.Stderr = h.dir, h.env, &p.output, &p.output
	if err := p.Start(); err != nil {
		h.Fatal(err)
	}
	return p
}

// ends requires an exit code and words in the output, and that nothing is left running.
func (p *process) ends(code int, words ...string) report.Summary {
	h := p.h
	h.Helper()
	_ = p.Wait()
	h.write("console.txt", p.output.String())
	if got := p.ProcessState.ExitCode(); got != code {
		h.Fatalf("exit code %d, want %d:\n%s", got, code, &p.output)
	}
	h.contains(p.output.String(), words...)
	if left := h.processes(); len(left) > 0 {
		h.Errorf("still running: %q", left)
	}
	var summary report.Summary
	if h.readJSON("out/summary.json", &summary); summary.Status.ExitCode() != code {
		h.Errorf("summary.json says %s", summary.Status)
	}
	return summary
}

func (h *home) contains(text string, words ...string) {
	h.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			h.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

// processes lists the command lines of whatever lives with this home, or works in it.
func (h *home) processes() []string {
	var found []string
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environ, _ := os.ReadFile(folder + "/environ")
		cwd, _ := os.Readlink(folder + "/cwd")
		if cwd == h.dir || slices.Contains(strings.Split(string(environ), "\x00"), "HOME="+h.dir) {
			command, _ := os.ReadFile(folder + "/cmdline")
			found = append(found, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return found
}

func (h *home) eventually(what string, holds func() bool) {
	h.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatalf("never: %s", what)
		}
	}
}

// nowhere requires that the texts are in no result file, not on the console and in no request.
func (h *home) nowhere(secrets ...string) {
	h.Helper()
	texts := map[string]string{"the console": h.read("console.txt")}
	_ = fs.WalkDir(os.DirFS(h.dir), "out", func(name string, _ fs.DirEntry, _ error) error {
		texts[name] = h.read(name)
		return nil
	})
	if h.model != nil {
		for _, r := range h.model.Requests() {
			texts[fmt.Sprint("request ", r.Number)] = r.Text
		}
	}
	for place, text := range texts {
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				h.Errorf("%s holds %q", place, secret)
			}
		}
	}
}

// shared returns the path of material that is not part of the project.
func shared(t *testing.T, name string) string {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("../../../shared", name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("../shared/%s is absent", name)
	}
	return path
}

// long marks a trial that is too slow for every run of the tests.
func long(t *testing.T) {
	t.Helper()
	if os.Getenv("OKO_LONG") == "" {
		t.Skip("a long trial; OKO_LONG=1 runs it")
	}
}
