package bench

import (
	"bufio"
	"image"
	"os/exec"
	"testing"
	"time"

	"oko/internal/model/modeltest"
)

// BenchmarkStart times Oko from its start to the request that holds the first frame, and a shell script
// from its start to the program's window.
func BenchmarkStart(b *testing.B) {
	r := newRig(b, image.Pt(1280, 768))
	r.program = []string{"mousepad", "--disable-server"}
	var ours, theirs []time.Duration
	for b.Loop() {
		for range 7 {
			m := r.script(func(modeltest.Request) string { return "Thought: enough.\nAction: FAIL(\"enough\")" })
			oko := r.command(m, "do", "Посмотри")
			began := time.Now()
			r.runOko(oko, 1, nil)
			ours = append(ours, m.times[0].Sub(began))

			script := exec.CommandContext(b.Context(), "testdata/start.sh", append([]string{"mousepad"}, r.program...)...)
			script.Env = append(oko.Env, "DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory")
			output, err := script.StdoutPipe()
			r.must(err)
			began = time.Now()
			r.must(script.Start())
			_, err = bufio.NewReader(output).ReadString('\n')
			theirs = append(theirs, time.Since(began))
			r.must(err)
			r.must(script.Wait())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours)/1e6, "oko-ms")
	b.ReportMetric(median(theirs)/1e6, "script-ms")
	b.ReportMetric(median(ours)/median(theirs), "times-the-script")
}
