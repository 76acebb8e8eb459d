package main

import (
	"cmp"
	"strings"
	"syscall"
	"testing"

	mt "oko/internal/model/modeltest"
)

func suiteOf(stage string, items int) func(*home) []string {
	return func(h *home) []string {
		h.write("a.yaml", stage)
		h.write("s.yaml", "scenarios: ["+strings.Repeat("{before: a.yaml, ui: b.yaml}, ", items)+"]")
		h.write("b.yaml", lookAtSections)
		return []string{"validate", "s.yaml"}
	}
}

// costliest are the inputs that need more than memoryCap, with their own caps. docs/faults.md names them.
var costliest = map[string]int{"an answer of tiny values": 4096, "a wide image": 4096, "stages of tiny values": 2048}

// TestTheWorstInputs tries what keeps every stated limit and is as costly as can be, and files that have no end.
func TestTheWorstInputs(t *testing.T) {
	long(t)
	t.Parallel()
	scenario := func(head, unit, tail string) func(*home) []string {
		return func(h *home) []string {
			h.write("s.yaml", filled(mib, head, unit, tail))
			return []string{"validate", "s.yaml"}
		}
	}
	given := func(args ...string) func(*home) []string {
		return func(h *home) []string {
			h.must(syscall.Mkfifo(h.path("pipe"), 0o600))
			h.write("i.png", blankPNG(200, 200))
			h.script(say("DONE()"))
			return args
		}
	}
	picture := func(command string, width, height int) func(*home) []string {
		return func(h *home) []string {
			h.write("i.png", blankPNG(width, height))
			return []string{command, "i.png", "--out", "result"}
		}
	}
	for name, c := range map[string]struct {
		command func(*home) []string
		code    int
	}{
		"only brackets":          {scenario("", "[", ""), 2},
		"only wrong steps":       {scenario("oko: 1\nsteps: [", "{a: 1},", "]"), 2},
		"only one key":           {scenario("", "a: 1\n", ""), 2},
		"tiny values":            {scenario("steps: [{request: {command: Health, a: [", "1,", "]}}]"), 0},
		"stages of tiny values":  {suiteOf(filled(mib, "steps: [{request: {command: Health, a: [", "1,", "]}}]"), 15), 2},
		"stages full of aliases": {suiteOf(aliasesOf(100_000), 5000), 2},
		"a list of empty folders": {func(h *home) []string {
			return onABase(".1C/1cestart/ibases.v8i", func(size int) string { return filled(size, "", "[]\n", "") })(h, 8*mib)
		}, 2},
		"a list of namesakes": {func(h *home) []string {
			return onABase(".1C/1cestart/ibases.v8i", func(size int) string { return filled(size, "", "[trade]\nConnect=File=a\n", "") })(h, 8*mib)
		}, 2},
		"databases of tiny values": {func(h *home) []string {
			return onABase("test-databases.json", func(size int) string { return filled(size, `{"databases": [], "a": [`, "1,", "1]}") })(h, 8*mib)
		}, 2},
		"an answer of tiny values": {func(h *home) []string {
			bridge := mt.Start(h, mt.Raw(200, filled(32*mib, `{"ok": true, "rows": [`, "1,", "1]}")))
			h.write("oko.yaml", "bases: {trade: {file: /b, user: tester, bridge: {url: "+bridge.URL+"}}}")
			h.write("s.yaml", "steps: [{request: {command: Query, text: a}, assert: [{path: rows.0, expected: 1}]}]")
			return []string{"run", "s.yaml", "--base", "trade"}
		}, 0},
		"an application that prints without end": {func(h *home) []string {
			h.write("s.yaml", "oko: 1\nsteps: [{action: assertText, text: Окно}]")
			return []string{"run", "s.yaml", "--app", "sh -c 'yes & " + dialog + "'"}
		}, 0},
		"an endless scenario":      {given("validate", "/dev/zero"), 2},
		"endless settings":         {given("bridge", "Health", "--practice", "--config", "/dev/zero"), 2},
		"a pipe for a scenario":    {given("validate", "pipe"), 2},
		"a pipe for a worker file": {given("bridge", "Health", "--worker-config", "pipe"), 2},
		"a pipe for rules":         {given("review", "i.png", "--rules", "pipe"), 2},
		"a pipe for an image":      {given("look", "pipe"), 2},
		"a wide image":             {picture("look", 40_000_000, 1), 0},
		"a tall image":             {picture("look", 1, 40_000_000), 0},
		"a review of a wide image": {picture("review", 400_000, 100), 1},
		"a review of a full image": {picture("review", 8000, 5000), 1},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			if code, output := h.capped(cmp.Or(costliest[name], memoryCap), c.command(h)); code != c.code {
				t.Errorf("exit code %d, want %d:\n%.1000s", code, c.code, output)
			}
		})
	}
}
