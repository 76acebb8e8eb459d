package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oko/internal/practice"
)

// shelf is the least configuration that has a list, a form and a tabular section.
const shelf = `
name: Полка
sections: [{title: Учет, items: [Документ.Опись]}]
documents:
  - name: Опись
    title: Описи
    itemTitle: Опись
    fields: [{name: Автор, required: true}]
    tables: [{name: Вещи, columns: [{name: Название}]}]
faults:
  dead-button: {at: Документ.Опись.Вещи}
  error-on-post: {at: Документ.Опись}
  crash: {at: Документ.Опись}
`

// serve starts a practice base that the command reaches as `--base trade`. An empty configuration is the built-in one.
func (h *home) serve(configuration string, withBridge bool, faults ...string) *practice.Server {
	h.Helper()
	options := practice.Options{Faults: faults}
	if configuration != "" {
		h.write("base.yaml", configuration)
		options.ConfigFile = filepath.Join(h.dir, "base.yaml")
	}
	server, err := practice.Serve(options)
	if err != nil {
		h.Fatal(err)
	}
	h.Cleanup(func() { _ = server.Close() })
	user, password := server.Credentials()
	settings := fmt.Sprintf("bases:\n  trade:\n    server: %q\n    user: %s\n    password: %q\n    platform: %s\n", server.Connection(), user, password, binary)
	if withBridge {
		settings += "    bridge: {url: " + server.BridgeURL() + "}\n"
	}
	h.write("oko.yaml", settings)
	return server
}

// found requires findings of just these kinds, each confirmed. It moves the walk to ./walk and returns their scenarios.
func (h *home) found(kinds ...string) []string {
	h.Helper()
	var findings []struct{ Kind, Severity, Message, Image string }
	h.readJSON("out/findings.json", &findings)
	var got []string
	for _, f := range findings {
		if got = append(got, f.Kind); h.read("out/"+f.Image) == "" || !strings.Contains(f.Message, "Confirmed by a replay") {
			h.Errorf("no picture or no replay: %+v", f)
		}
	}
	if slices.Sort(got); !slices.Equal(got, kinds) {
		h.Fatalf("want %q, found %+v", kinds, findings)
	}
	if err := os.Rename(filepath.Join(h.dir, "out"), filepath.Join(h.dir, "walk")); err != nil {
		h.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(h.dir, "walk/findings/*.yaml"))
	return files
}

func TestExploreFindsADeadButton(t *testing.T) {
	h := newHome(t)
	server := h.serve(shelf, true, "dead-button")
	before := server.Snapshot().Digest
	h.start("explore", "--base", "trade", "--exclude", "Еще").ends(1, "«Добавить» does nothing", "reached: 1 of 1")
	h.contains(h.read("out/report.html"), "screens/003-small.png", "is on the exclude list", "may change data")
	scenario := h.found("dead-command")[0]
	if server.Snapshot().Digest != before {
		t.Error("the walk changed the data")
	}
	h.serve(shelf, true)
	h.start("run", scenario, "--base", "trade").ends(0)
}

func TestExploreRefusesBadOptions(t *testing.T) {
	h := newHome(t)
	for want, args := range map[string][]string{
		"no model":                    {"--goal", "Склады"},
		"cannot use the earlier walk": {"--resume"},
		"--exclude is empty":          {"--exclude", " "},
		"below zero":                  {"--max-steps", "-1"},
	} {
		p := h.start(append([]string{"explore", "--practice"}, args...)...)
		if _ = p.Wait(); p.ProcessState.ExitCode() != 2 || !strings.Contains(p.output.String(), want) {
			t.Errorf("%q: exit code %d: %s", args, p.ProcessState.ExitCode(), &p.output)
		}
	}
}

func TestExploreResumesAndComparesWithNoBridge(t *testing.T) {
	long(t)
	h := newHome(t)
	h.serve(shelf, false)
	h.start("explore", "--base", "trade", "--max-steps", "2").ends(0, "The walk is not finished", "Screens: 3;")
	h.start("explore", "--base", "trade", "--resume").ends(0, "Nothing was found")
	if output := h.read("console.txt"); strings.Contains(output, "not finished") || strings.Contains(output, "screen 2:") {
		t.Errorf("the walk did not go on from where it was:\n%s", output)
	}
	h.serve(strings.Replace(shelf, "Автор", "Составитель", 1), false, "crash")
	h.start("explore", "--base", "trade").ends(1, "New finding: The application crashed", "Screen gone: Опись (создание)")
	h.found("crash")
}

func TestExploreTowardAGoal(t *testing.T) {
	long(t)
	h := newHome(t)
	press := func(x, y int) string { return fmt.Sprintf("click(%d, %d)", x, y) }
	h.script(say(press(62, 84)), say(press(195, 132)), say(press(192, 122)), say(press(367, 122)), say(`FAIL("the total is wrong")`))
	server := h.serve(shelf, true)
	before := server.Snapshot().Digest
	summary := h.start("explore", "--base", "trade", "--goal", "Описи", "--allow-writes", "--max-steps", "12").ends(0, "The model's opinion", "Опись (создание)")
	h.contains(h.model.Requests()[0].Text, "The area of interest: Описи")
	h.contains(h.model.Requests()[4].Last, "may write")
	if summary.ModelCalls != 5 || server.Snapshot().Digest != before {
		t.Errorf("%+v", summary)
	}
}

func TestExploreTheSoundBase(t *testing.T) {
	long(t)
	h := newHome(t)
	server := h.serve("", true)
	before := server.Snapshot().Digest
	summary := h.start("explore", "--base", "trade").ends(0, "reached: 4 of 4")
	t.Logf("%d steps in %d ms", summary.Steps, summary.DurationMs)
	if h.found(); server.Snapshot().Digest != before {
		t.Error("the walk changed the data")
	}
	h.start("run", "walk/smoke", "--base", "trade").ends(0)
}

func TestExploreFaults(t *testing.T) {
	long(t)
	for name, c := range map[string]struct{ faults, flags, kinds []string }{
		"reading": {[]string{"error-on-open", "dead-button", "clipped", "overlap"}, nil, []string{"clipped", "dead-command", "error-dialog", "overlap"}},
		"posting": {[]string{"error-on-post"}, []string{"--allow-writes"}, []string{"error-dialog"}},
		"crash":   {[]string{"crash"}, nil, []string{"crash"}},
		"hang":    {[]string{"hang"}, nil, []string{"hang"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.serve("", true, c.faults...)
			h.start(append([]string{"explore", "--base", "trade"}, c.flags...)...).ends(1, "reached: 4 of 4")
			for _, scenario := range h.found(c.kinds...) {
				h.serve("", true, c.faults...)
				h.start("run", scenario, "--base", "trade").ends(1)
				h.serve("", true)
				h.start("run", scenario, "--base", "trade").ends(0)
			}
		})
	}
}
