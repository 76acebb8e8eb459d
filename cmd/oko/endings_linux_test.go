package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"

	mt "oko/internal/model/modeltest"
)

const dialog = "zenity --info --text Окно"

func TestNoVerdict(t *testing.T) {
	t.Parallel()
	t.Run("a refused key", func(t *testing.T) {
		h := newHome(t, mt.Raw(401, `{"error":{"message":"Incorrect API key provided: `+apiKey+`"}}`))
		h.start("do", "задача", "--app", dialog).ends(3, "Incorrect API key provided: ***")
		h.nowhere(apiKey)
	})
	t.Run("a dead endpoint", func(t *testing.T) {
		h := newHome(t)
		dead := httptest.NewServer(nil)
		dead.Close()
		h.env = append(h.env, "OPENAI_MODEL=m", "OPENAI_BASE_URL="+dead.URL)
		h.start("do", "задача", "--app", dialog).ends(3, "connection refused")
	})
	for name, c := range map[string][2]string{
		"no window":        {"echo waiting for a lock; exec sleep 600", "showed no window in"},
		"an exit at start": {"echo waiting for a lock >&2; exit 7", "exit code 7"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, say("DONE()"))
			h.write("oko.yaml", "waits: {startup: 3s}\n")
			h.start("do", "задача", "--app", "sh -c '"+c[0]+"'").ends(3, c[1], "it printed: waiting for a lock")
			if len(h.model.Requests()) > 0 {
				t.Error("an empty screen reached the model")
			}
		})
	}
	t.Run("a screen that stays empty", func(t *testing.T) {
		h := newHome(t, say("KEY_PRESS(enter)"))
		h.write("oko.yaml", "waits: {busy: 5s}\n")
		summary := h.start("do", "задача", "--app", "sh -c '"+dialog+"; exec sleep 600'").ends(3)
		if summary.Error.Type != "BlankScreen" || summary.ModelCalls != 1 {
			t.Errorf("%+v after %d calls", summary.Error, summary.ModelCalls)
		}
	})
}

func TestAGapBetweenWindowsIsWaitedOut(t *testing.T) {
	h := newHome(t, say("KEY_PRESS(enter)"), mt.Think(func(r mt.Request) string {
		return map[bool]string{true: "Action: DONE()", false: "Action: WAIT()"}[strings.Contains(r.Last, "Второе")]
	}))
	h.start("do", "задача", "--app", "sh -c '"+dialog+"; sleep 2; zenity --info --text Второе'", "--expect", "Второе").ends(0)
	for _, r := range h.model.Requests() {
		frame, uniform := r.Frame(), true
		for x := range frame.Bounds().Dx() {
			uniform = uniform && frame.At(x, frame.Bounds().Dy()/2) == frame.At(0, 0)
		}
		if uniform {
			t.Errorf("request %d shows an empty screen", r.Number)
		}
	}
}

func TestACrashFailsTheRun(t *testing.T) {
	h := newHome(t, say("KEY_PRESS(enter)", "DONE()"))
	h.start("do", "задача", "--app", "sh -c '"+dialog+"; echo out of luck; kill -SEGV $$'", "--expect", "Окно").ends(1, "SIGSEGV", "out of luck")
}

// stalled returns a run that has a detached grandchild and is waiting for a model that never answers.
func stalled(t *testing.T, args ...string) (*home, *process) {
	t.Helper()
	h := newHome(t, func(http.ResponseWriter, mt.Request) { <-t.Context().Done() })
	p := h.start(append([]string{"do", "задача", "--app", "sh -c '(setsid sleep 601 &); " + dialog + "'"}, args...)...)
	h.eventually("a request", func() bool { return len(h.model.Requests()) > 0 })
	h.contains(strings.Join(h.processes(), "\n"), "sleep 601", "Xvfb", "openbox")
	return h, p
}

func TestNothingOutlivesARun(t *testing.T) {
	t.Parallel()
	t.Run("a timeout", func(t *testing.T) {
		h, p := stalled(t, "--timeout", "21s")
		p.ends(1, "time limit of 21s", "[waiting] step 1: asking the model (")
		h.contains(h.read("out/progress.json"), `"stage": "waiting"`, `"stepElapsedSeconds"`)
	})
	t.Run("Ctrl+C", func(t *testing.T) {
		h, p := stalled(t)
		h.contains(h.read("out/progress.json"), `"status": "running"`)
		_ = p.Process.Signal(os.Interrupt)
		p.ends(130, "interrupted")
	})
	t.Run("SIGKILL", func(t *testing.T) {
		h, p := stalled(t)
		_ = p.Process.Signal(syscall.SIGKILL)
		_ = p.Wait()
		h.eventually("no process is left", func() bool { return len(h.processes()) == 0 })
		h.contains(h.read("out/summary.json"), `"status": "starting"`)
	})
}
