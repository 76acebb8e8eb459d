package desktop

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func inside(d *Desktop) *xDesktop { return d.backend.(*xDesktop) }

func windows(t testing.TB, d *Desktop) []Window {
	t.Helper()
	found, err := d.Windows()
	must(t, err)
	return found
}

// entry is a GTK dialog that prints the text typed into it.
type entry struct {
	*Process
	d *Desktop
}

func openEntry(t testing.TB, d *Desktop, title string) entry {
	t.Helper()
	p := launch(t, d, "sh", "-c", `exec zenity --entry --title "$0" 2>/dev/null`, title)
	awaitActive(t, d, title)
	return entry{p, d}
}

func (e entry) submit(t testing.TB) string {
	t.Helper()
	must(t, e.d.Press(bounded(t), []string{"enter"}))
	awaitExit(t, e.Process)
	return strings.TrimSuffix(e.Output(), "\n")
}

// freeze stops a process that the test started, until the returned function is called.
func freeze(t testing.TB, pid int) (thaw func()) {
	t.Helper()
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	eventually(t, "the process to stop", func() bool { return status(pid, "State") == "T" })
	return func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
}

// status returns the first word of a line of /proc/PID/status.
func status(pid int, name string) string {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut("\n"+string(text), "\n"+name+":")
	if words := strings.Fields(rest); len(words) > 0 {
		return words[0]
	}
	return ""
}

func alive(pid int) bool {
	state := status(pid, "State")
	return state != "" && state != "Z"
}

// processesWith lists the processes that have the given text in a file of theirs under /proc.
func processesWith(file, text string) []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			if content, _ := os.ReadFile("/proc/" + e.Name() + "/" + file); strings.Contains(string(content), text) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// members lists the processes of the desktop with the given private folder, without their supervisors.
func members(folder string) []int {
	return processesWith("environ", "XAUTHORITY="+folder+"/")
}

func member(t testing.TB, d *Desktop, name string) int {
	t.Helper()
	for _, pid := range members(inside(d).folder) {
		if status(pid, "Name") == name {
			return pid
		}
	}
	t.Fatalf("the desktop has no process %s", name)
	return 0
}
