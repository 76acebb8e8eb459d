package desktop

import (
	"context"
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// onPath makes PATH hold the required programs, except that one is missing or, given a script, replaced by it.
func onPath(t *testing.T, name, script string) {
	dir := t.TempDir()
	for _, r := range Requirements() {
		path, err := exec.LookPath(r.Program)
		must(t, err)
		if r.Program != name {
			must(t, os.Symlink(path, filepath.Join(dir, r.Program)))
		} else if script != "" {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
		}
	}
	t.Setenv("PATH", dir)
}

// failedStart also checks that nothing stays behind.
func failedStart(ctx context.Context, t *testing.T) error {
	t.Helper()
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	d, err := Start(ctx, Options{})
	if err == nil {
		t.Fatalf("the desktop started; closing it gave %v", d.Close())
	}
	if files, _ := os.ReadDir(temp); len(files) > 0 || len(processesWith("environ", "TMPDIR="+temp)) > 0 {
		t.Errorf("a failed start left the files %v or a process", files)
	}
	return err
}

func TestStartNamesTheProgramAtFault(t *testing.T) {
	for _, r := range Requirements() {
		t.Run(r.Program+" missing", func(t *testing.T) {
			onPath(t, r.Program, "")
			var missing *MissingError
			if err := failedStart(bounded(t), t); !errors.As(err, &missing) || Requirement(*missing) != r {
				t.Errorf("got %v", err)
			}
		})
		t.Run(r.Program+" failing", func(t *testing.T) {
			onPath(t, r.Program, "echo its own words >&2; exit 7")
			text := failedStart(bounded(t), t).Error()
			if !strings.Contains(text, r.Program+" failed") || !strings.Contains(text, " 7;") || !strings.Contains(text, "its own words") {
				t.Errorf("got %s", text)
			}
		})
		t.Run(r.Program+" hanging", func(t *testing.T) {
			onPath(t, r.Program, "exec /bin/sleep 600")
			if err := failedStart(brief(t), t); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestStartRefusesBadOptions(t *testing.T) {
	for _, o := range []Options{{Size: image.Pt(800, 0)}, {Size: image.Pt(-800, 600)}, {Size: image.Pt(800, 70000)}, {KeyPause: -1}} {
		if d, err := Start(bounded(t), o); err == nil {
			t.Errorf("%+v was accepted; closing gave %v", o, d.Close())
		}
	}
}

func TestOneDesktopsCookieDoesNotOpenAnother(t *testing.T) {
	t.Parallel()
	ours, theirs := open(t, Options{}), open(t, Options{})
	p := launch(t, ours, "env", "DISPLAY="+inside(theirs).display.String(), "xev")
	if exit := awaitExit(t, p); exit.Clean() || !strings.Contains(p.Output(), "Invalid MIT-MAGIC-COOKIE-1") {
		t.Errorf("the other desktop answered with %v and %q", exit, p.Output())
	}
	for path, want := range map[string]os.FileMode{inside(ours).folder: 0o700, inside(ours).authority(): 0o600} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
}

// xev is quick enough to ask for its window while Openbox is still loading.
func TestAWindowThatComesBeforeOpenboxIsReadyIsShown(t *testing.T) {
	for i := range 10 {
		t.Run(strconv.Itoa(i), func(t *testing.T) { openXev(t, open(t, Options{})) })
	}
}
