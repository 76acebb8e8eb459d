package desktop

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestProgramEndsWithTheRightStatus(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	for _, c := range []struct{ script, exit, output string }{
		{"echo out; echo ошибка >&2", "exit code 0", "out\nошибка\n"},
		{"sleep 600 & echo failing; exit 3", "exit code 3", "failing\n"},
		{"sleep 600 & kill -USR1 $$", "signal SIGUSR1", ""},
		{"kill 0", "signal SIGTERM", ""},
		{`setsid sh -c "while kill -0 $$ 2>/dev/null; do sleep 0.05; done; echo last; exit 5" &`, "exit code 5", "last\n"},
		{"ls /proc/$$/fd; cat", "exit code 0", "0\n1\n2\n"},
	} {
		p := launch(t, d, "sh", "-c", c.script)
		exit := awaitExit(t, p)
		if exit.String() != c.exit || exit.Clean() != (c.exit == "exit code 0") || p.Output() != c.output {
			t.Errorf("%s: %v with output %q, want %s with %q", c.script, exit, p.Output(), c.exit, c.output)
		}
	}
}

func TestOutputKeepsItsEnd(t *testing.T) {
	t.Parallel()
	p := launch(t, open(t, Options{}), "sh", "-c", "yes я | head -n 300000 | tr -d '\n'; printf end")
	awaitExit(t, p)
	if got := p.Output(); got != strings.Repeat("я", (64<<10-3)/2)+"end" {
		t.Errorf("the output has %d bytes and starts with %.10q", len(got), got)
	}
}

// stubborn leaves a detached grandchild that ignores SIGTERM, and prints that one's id.
const stubborn = `(setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' &); exec sleep 600`

func printedPID(t testing.TB, p *Process) int {
	t.Helper()
	eventually(t, "a process id", func() bool { return strings.HasSuffix(p.Output(), "\n") })
	pid, err := strconv.Atoi(strings.TrimSpace(p.Output()))
	must(t, err)
	return pid
}

func TestStopEndsOneWholeTree(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	p, other := launch(t, d, "sh", "-c", stubborn), launch(t, d, "sleep", "600")
	grandchild := printedPID(t, p)
	must(t, errors.Join(p.Stop(), p.Stop()))
	if alive(p.PID()) || alive(grandchild) || !alive(other.PID()) || awaitExit(t, p).Clean() {
		t.Errorf("alive: program %t, grandchild %t, other program %t; %v", alive(p.PID()), alive(grandchild), alive(other.PID()), p.Exit())
	}
	if _, err := os.Stat(inside(d).authority()); err != nil {
		t.Errorf("stopping a program harmed the desktop: %v", err)
	}
}

func TestStopLetsAProgramSayGoodbye(t *testing.T) {
	t.Parallel()
	p := launch(t, open(t, Options{}), "sh", "-c", `trap "echo bye; exit 0" TERM; sleep 600 & echo $$; wait`)
	freeze(t, printedPID(t, p))
	must(t, p.Stop())
	if !strings.HasSuffix(p.Output(), "bye\n") {
		t.Errorf("the program printed %q", p.Output())
	}
}

func TestLaunchNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	d, dir := open(t, Options{}), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "plain"), nil, 0o600))
	for _, c := range []struct {
		command Command
		says    string
		is      error
	}{
		{Command{}, "no program", nil},
		{Command{Args: []string{"oko-absent", "секрет"}}, "oko-absent", exec.ErrNotFound},
		{Command{Args: []string{"./absent", "секрет"}, Dir: dir}, "./absent", fs.ErrNotExist},
		{Command{Args: []string{"./plain"}, Dir: dir}, "./plain", fs.ErrPermission},
		{Command{Args: []string{"true"}, Dir: filepath.Join(dir, "absent")}, "working folder", fs.ErrNotExist},
		{Command{Args: []string{"true"}, Dir: filepath.Join(dir, "plain")}, "working folder", nil},
		{Command{Args: []string{"true"}, Env: []string{"секрет"}}, "KEY=value", nil},
	} {
		_, err := d.Launch(bounded(t), c.command)
		if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "секрет") || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("%+v gave %v, want an error about %q", c.command, err, c.says)
		}
	}
}

func printed(t testing.TB, d *Desktop, c Command) string {
	t.Helper()
	p, err := d.Launch(bounded(t), c)
	must(t, err)
	awaitExit(t, p)
	return p.Output()
}

func TestEnvironmentOfPrograms(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XMODIFIERS", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "of-the-user")
	}
	t.Setenv("TZ", "Europe/Moscow")
	t.Setenv("LANGUAGE", "en")
	d := open(t, Options{})
	x := inside(d)
	env := "\n" + printed(t, d, Command{Args: []string{"env"}, Env: []string{"LANGUAGE=ru", "DISPLAY=of-the-user", "NEW=да=нет"}})
	for _, want := range []string{
		"TZ=Europe/Moscow", "LANGUAGE=ru", "NEW=да=нет", "HOME=" + os.Getenv("HOME"),
		"DISPLAY=" + x.display.String(), "XDG_CONFIG_HOME=" + x.folder + "/config",
	} {
		name, _, _ := strings.Cut(want, "=")
		if !strings.Contains(env, "\n"+want+"\n") || strings.Count(env, "\n"+name+"=") != 1 {
			t.Errorf("want %s once in:%s", want, env)
		}
	}
	if strings.Contains(env, "of-the-user") {
		t.Errorf("a variable leaked:%s", env)
	}
	for _, dir := range []string{"", t.TempDir()} {
		want, _ := filepath.Abs(dir)
		want, _ = filepath.EvalSymlinks(want)
		if got := printed(t, d, Command{Args: []string{"pwd"}, Dir: dir}); got != want+"\n" {
			t.Errorf("the working folder is %q, want %q", got, want)
		}
	}
}

func TestLocaleIsAlwaysUTF8(t *testing.T) {
	for inherited, want := range map[string]string{"": "", "POSIX": "", "ru_RU.KOI8-R": "", "xx_XX.UTF-8": "", "C.utf8": "C.utf8"} {
		t.Setenv("LANG", "")
		t.Setenv("LC_ALL", inherited)
		got := printed(t, open(t, Options{}), Command{Args: []string{"sh", "-c", `locale charmap; printf %s "$LC_ALL"`}})
		if got != "UTF-8\n"+want {
			t.Errorf("with LC_ALL=%s the program printed %q", inherited, got)
		}
	}
}
