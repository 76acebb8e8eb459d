package desktop

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// footprint is what a desktop has put on the machine.
type footprint struct {
	Folder, Socket string
	PIDs           []int
}

// occupy gives a desktop a GTK program, a stubborn detached grandchild and a program that writes settings as it ends.
func occupy(t testing.TB, d *Desktop) footprint {
	t.Helper()
	openEntry(t, d, "Ввод")
	printedPID(t, launch(t, d, "sh", "-c", stubborn))
	printedPID(t, launch(t, d, "sh", "-c", `trap 'sleep 0.3; mkdir -p "$XDG_CONFIG_HOME/late"; exit' TERM; sleep 600 & echo $$; wait`))
	x := inside(d)
	pids := members(x.folder)
	for _, pid := range pids {
		if parent, _ := strconv.Atoi(status(pid, "PPid")); !slices.Contains(pids, parent) {
			pids = append(pids, parent) // a supervisor
		}
	}
	return footprint{x.folder, x.display.socket(), pids}
}

func (f footprint) leftovers() []string {
	var left []string
	for _, path := range []string{f.Folder, f.Socket} {
		if _, err := os.Lstat(path); err == nil {
			left = append(left, path)
		}
	}
	for _, pid := range append(members(f.Folder), f.PIDs...) {
		if alive(pid) {
			left = append(left, status(pid, "Name"))
		}
	}
	return left
}

// segmentsOf counts the shared memory segments that a process has created.
func segmentsOf(t testing.TB, pid int) (n int) {
	table, err := os.ReadFile("/proc/sysvipc/shm")
	must(t, err)
	for line := range strings.Lines(string(table)) {
		if strings.Fields(line)[4] == strconv.Itoa(pid) {
			n++
		}
	}
	return n
}

func TestCloseLeavesNothingAndSparesOthers(t *testing.T) {
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	must(t, bystander.Start())
	t.Cleanup(func() { _ = bystander.Wait() })
	neighbour := open(t, Options{})
	e := openEntry(t, neighbour, "Сосед")
	segments := segmentsOf(t, os.Getpid())

	d := open(t, Options{})
	f := occupy(t, d)
	if got := segmentsOf(t, os.Getpid()); got != segments+1 {
		t.Errorf("the desktop uses %d shared segments, want 1", got-segments)
	}
	must(t, d.Close())
	if left := f.leftovers(); len(left) > 0 || segmentsOf(t, os.Getpid()) != segments {
		t.Errorf("left after Close: %v and %d segments", left, segmentsOf(t, os.Getpid())-segments)
	}
	expectGone(t, d)
	must(t, neighbour.Type(bounded(t), "жив"))
	if e.submit(t) != "жив" || !alive(bystander.Process.Pid) {
		t.Error("Close harmed what was not its own")
	}
}

func calls(ctx context.Context, d *Desktop) map[string]func() error {
	at := image.Pt(5, 5)
	return map[string]func() error{
		"Capture":      func() error { _, err := d.Capture(nil); return err },
		"Windows":      func() error { _, err := d.Windows(); return err },
		"Pointer":      func() error { _, err := d.Pointer(); return err },
		"Launch":       func() error { _, err := d.Launch(ctx, Command{Args: []string{"true"}}); return err },
		"CloseWindows": d.CloseWindows,
		"Sync":         func() error { return d.Sync(ctx) },
		"Move":         func() error { return d.Move(ctx, at) },
		"Click":        func() error { return d.Click(ctx, at, Right, 1) },
		"Hold":         func() error { return d.Hold(ctx, at, time.Millisecond) },
		"Drag":         func() error { return d.Drag(ctx, at, at.Mul(9)) },
		"Scroll":       func() error { return d.Scroll(ctx, 1, 1) },
		"Type":         func() error { return d.Type(ctx, mixed) },
		"Press":        func() error { return d.Press(ctx, []string{"ctrl", "a"}) },
	}
}

func expectGone(t *testing.T, d *Desktop) {
	t.Helper()
	for name, call := range calls(bounded(t), d) {
		if err := call(); !errors.Is(err, ErrGone) {
			t.Errorf("%s gave %v, want ErrGone", name, err)
		}
	}
}

func TestLosingTheDesktopInMidCall(t *testing.T) {
	t.Parallel()
	kill := func(name string, sig syscall.Signal) func(*testing.T, *Desktop) {
		return func(t *testing.T, d *Desktop) { must(t, syscall.Kill(member(t, d, name), sig)) }
	}
	for name, lose := range map[string]func(*testing.T, *Desktop){
		"Xvfb killed":     kill("Xvfb", syscall.SIGKILL),
		"Xvfb terminated": kill("Xvfb", syscall.SIGTERM),
		"Openbox killed":  kill("openbox", syscall.SIGKILL),
		"closed":          func(t *testing.T, d *Desktop) { must(t, d.Close()) },
		"closed while Xvfb is frozen": func(t *testing.T, d *Desktop) {
			freeze(t, member(t, d, "Xvfb"))
			must(t, d.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, Options{Size: image.Pt(200, 200)})
			f := footprint{Folder: inside(d).folder, Socket: inside(d).display.socket()}
			var callers sync.WaitGroup
			for name, call := range calls(bounded(t), d) {
				callers.Go(func() {
					err := call()
					for ; err == nil; err = call() {
						time.Sleep(time.Millisecond)
					}
					if !errors.Is(err, ErrGone) {
						t.Errorf("%s gave %v, want ErrGone", name, err)
					}
				})
			}
			time.Sleep(100 * time.Millisecond)
			lose(t, d)
			callers.Wait()
			must(t, d.Close())
			if left := f.leftovers(); len(left) > 0 {
				t.Errorf("left after Close: %v", left)
			}
		})
	}
}

const ownerVariable = "OKO_TEST_DESKTOP_OWNER"

// TestOwner plays Oko in a process of its own for TestOwnerGetsSignals.
func TestOwner(t *testing.T) {
	if os.Getenv(ownerVariable) == "" {
		t.Skip("runs only as a child of TestOwnerGetsSignals")
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	d := open(t, Options{})
	must(t, json.NewEncoder(os.Stdout).Encode(occupy(t, d)))
	select {
	case <-interrupts:
	case <-time.After(patience):
	}
	must(t, d.Type(bounded(t), "цел"))
	must(t, d.Sync(bounded(t)))
	fmt.Println("windows:", len(windows(t, d)))
}

func TestOwnerGetsSignals(t *testing.T) {
	t.Parallel()
	for sig, want := range map[syscall.Signal]string{syscall.SIGKILL: "", syscall.SIGINT: "windows: 1\n"} {
		t.Run(sig.String(), func(t *testing.T) {
			owner := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^TestOwner$")
			owner.Env = append(os.Environ(), ownerVariable+"=1")
			owner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdout, err := owner.StdoutPipe()
			must(t, err)
			must(t, owner.Start())
			lines := bufio.NewReader(stdout)
			line, _ := lines.ReadString('\n')
			var f footprint
			if json.Unmarshal([]byte(line), &f) != nil || len(f.leftovers()) < 10 {
				t.Fatalf("the owner printed %q", line)
			}
			must(t, syscall.Kill(-owner.Process.Pid, sig)) // the whole group, as a terminal does
			if line, _ = lines.ReadString('\n'); line != want {
				t.Errorf("after the signal the owner printed %q, want %q", line, want)
			}
			_ = owner.Wait()
			eventually(t, "everything to be gone", func() bool {
				return len(f.leftovers()) == 0 && segmentsOf(t, owner.Process.Pid) == 0
			})
		})
	}
}
