package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	mt "oko/internal/model/modeltest"
)

const (
	kib, mib = 1 << 10, 1 << 20
	// memoryCap is in MiB, for each process of a command.
	memoryCap = 1024
	timeCap   = 2 * time.Minute
)

// statedLimit is a bound that the manual states.
type statedLimit struct {
	name string
	most int
	// command makes an input of a size, and returns the arguments that use it. The file "stdin" is their standard input.
	command func(h *home, size int) []string
	// works and refused are the exit codes just inside the bound and just beyond it. A refusal has the words.
	works, refused int
	words          string
	// slow limits are tried only as long trials, and memory replaces memoryCap.
	slow   bool
	memory int
}

func validating(name string, text func(size int) string) func(*home, int) []string {
	return func(h *home, size int) []string {
		h.write(name, text(size))
		return []string{"validate", name}
	}
}

func parsing(reply func(size int) string) func(*home, int) []string {
	return func(h *home, size int) []string {
		h.write("stdin", reply(size))
		return []string{"parse"}
	}
}

// filled repeats a unit after a head as often as fits, and makes up the size with blanks.
func filled(size int, head, unit, tail string) string {
	room := size - len(head) - len(tail)
	return head + strings.Repeat(unit, room/len(unit)) + strings.Repeat(" ", room%len(unit)) + tail
}

func manySteps(size int) string {
	return filled(size, "oko: 1\nsteps:\n", "- {action: assertText, text: a}\n", "")
}

func healthWith(fields string) string {
	return "steps: [{request: {command: Health, " + fields + "}}]\n"
}

// aliasesOf has a list of ones, and as many aliases of it as expand to a number of values.
func aliasesOf(values int) string {
	return healthWith("a: &a [" + strings.Repeat("1,", 998) + "1], b: &b 1, c: [" + strings.Repeat("*a,", values/1000) + strings.Repeat("*b,", values%1000) + "1]")
}

func blankPNG(width, height int) string {
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height)))
	return encoded.String()
}

// onABase asks a base for its health. Those that a list gives have no bridge, which is known once they are found.
func onABase(name string, text func(size int) string) func(*home, int) []string {
	return func(h *home, size int) []string {
		h.write(name, text(size))
		h.write("oko.yaml", "{}")
		return []string{"bridge", "Health", "--base", "trade"}
	}
}

func serverChecks(flag string) func(*home, int) []string {
	return func(h *home, n int) []string {
		for i := range 64 {
			h.write(fmt.Sprintf("tests/%d.yaml", i), "steps: [{request: {command: Health}, assert: [{path: ok, expected: true}]}]")
		}
		return []string{"run", "tests", "--practice", flag, fmt.Sprint(n)}
	}
}

func planned(requirement func(size int) string) func(*home, int) []string {
	return func(h *home, size int) []string {
		h.write("requirement.md", requirement(size))
		// The requirement was accepted if the model is asked.
		h.script(mt.Raw(http.StatusUnauthorized, "asked"))
		return []string{"plan", "requirement.md", "--practice"}
	}
}

var statedLimits = []statedLimit{
	{name: "scenario size", most: mib, command: validating("s.yaml", manySteps), refused: 2, words: "limit"},
	{name: "stage files", most: 16 * mib, slow: true, refused: 2, words: "stage files together", command: func(h *home, size int) []string {
		h.write("full.yaml", manySteps(mib))
		h.write("half.yaml", manySteps(mib/2))
		h.write("rest.yaml", manySteps(size-15*mib-mib/2))
		h.write("s.yaml", "scenarios: ["+strings.Repeat("{ui: full.yaml}, ", 15)+"{ui: half.yaml}, {ui: rest.yaml}]")
		return []string{"validate", "s.yaml"}
	}},
	{name: "values of stage files", most: 2_000_000, slow: true, refused: 2, words: "2000000 values", command: func(h *home, values int) []string {
		// The UI stage has 6 values, and aliasesOf adds 1,008 of its own.
		const full = 100_000
		h.write("ui.yaml", "{oko: 1, steps: [{action: assertText, text: a}]}")
		h.write("full.yaml", aliasesOf(full-6-1008))
		h.write("rest.yaml", aliasesOf(values-19*full-6-1008))
		h.write("s.yaml", "scenarios: ["+strings.Repeat("{before: full.yaml, ui: ui.yaml}, ", 19)+"{before: rest.yaml, ui: ui.yaml}]")
		return []string{"validate", "s.yaml"}
	}},
	{name: "nesting", most: 64, refused: 2, words: "64 levels", command: validating("s.yaml", func(levels int) string {
		return healthWith("a: " + strings.Repeat("[", levels-4) + strings.Repeat("]", levels-4))
	})},
	{name: "values of aliases", most: 100_000, command: validating("s.yaml", aliasesOf), refused: 2, words: "aliases expand"},
	{name: "bytes of aliases", most: 4 * mib, refused: 2, words: "aliases expand", command: validating("s.yaml", func(size int) string {
		return healthWith("a: &a " + strings.Repeat("x", 64*kib) + ", b: &b x, c: [" + strings.Repeat("*a,", 64) + strings.Repeat("*b,", size-4*mib) + "1]")
	})},
	{name: "icon", most: 256, refused: 2, words: "256", command: validating("s.yaml", func(side int) string {
		return "oko: 1\nsteps: [{action: click, button: {picture: " + base64.StdEncoding.EncodeToString([]byte(blankPNG(side, 256))) + "}}]"
	})},
	{name: "oko.yaml", most: mib, refused: 2, words: "limit", command: validating("oko.yaml", func(size int) string { return filled(size, "tesseract:\n", "- a\n", "") })},
	{name: "practice configuration", most: mib, slow: true, refused: 2, words: "1 MiB", command: func(h *home, size int) []string {
		h.write("p.yaml", filled(size, "name: Б\nsections: [{title: Р, items: [Справочник.К]}]\ncatalogs:\n- name: К\n  data:\n", "  - {Наименование: а}\n", ""))
		return []string{"bridge", "Health", "--practice=p.yaml"}
	}},
	{name: "ibases.v8i", most: 8 * mib, slow: true, works: 2, refused: 2, words: "limit", command: onABase(".1C/1cestart/ibases.v8i", func(size int) string {
		return filled(size, "[trade]\nConnect=File=/b\n", "[a]\nConnect=File=/a\n", "")
	})},
	{name: "test-databases.json", most: 8 * mib, slow: true, works: 2, refused: 2, words: "limit", command: onABase("test-databases.json", func(size int) string {
		return filled(size, `{"databases": [`, `{"Srvr": "s", "Ref": "a"},`, `{"Srvr": "s", "Ref": "trade"}]}`)
	})},
	{name: "reply size", most: 256 * kib, refused: 1, words: "too_large", command: parsing(func(size int) string { return filled(size, "", "а ", "\nAction: WAIT()") })},
	{name: "steps of a reply", most: 20, refused: 1, words: "too_large", command: parsing(func(n int) string { return strings.Repeat("Action: WAIT()\n", n) })},
	{name: "keys of a chord", most: 5, refused: 1, words: "is not a key", command: parsing(func(n int) string {
		return "Action: KEY_PRESS(" + strings.Join([]string{"a", "ctrl", "alt", "shift", "meta", "b"}[:n], "+") + ")"
	})},
	{name: "model's response", most: 4 * mib, slow: true, refused: 3, words: "4 MiB", command: func(h *home, size int) []string {
		h.script(mt.Raw(http.StatusOK, filled(size, `{"choices": [{"message": {"content": "Action: DONE()"}}], "more": [`, "{},", "{}]}")))
		return []string{"do", "задача", "--practice", "--expect", "Закупки"}
	}},
	{name: "bridge's answer", most: 32 * mib, slow: true, refused: 3, words: "32 MiB", command: func(h *home, size int) []string {
		bridge := mt.Start(h, mt.Raw(http.StatusOK, filled(size, `{"ok": true, "rows": [`, `{"Наименование": "Склад"},`, "{}]}")))
		h.write("oko.yaml", fmt.Sprintf("bases: {trade: {file: /b, user: tester, bridge: {url: %q}}}", bridge.URL))
		h.write("s.yaml", "steps: [{request: {command: Query, text: a}, assert: [{path: rows.0.Наименование, expected: Склад}]}]")
		return []string{"run", "s.yaml", "--base", "trade"}
	}},
	{name: "image", most: 5000, slow: true, refused: 2, words: "40 million pixels", command: func(h *home, height int) []string {
		h.write("i.png", blankPNG(8000, height))
		return []string{"look", "i.png", "--out", "drawn.png"}
	}},
	{name: "largest screen", most: 8192, slow: true, memory: 4096, refused: 2, words: "8192", command: func(h *home, side int) []string {
		h.write("s.yaml", lookAtSections)
		return []string{"run", "s.yaml", "--practice", "--screen", fmt.Sprintf("%dx8192", side)}
	}},
	{name: "smallest screen", most: -100, slow: true, refused: 2, words: "100", command: func(h *home, side int) []string {
		h.write("s.yaml", "oko: 1\nsteps: [{action: assertText, text: Ошибка, exists: false}]")
		return []string{"run", "s.yaml", "--app", dialog, "--screen", fmt.Sprintf("%dx100", -side)}
	}},
	{name: "workers", most: 64, slow: true, command: serverChecks("--workers"), refused: 2, words: "64"},
	{name: "retries", most: 10, slow: true, command: serverChecks("--retries"), refused: 2, words: "10"},
	{name: "requirement size", most: 64 * kib, slow: true, works: 3, refused: 2, words: "65536", command: planned(func(size int) string { return filled(size, "", "Накладная проводится. ", "") })},
	{name: "cases of a requirement", most: 30, slow: true, works: 3, refused: 2, words: "30 cases", command: planned(func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("## Case %d\n1. Открой список\n", i+1)
		}
		return text
	})},
}

func TestStatedLimits(t *testing.T) {
	t.Parallel()
	for _, l := range statedLimits {
		t.Run(l.name, func(t *testing.T) {
			if l.slow {
				long(t)
			}
			h := newHome(t)
			memory := cmp.Or(l.memory, memoryCap)
			if code, output := h.capped(memory, l.command(h, l.most)); code != l.works || code != 0 && strings.Contains(output, l.words) {
				t.Errorf("at the limit: exit code %d, want %d:\n%.2000s", code, l.works, output)
			}
			if code, output := h.capped(memory, l.command(h, l.most+1)); code != l.refused || !strings.Contains(output, l.words) {
				t.Errorf("beyond it: exit code %d, want %d and %q:\n%.2000s", code, l.refused, l.words, output)
			}
		})
	}
}

// cappedCommand is the command with so many MiB for each of its processes, and timeCap for all of them.
func (h *home) cappedCommand(memory int, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.Context(), timeCap)
	h.Cleanup(cancel)
	command := exec.CommandContext(ctx, "prlimit", append([]string{fmt.Sprint("--data=", memory*mib), binary}, args...)...)
	command.Dir, command.Env = h.dir, h.env
	return command
}

// capped runs a command to its end and logs what it took. It must not crash, and must be brief about an error.
func (h *home) capped(memory int, args []string) (code int, output string) {
	h.Helper()
	command := h.cappedCommand(memory, args...)
	if stdin, err := os.Open(h.path("stdin")); err == nil {
		defer func() { _ = stdin.Close() }()
		command.Stdin = stdin
	}
	var printed strings.Builder
	command.Stdout, command.Stderr = &printed, &printed
	h.must(command.Start())
	logCost := h.meter(command)
	err := command.Wait()
	logCost()
	code, output = command.ProcessState.ExitCode(), printed.String()
	if strings.Contains(output, "\ngoroutine ") || code == -1 {
		h.Errorf("it ran out of time or memory, or crashed (%v):\n%.1000s", err, output)
	} else if code != 0 && len(output) > 64*kib {
		h.Errorf("an error of %d bytes:\n%.1000s", len(output), output)
	}
	return code, output
}

// meter watches a started command, and returns what logs its cost once it has ended. The peak is read from /proc,
// since the one in the usage record includes this test's own memory.
func (h *home) meter(command *exec.Cmd) (logCost func()) {
	peak := make(chan int, 1)
	go func() {
		for most := 0; ; time.Sleep(5 * time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			_, rest, _ := strings.Cut(string(status), "VmHWM:")
			if _, err := fmt.Sscan(rest, &most); err != nil {
				peak <- most
				return
			}
		}
	}()
	return func() {
		state := command.ProcessState
		h.Logf("cost: exit code %d, %.2f s of processor time, %d MiB", state.ExitCode(), (state.UserTime() + state.SystemTime()).Seconds(), <-peak/kib)
	}
}
