package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	mt "oko/internal/model/modeltest"
	"oko/internal/practice"
	"oko/internal/report"
)

// quickFaults are the seeds that every run of the tests tries.
var quickFaults = []int{3, 6, 12, 15, 18, 59}

// TestFaults has one fault hit each run from outside, at a moment that the seed chooses. docs/faults.md describes it.
func TestFaults(t *testing.T) {
	t.Parallel()
	for seed := range 100 {
		if slices.Contains(quickFaults, seed) || os.Getenv("OKO_LONG") != "" {
			f := faults[seed%len(faults)]
			t.Run(fmt.Sprintf("%02d %s", seed, f.name), func(t *testing.T) { newTrial(t, seed, f).run() })
		}
	}
}

// workload is a command that types a secret, chooses a reference and checks it.
type workload struct {
	name string
	args []string
	// lines is about how many lines of progress it prints before its end, on a sound base and on one with the bug.
	lines, buggyLines int
}

var workloads = []workload{
	{"run", []string{"run", "receipt.yaml"}, 13, 12},
	{"do", []string{"do", receiptTask, "--check", "check.yaml"}, 25, 24},
	{"do --save", []string{"do", receiptTask, "--check", "check.yaml", "--save", savedScenario}, 41, 24},
}

const (
	savedScenario = "disk/saved/receipt.yaml"
	faultsOut     = "disk/out"
	receiptsLink  = "e1cib/list/Документ.ПоступлениеТоваровУслуг"
	supplierCheck = "  - {action: assertField, field: {title: Контрагент}, expected: Банк}\n"
	shortReceipt  = `oko: 1
steps:
  - {action: openNavigationLink, link: ` + receiptsLink + `, targetForm: {title: Приходные накладные}}
  - {action: click, button: {title: Создать}}
  - {action: inputText, field: {title: Накладная №}, value: "${env:NUMBER}"}
  - {action: selectReference, field: {title: Контрагент}, value: Банк}
` + supplierCheck
	// cleanupAllowance is how long a run may go on after its time limit: the bridge gets 5 s to show that it
	// is alive and 30 s to delete the job, and 1C gets 15 s to close.
	cleanupAllowance = 50 * time.Second
)

// trial is one run with one fault.
type trial struct {
	*home
	fault
	work workload
	// round counts the earlier trials of the same fault.
	round  int
	random *rand.Rand
	// buggy gives the base a bug that the workload's check must find.
	buggy bool
	limit time.Duration

	base *practice.Server
	// bridge stands between Oko and the base's bridge.
	bridge *httptest.Server
	// modelFault and bridgeFault, once set, answer in place of the servers.
	modelFault  atomic.Pointer[mt.Turn]
	bridgeFault atomic.Pointer[http.HandlerFunc]

	oko   *exec.Cmd
	ended chan struct{}
	seen  lineage
	// how is the fault's variant, and heals says that a retry gets past it.
	how   string
	heals bool
}

func newTrial(t *testing.T, seed int, f fault) *trial {
	round := seed / len(faults)
	tr := &trial{home: newHome(t), fault: f, round: round, random: rand.New(rand.NewPCG(uint64(seed), 9)), limit: 2 * time.Minute, ended: make(chan struct{})}
	// Each fault meets each workload in turn, and the bug in three rounds of ten.
	tr.work, tr.buggy = workloads[round%3], round%4 == 1
	if f.needsModel {
		tr.work = workloads[1+round%2]
		tr.buggy = round%3 == 1
	}
	for _, folder := range []string{"disk", "tmp"} {
		tr.must(os.Mkdir(tr.path(folder), 0o755))
	}
	tr.env = append(tr.env, "NUMBER="+receiptNumber, "TMPDIR="+tr.path("tmp"))
	tr.write("receipt.yaml", shortReceipt)
	tr.write("check.yaml", "oko: 1\nsteps:\n"+supplierCheck)
	tr.serve()
	return tr
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (tr *trial) run() {
	if tr.prepare != nil {
		tr.prepare(tr)
	}
	lines := map[bool]int{false: tr.work.lines, true: tr.work.buggyLines}[tr.buggy]
	line, pause := 1+tr.random.IntN(lines-tr.margin), time.Duration(tr.random.IntN(250))*time.Millisecond

	began := time.Now()
	tr.launch()
	// A moment counted in lines of progress is the same place in the run on a slow machine and a fast one.
	landed := false
	if tr.needsModel {
		landed = tr.inject(tr)
	} else if tr.until(func() bool { return strings.Count(tr.read("console.txt"), "\n") >= line }) {
		due := time.Now().Add(pause)
		landed = tr.until(func() bool { return time.Now().After(due) }) && tr.inject(tr)
	}
	before := tr.read("console.txt")
	tr.until(func() bool { return false })
	took := time.Since(began)

	var summary report.Summary
	tr.readJSON(faultsOut+"/summary.json", &summary)
	got := tr.ending(summary)
	// Once the last batch has begun, the fault may come too late to matter.
	parts := strings.Split(before, "replaying the recording")
	inReplay, late := len(parts) > 1, strings.Contains(parts[len(parts)-1], `"Контрагент"`)
	allowed := tr.allowed(landed, late, inReplay)
	tr.Logf("trial: %s | %s | %s | bug %t | landed %t | late %t | %s | %.1f s | line %d of %d", tr.name, tr.how, tr.work.name, tr.buggy, landed, late, got,
		took.Seconds(), line, strings.Count(tr.read("console.txt"), "\n"))
	if !slices.Contains(allowed, got) {
		tr.Errorf("it ended as %q, and may end only as one of %q", got, allowed)
	}
	tr.requireNoFalsePass(summary)
	tr.requireNothingLeft()
	if tr.Failed() {
		tr.Logf("the console:\n%s<the fault>\n%s", before, strings.TrimPrefix(tr.read("console.txt"), before))
	}
}

// launch starts the workload. One that overstays its time limit is killed, and fails the test.
func (tr *trial) launch() {
	console, err := os.Create(tr.path("console.txt"))
	tr.must(err)
	// The replay of a recording has a time limit of its own.
	limits := time.Duration(1 + strings.Count(tr.work.name, "--save"))
	ctx, cancel := context.WithTimeout(tr.Context(), limits*(tr.limit+cleanupAllowance))
	tr.oko = exec.CommandContext(ctx, binary, slices.Concat(tr.work.args, []string{"--base", "trade", "--out", faultsOut, "--timeout", tr.limit.String()})...)
	tr.oko.Dir, tr.oko.Env, tr.oko.Stdout, tr.oko.Stderr = tr.dir, tr.env, console, console
	tr.must(tr.oko.Start())
	go func() {
		defer close(tr.ended)
		defer cancel()
		_ = tr.oko.Wait()
		_ = console.Close()
		if ctx.Err() != nil {
			tr.Errorf("it was still running %s after its time limit", cleanupAllowance)
		}
	}()
	tr.Cleanup(func() { <-tr.ended })
}

// until reports whether a condition came true before the run ended. Meanwhile it notes the run's processes.
func (tr *trial) until(holds func() bool) bool {
	for {
		select {
		case <-tr.ended:
			return false
		case <-time.After(10 * time.Millisecond):
		}
		if tr.seen.note(tr.oko.Process.Pid); holds() {
			return true
		}
	}
}
