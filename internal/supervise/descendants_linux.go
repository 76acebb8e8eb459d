package supervise

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// signalDescendants sends the signals to every process below this one, parents first.
func signalDescendants(signals ...syscall.Signal) {
	for _, p := range descendants() {
		for _, sig := range signals {
			_ = p.Signal(sig) // it may have ended by itself
		}
		_ = p.Release()
	}
}

// descendants returns handles, which stay with their process when its id is reused. Parentage is checked again once
// the handle is held, so an id that changed hands after the listing is left out.
func descendants() []*os.Process {
	children := childrenByParent()
	self, _ := os.FindProcess(os.Getpid()) // never fails on Unix
	defer func() { _ = self.Release() }()
	found := []*os.Process{self}
	for i := 0; i < len(found); i++ {
		parent := found[i]
		for _, pid := range children[parent.Pid] {
			child, _ := os.FindProcess(pid)
			if parentOf(pid) == parent.Pid && parent.Signal(syscall.Signal(0)) == nil {
				found = append(found, child)
			} else {
				_ = child.Release()
			}
		}
	}
	return found[1:]
}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc") // it is mounted: this process was started through it
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(pid)
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

// parentOf returns 0 for a process that is gone.
func parentOf(pid int) int {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The state and the parent follow the name, which may itself hold spaces and brackets.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}
