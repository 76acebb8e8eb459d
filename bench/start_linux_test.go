package bench

import (
	"bufio"
	"image"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/internal/model/modeltest"
)

// BenchmarkStart times Oko from its start to its first frame of the program, and a shell script from its start
// to the program's window. Oko's first request comes later, once the screen has settled.
func BenchmarkStart(b *testing.B) {
	r := newRig(b, image.Pt(1280, 768))
	r.program = []string{"mousepad", "--disable-server"}
	var frames, requests, windows []time.Duration
	for b.Loop() {
		for range 15 {
			m := r.script(func(modeltest.Request) string { return "Thought: enough.\nAction: FAIL(\"enough\")" })
			oko := r.command(m, "do", "Посмотри")
			began := time.Now()
			frames = append(frames, r.timeUntil(oko, "the application is on the screen"))
			requests = append(requests, m.times[0].Sub(began))

			script := exec.CommandContext(b.Context(), "testdata/start.sh", append([]string{"mousepad"}, r.program...)...)
			script.Env = slices.Concat(oko.Env, []string{"DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory"})
			windows = append(windows, r.timeUntil(script, "the window is up"))
		}
	}
	for unit, value := range map[string]float64{
		"ns/op": 0, "script-ms": median(windows) / 1e6, "frame-ms": median(frames) / 1e6, "request-ms": median(requests) / 1e6,
		"frame/script": median(frames) / median(windows), "request/script": median(requests) / median(windows),
	} {
		b.ReportMetric(value, unit)
	}
}

// timeUntil runs a command to its end, and returns how long it took to print the words.
func (r *rig) timeUntil(cmd *exec.Cmd, words string) (took time.Duration) {
	output, err := cmd.StdoutPipe()
	r.must(err)
	cmd.Stderr = cmd.Stdout
	began := time.Now()
	r.must(cmd.Start())
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), words) {
			took = time.Since(began)
		}
	}
	if err := cmd.Wait(); took == 0 {
		r.Fatalf("%s never printed %q: %v", cmd.Path, words, err)
	}
	return took
}
