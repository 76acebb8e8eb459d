package desktop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/windows"
)

// hold returns a function that tells whether a process ends within a time.
func hold(t *testing.T, pid uint32) (ends func(within time.Duration) bool) {
	t.Helper()
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, pid)
	must(t, err)
	t.Cleanup(func() { must(t, windows.CloseHandle(handle)) })
	return func(within time.Duration) bool {
		event, _ := windows.WaitForSingleObject(handle, uint32(within.Milliseconds()))
		return event == windows.WAIT_OBJECT_0
	}
}

func TestProgramGetsItsArgumentsAndNoSecrets(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "secret")
	dir := filepath.Join(t.TempDir(), "Моя папка")
	program, err := os.ReadFile(play()[0])
	must(t, errors.Join(err, os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "моя программа.exe"), program, 0o700)))
	d := open(t, Options{})
	args := []string{"a b", `"я"`, `C:\x y\`, ""}
	p, err := d.Launch(bounded(t), Command{Args: append([]string{`.\моя программа`, "play", "describe"}, args...), Dir: dir, Env: []string{"Мой=ключ", "username=я"}})
	must(t, err)
	exit, output := awaitExit(t, p), p.Output()
	if !exit.Clean() || len(output) > 64<<10 || len(output) < 63<<10 || !utf8.ValidString(output) {
		t.Errorf("%v with %d bytes of output", exit, len(output))
	}
	output = strings.TrimLeft(output, "я")
	for _, want := range []string{fmt.Sprintf("%q\n%s\n", args, dir), "\nМой=ключ\n", "=я\n", "\nAPPDATA="} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing from:\n%s", want, output)
		}
	}
	if strings.Contains(output, "secret") {
		t.Error("the program sees the key")
	}

	const line = `x play describe /N"Иванов ""Иван"""`
	p, err = d.Launch(bounded(t), Command{Args: play(), Line: line})
	must(t, err)
	if awaitExit(t, p); !strings.Contains(p.Output(), "\n"+line+"\n") {
		t.Errorf("the line became:\n%s", strings.TrimLeft(p.Output(), "я"))
	}
}

func TestLaunchNamesWhatIsWrong(t *testing.T) {
	d, batch := open(t, Options{}), filepath.Join(t.TempDir(), "run.cmd")
	must(t, os.WriteFile(batch, nil, 0o700))
	for want, c := range map[string]Command{
		"not found":      {Args: []string{"no-such-program"}},
		"working folder": {Args: play(), Dir: `C:\no such folder`},
		"batch file":     {Args: []string{batch}},
		"NUL":            {Args: play(), Env: []string{"A=\x00"}},
	} {
		_, err := d.Launch(bounded(t), c)
		if err == nil || !strings.Contains(err.Error(), want) || want == "not found" && !errors.Is(err, exec.ErrNotFound) {
			t.Errorf("%s: %v", want, err)
		}
	}
	if _, err := d.Launch(bounded(t), Command{Args: []string{`C:\no\such.exe`}}); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, exec.ErrNotFound) {
		t.Error(err)
	}
	if _, err := d.Launch(bounded(t), Command{Args: play("\x00")}); err == nil {
		t.Error("an argument with NUL was taken")
	}
}

func TestLauncherEndsWithItsLastDescendant(t *testing.T) {
	d := open(t, Options{})
	if exit := awaitExit(t, launch(t, d, play("launcher", "0", "exit", "500", "3221225477")...)); exit.String() != "exit code 0xC0000005" {
		t.Error(exit)
	}
	p := launch(t, d, play("launcher", "3", "exit", "600000", "0")...)
	var child uint32
	exit := awaitExit(t, p)
	if _, err := fmt.Sscanf(p.Output(), "child %d", &child); err != nil || exit.Code != 3 {
		t.Fatal(exit, err)
	}
	ends := hold(t, child)
	must(t, errors.Join(p.Stop(), p.Stop()))
	if !ends(0) || p.Exit().Code != 3 {
		t.Errorf("after Stop the child lives, or the status is %v", p.Exit())
	}
}

func TestCloseAsksWindowsFirstAndLeavesNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, d *Desktop) {
		polite, deaf := openProbe(t, d, "normal"), launch(t, d, play("exit", "600000", "0")...)
		must(t, d.Close())
		if !awaitExit(t, polite.Process).Clean() || awaitExit(t, deaf).Clean() {
			t.Errorf("with a window: %v; with none: %v", polite.Exit(), deaf.Exit())
		}
		_, captureErr := d.Capture(nil)
		_, pointerErr := d.Pointer()
		_, launchErr := d.Launch(bounded(t), Command{Args: play()})
		for _, err := range []error{captureErr, pointerErr, launchErr, d.Sync(bounded(t)), d.Type(bounded(t), "я")} {
			if !errors.Is(err, ErrGone) {
				t.Errorf("after Close: %v", err)
			}
		}
	})
}

func TestKillingTheOwnerLeavesNoChild(t *testing.T) {
	args := play("owner", "hidden")
	owner := exec.CommandContext(bounded(t), args[0], args[1:]...)
	printed, err := owner.StdoutPipe()
	must(t, errors.Join(err, owner.Start()))
	var grandchild uint32
	_, err = fmt.Fscanf(printed, "child %d", &grandchild)
	must(t, err)
	ends := hold(t, grandchild)
	if ends(0) {
		t.Fatal("the grandchild ended by itself")
	}
	must(t, owner.Process.Kill())
	if _ = owner.Wait(); !ends(patience) {
		t.Error("the grandchild lives")
	}
}
