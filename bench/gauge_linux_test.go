package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// gauge samples the memory of a tool's processes as proportional set size, in which a shared page counts once.
// The display, the window manager and the program under test are the same for both tools and are left out.
type gauge struct {
	// own names the tool's executable, and helpers those of the programs that it runs for itself.
	own     string
	helpers []string

	mu      sync.Mutex
	samples []sample
}

// sample is in kibibytes.
type sample struct {
	at               time.Time
	own, withHelpers int
}

func okoGauge() *gauge { return &gauge{own: "oko", helpers: []string{"tesseract"}} }

func midsceneGauge() *gauge {
	return &gauge{own: "node", helpers: []string{"import", "xrandr", "xsel"}}
}

// follow samples a process and its descendants until stop is called. A nil gauge does nothing.
func (g *gauge) follow(pid int) (stop func()) {
	if g == nil {
		return func() {}
	}
	done := make(chan struct{})
	var sampling sync.WaitGroup
	sampling.Go(func() {
		for tick := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
			}
			s := sample{at: time.Now()}
			g.add(&s, strconv.Itoa(pid))
			g.mu.Lock()
			g.samples = append(g.samples, s)
			g.mu.Unlock()
		}
	})
	return func() {
		close(done)
		sampling.Wait()
	}
}

var pss = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

func (g *gauge) add(s *sample, pid string) {
	// A process that has just ended counts as nothing.
	executable, _ := os.Readlink(fmt.Sprintf("/proc/%s/exe", pid))
	name := filepath.Base(executable)
	if name == g.own || slices.ContainsFunc(g.helpers, func(helper string) bool { return strings.HasPrefix(name, helper) }) {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%s/smaps_rollup", pid))
		if found := pss.FindSubmatch(rollup); found != nil {
			size, _ := strconv.Atoi(string(found[1]))
			if s.withHelpers += size; name == g.own {
				s.own += size
			}
		}
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%s/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			g.add(s, child)
		}
	}
}

// peak returns the largest figures up to a time, in megabytes.
func (g *gauge) peak(until time.Time) (own, withHelpers float64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, s := range g.samples {
		if s.at.Before(until) {
			own, withHelpers = max(own, float64(s.own)*1024/1e6), max(withHelpers, float64(s.withHelpers)*1024/1e6)
		}
	}
	return own, withHelpers
}
