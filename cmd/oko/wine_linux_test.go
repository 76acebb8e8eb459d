package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	mt "oko/internal/model/modeltest"
	"oko/internal/report"
	"oko/internal/textfile"
)

// wineHome is a user's folder in which oko.exe runs.
type wineHome struct {
	*home
	programs string
}

func newWineHome(t *testing.T, programs string) wineHome {
	h := wineHome{&home{T: t, dir: filepath.Join(t.TempDir(), "Мои тесты")}, programs}
	for _, name := range strings.Fields("PATH HOME LC_ALL DISPLAY XAUTHORITY WINEPREFIX WINEDEBUG WINEDLLOVERRIDES") {
		h.env = append(h.env, name+"="+os.Getenv(name))
	}
	reader := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tesseract := exec.CommandContext(r.Context(), "tesseract", r.URL.Query()["arg"]...)
		tesseract.Stdin, tesseract.Env = r.Body, []string{"OMP_THREAD_LIMIT=1"}
		output, err := tesseract.Output()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
		_, _ = w.Write(output)
	}))
	t.Cleanup(reader.Close)
	h.write("oko.yaml", fmt.Sprintf("tesseract: ['Z:%s/tesseract.exe', '%s']\n", programs, reader.URL))
	return h
}

func (h wineHome) start(args ...string) *exec.Cmd {
	h.Helper()
	return h.command(append(args, "--out", "итоги 1", "--timeout", "2m")...)
}

// command sends the output to a file: Wine's helpers would keep a pipe open.
func (h wineHome) command(args ...string) *exec.Cmd {
	h.Helper()
	console, err := os.Create(filepath.Join(h.dir, "console.txt"))
	if err != nil {
		h.Fatal(err)
	}
	defer func() { _ = console.Close() }()
	oko := exec.CommandContext(h.Context(), "wine", append([]string{h.programs + "/oko.exe"}, args...)...)
	oko.Dir, oko.Env, oko.Stdout, oko.Stderr = h.dir, h.env, console, console
	if err := oko.Start(); err != nil {
		h.Fatal(err)
	}
	return oko
}

func (h wineHome) ends(oko *exec.Cmd, code int, words ...string) (summary report.Summary) {
	h.Helper()
	if _ = oko.Wait(); oko.ProcessState.ExitCode() != code {
		h.Fatalf("%v, want exit code %d:\n%s", oko.ProcessState, code, h.read("console.txt"))
	}
	h.contains(h.read("console.txt"), words...)
	h.readJSON("итоги 1/summary.json", &summary)
	h.eventually("every child ends", func() bool { return h.children() == "" })
	return summary
}

// children lists the programs that work in the folder, without Wine's own helpers.
func (h wineHome) children() (names string) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		cwd, _ := os.Readlink(folder + "/cwd")
		command, _ := os.ReadFile(folder + "/cmdline")
		if cwd == h.dir && !bytes.Contains(command, []byte("explorer.exe")) {
			names += string(command)
		}
	}
	return names
}

// TestWine runs oko.exe. Its parts take turns, as there is one real keyboard.
func TestWine(t *testing.T) {
	programs := os.Getenv("OKO_WINE_PROGRAMS")
	if programs == "" {
		t.Skip("scripts/wine-test.sh runs this test")
	}

	t.Run("demo", func(t *testing.T) {
		h := newWineHome(t, programs)
		summary := h.ends(h.start("demo", "--desktop", "current"), 0, "passed", "Накладная №")
		if strings.Contains(h.read("console.txt"), "did not close") || summary.TestClientBatches == 0 {
			t.Errorf("%+v\n%s", summary, h.read("console.txt"))
		}
	})

	t.Run("doctor", func(t *testing.T) {
		long(t)
		for mode, code := range map[string]int{"current": 0, "hidden": 3} {
			h := newWineHome(t, programs)
			oko := h.command("doctor", "--live", "--practice", "--desktop", mode)
			if _ = oko.Wait(); oko.ProcessState.ExitCode() != code {
				t.Errorf("%s: %v\n%s", mode, oko.ProcessState, h.read("console.txt"))
			}
			h.contains(h.read("console.txt"), "current")
		}
	})

	t.Run("Notepad", func(t *testing.T) {
		h := newWineHome(t, programs)
		h.write("моя заметка.txt", "\ufeff")
		h.script(say("CLICK(400, 300)", `TYPE("Привет, мир")`), say("KEY_PRESS(ctrl+s)"), mt.Say("Action: DONE()"))
		h.ends(h.start("do", "Напиши «Привет, мир» и сохрани", "--desktop", "current", "--app", `notepad "моя заметка.txt"`, "--expect", "Привет, мир"), 0)
		if saved, err := textfile.Read(filepath.Join(h.dir, "моя заметка.txt"), 1<<10); string(saved) != "Привет, мир" {
			t.Errorf("the file holds %q: %v", saved, err)
		}
	})

	t.Run("stop key", func(t *testing.T) {
		h := newWineHome(t, programs)
		h.script(say("KEY_PRESS(ctrl+alt+q)"), say("WAIT()"))
		h.ends(h.start("do", "Нажми", "--desktop", "current", "--app", "notepad"), 130, "interrupted")
	})

	t.Run("blank capture", func(t *testing.T) {
		h := newWineHome(t, programs)
		h.ends(h.start("demo"), 3, "comes out blank", "--desktop current")
	})

	t.Run("killed", func(t *testing.T) {
		h := newWineHome(t, programs)
		oko := h.start("demo")
		h.eventually("the client starts", func() bool { return strings.Contains(h.children(), "TestClient") })
		if err := oko.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = oko.Wait()
		for deadline := time.Now().Add(20 * time.Second); h.children() != ""; time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("still running: %q", h.children())
			}
		}
	})
}
