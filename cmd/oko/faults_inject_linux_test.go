package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// fault is something that goes wrong around a run, and the endings that are right for it.
type fault struct {
	name    string
	prepare func(*trial)
	// inject reports whether the fault landed before the run's end.
	inject  func(*trial) bool
	endings []string
	// needsModel faults choose a request as their moment. One that mayMiss can leave the run unharmed however early it comes.
	needsModel, mayMiss, endsOko bool
	// fillsOut says that there may be no room for the results.
	fillsOut bool
	// margin is how many of the last lines of progress come too late for it.
	margin int
	// patience, if set, is how long Oko waits for one reply of the model.
	patience time.Duration
}

var faults = []fault{
	{name: "the endpoint stalls", needsModel: true, patience: time.Second, inject: spoilEndpoint(stalls), endings: []string{"broken ModelFailure"}},
	{name: "the endpoint resets", needsModel: true, inject: spoilEndpoint(resets), endings: []string{"broken ModelFailure"}},
	{name: "the endpoint sends rubbish", needsModel: true, inject: spoilEndpoint(rubbish), endings: []string{"broken ModelFailure"}},
	{name: "the bridge goes away", prepare: chooseBridgeFault, inject: spoilBridge, endings: []string{"broken BridgeFailure"}},
	{
		// The manager may have written its result, or stand at a barrier, where Oko starts another.
		name: "the manager is killed", inject: kill("/TestManager"), mayMiss: true, margin: 6,
		endings: []string{"broken MissingResult", "broken ManagerStartupTimeout"},
	},
	{name: "the client is killed", inject: kill("/TestClient"), endings: []string{"failed ApplicationCrash", "broken StartupFailure"}},
	{name: "Xvfb is killed", inject: kill("Xvfb"), endings: []string{"broken DesktopFailure", "broken EnvironmentFailure"}},
	{name: "the disk fills", prepare: mountDisk, inject: fillDisk, endings: []string{"broken ReportFailure"}},
	{name: "SIGINT", endsOko: true, inject: signalOko(syscall.SIGINT), endings: []string{"interrupted Interrupted"}},
	{name: "SIGKILL", endsOko: true, inject: signalOko(syscall.SIGKILL), endings: []string{killed}},
}

// lineage holds the command lines of a run's processes by their ids.
type lineage map[int][]string

// note adds a process and its descendants.
func (f *lineage) note(pid int) {
	if *f == nil {
		*f = lineage{}
	}
	if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); len(command) > 0 {
		(*f)[pid] = strings.Split(string(command), "\x00")
	}
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for child := range strings.FieldsSeq(string(children)) {
			id, _ := strconv.Atoi(child)
			f.note(id)
		}
	}
}

// kill waits for a descendant of the run that has a word on its command line, and kills it.
func kill(word string) func(*trial) bool {
	return func(tr *trial) bool {
		// A manager that is killed on first sight has not yet taken its job.
		choice, sightings := tr.random.IntN(2), tr.random.IntN(8)
		return tr.until(func() bool {
			var living lineage
			living.note(tr.oko.Process.Pid)
			maps.Copy(tr.seen, living)
			maps.DeleteFunc(living, func(_ int, args []string) bool { return !slices.Contains(args, word) })
			if sightings -= min(len(living), 1); len(living) == 0 || sightings >= 0 {
				return false
			}
			// There are two displays: the client's, then the managers'.
			n := choice % len(living)
			tr.how = fmt.Sprintf("%d of %d", n+1, len(living))
			return syscall.Kill(slices.Sorted(maps.Keys(living))[n], syscall.SIGKILL) == nil
		})
	}
}

func signalOko(signal syscall.Signal) func(*trial) bool {
	return func(tr *trial) bool { return tr.oko.Process.Signal(signal) == nil }
}

// mountDisk puts the results, or else the temporary folder, on a small disk of their own.
func mountDisk(tr *trial) {
	if tr.how, tr.fillsOut = "disk", true; tr.random.IntN(4) == 0 {
		// Once the desktops are up, Oko has little to write there.
		tr.how, tr.fillsOut, tr.mayMiss = "tmp", false, true
		tr.endings = []string{"broken EnvironmentFailure", "broken DesktopFailure"}
	}
	folder := tr.path(tr.how)
	if err := syscall.Mount("oko-test", folder, "tmpfs", 0, "size=16m"); err != nil {
		tr.Skipf("a small disk cannot be mounted: %v", err)
	}
	tr.Cleanup(func() { tr.must(syscall.Unmount(folder, syscall.MNT_DETACH)) })
}

// fillDisk leaves room for nothing, or for a few small files.
func fillDisk(tr *trial) bool {
	// The hardest moment is when the verdict is known and none of its files is written.
	if tr.fillsOut && tr.round%3 == 0 && !tr.until(func() bool { return strings.Contains(tr.read("console.txt"), "[cleanup]") }) {
		return false
	}
	ballast, err := os.Create(filepath.Join(tr.dir, tr.how, "ballast"))
	tr.must(err)
	// Its room stays taken while it is open.
	tr.must(os.Remove(ballast.Name()))
	tr.Cleanup(func() { _ = ballast.Close() })
	size, err := ballast.Write(make([]byte, 16<<20+1))
	if !errors.Is(err, syscall.ENOSPC) {
		tr.Fatalf("the disk is not full: %v", err)
	}
	room := []int{0, 8, 24, 48}[tr.random.IntN(4)] << 10
	tr.must(ballast.Truncate(int64(size - room)))
	tr.how += fmt.Sprintf(", %d KiB left", room>>10)
	return true
}
