package bench

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"oko/desktop"
	"oko/internal/model/modeltest"
	"oko/perception"
)

// rig is a folder in which the tools take turns at one program.
type rig struct {
	*testing.B
	dir, oko string
	screen   image.Point
	program  []string
}

func newRig(b *testing.B, screen image.Point) *rig {
	r := &rig{B: b, dir: b.TempDir(), screen: screen}
	r.oko = filepath.Join(r.dir, "oko")
	build := exec.Command("go", "build", "-o", r.oko, "oko/cmd/oko")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return r
}

func (r *rig) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(relative string) string {
	path, err := filepath.Abs(relative)
	r.must(err)
	return path
}

// take returns what the program has written to a file, and removes the file.
func (r *rig) take(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	_ = os.Remove(filepath.Join(r.dir, name))
	return strings.TrimSpace(string(content))
}

// open shows the program on a desktop like the one that Oko makes for itself.
func (r *rig) open() (*desktop.Desktop, *image.RGBA) {
	d, err := desktop.Start(r.Context(), desktop.Options{Size: r.screen})
	r.must(err)
	r.Cleanup(func() { _ = d.Close() })
	_, err = d.Launch(r.Context(), desktop.Command{Args: r.program, Dir: r.dir})
	r.must(err)
	frame, _, err := perception.Settle(r.Context(), d, perception.Settling{Quiet: time.Second})
	r.must(err)
	return d, frame
}

// places returns where the program's elements are, for a scripted model to point at.
func (r *rig) places(role perception.Role, captions ...string) (points []image.Point) {
	d, frame := r.open()
	r.must(d.Close())
	reader := perception.NewReader(perception.ReaderOptions{})
	defer func() { _ = reader.Close() }()
	for _, caption := range captions {
		element, err := reader.Locate(r.Context(), frame, perception.Query{Roles: []perception.Role{role}, Caption: caption})
		r.must(err)
		points = append(points, element.Point)
	}
	return points
}

// command is Oko on the program, with its results in ./out. The model may be nil.
func (r *rig) command(m *script, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), r.oko, append(args,
		"--app", "'"+strings.Join(r.program, "' '")+"'", "--screen", fmt.Sprintf("%dx%d", r.screen.X, r.screen.Y), "--out", "out")...)
	cmd.Dir, cmd.Env = r.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "LANG=C.UTF-8"}
	if m != nil {
		cmd.Env = append(cmd.Env, "OPENAI_BASE_URL="+m.URL, "OPENAI_MODEL=scripted")
	}
	return cmd
}

// runOko requires an exit code. Watch, if not nil, is started with the process's id and stopped at its end.
func (r *rig) runOko(cmd *exec.Cmd, code int, watch *gauge) {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	r.must(cmd.Start())
	stop := watch.follow(cmd.Process.Pid)
	_ = cmd.Wait()
	if stop(); cmd.ProcessState.ExitCode() != code {
		r.Fatalf("oko ended with %s:\n%s", cmd.ProcessState, &output)
	}
}

var taskTime = regexp.MustCompile(`task took (\d+ms)`)

// runMidscene gives Midscene a task on the program, and returns how long the task itself took.
func (r *rig) runMidscene(m *script, task string, watch *gauge) time.Duration {
	modules := r.path("../.cache/midscene/node_modules")
	if _, err := os.Stat(modules); err != nil {
		r.Skip("Midscene is not installed; make bench installs it")
	}
	d, _ := r.open()
	node, err := d.Launch(r.Context(), desktop.Command{
		Args: []string{"node", r.path("testdata/midscene.cjs"), task}, Dir: r.dir,
		Env: []string{
			"NODE_PATH=" + modules, "MIDSCENE_MODEL_BASE_URL=" + m.URL, "MIDSCENE_MODEL_API_KEY=none",
			// This family's images are sent as they are, which is Midscene's fastest way.
			"MIDSCENE_MODEL_NAME=scripted", "MIDSCENE_MODEL_FAMILY=gpt-5",
		},
	})
	r.must(err)
	stop := watch.follow(node.PID())
	// Midscene leaves a program behind that holds the clipboard, so its processes do not all end.
	for waiting := true; waiting && !taskTime.MatchString(node.Output()); {
		select {
		case <-node.Done():
			waiting = false
		case <-time.After(100 * time.Millisecond):
		}
	}
	stop()
	took := taskTime.FindStringSubmatch(node.Output())
	if took == nil {
		r.Fatalf("Midscene ended with %s:\n%.3000s", node.Exit(), node.Output())
	}
	r.must(d.Close())
	length, err := time.ParseDuration(took[1])
	r.must(err)
	return length
}

func (r *rig) forgetMidscenesCache() { r.must(os.RemoveAll(filepath.Join(r.dir, "midscene_run"))) }

// script is an endpoint that answers at once, and notes when each request came.
type script struct {
	*modeltest.Endpoint
	mu    sync.Mutex
	times []time.Time
}

func (r *rig) script(reply func(modeltest.Request) string) *script {
	s := &script{}
	s.Endpoint = modeltest.Start(r, func(w http.ResponseWriter, request modeltest.Request) {
		s.mu.Lock()
		s.times = append(s.times, time.Now())
		s.mu.Unlock()
		modeltest.Think(reply)(w, request)
	})
	return s
}

// gaps returns the times from each request to the next.
func (s *script) gaps() (gaps []time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := 1; i < len(s.times); i++ {
		gaps = append(gaps, s.times[i].Sub(s.times[i-1]))
	}
	return gaps
}

func median[T ~int | ~int64](values []T) float64 {
	return float64(slices.Sorted(slices.Values(values))[len(values)/2])
}

// compare reports both medians and how many times the peer's is the larger.
func (r *rig) compare(ours, theirs []time.Duration) {
	r.ReportMetric(0, "ns/op")
	r.ReportMetric(median(ours)/1e6, "oko-ms")
	r.ReportMetric(median(theirs)/1e6, "midscene-ms")
	r.ReportMetric(median(theirs)/median(ours), "times-faster")
}
