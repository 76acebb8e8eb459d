package practice

import (
	"context"
	"errors"
	"image"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"oko/desktop"
)

// seat is a client process on a hidden desktop.
type seat struct {
	*base
	desktop *desktop.Desktop
	process *desktop.Process
}

func onDesktop(b *base, args ...string) *seat {
	b.Helper()
	d, err := desktop.Start(b.Context(), desktop.Options{Size: image.Pt(1280, 768)})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = d.Close() })
	self, err := os.Executable()
	s := &seat{base: b, desktop: d}
	s.must(err)
	s.process, err = d.Launch(b.Context(), desktop.Command{Args: append([]string{self}, args...)})
	s.must(err)
	s.eventually("a window is drawn", func() bool {
		frame := s.frame()
		return frame.RGBAAt(640, 400).R > 200
	})
	return s
}

func (s *seat) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *seat) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("timed out waiting until %s", what)
		}
	}
}

func (s *seat) frame() *image.RGBA {
	frame, err := s.desktop.Capture(nil)
	s.must(err)
	return frame
}

func (s *seat) click(x, y, count int) {
	s.must(s.desktop.Click(s.Context(), image.Pt(x, y), desktop.Left, count))
	s.must(s.desktop.Sync(s.Context()))
}

func (s *seat) write(text string) {
	s.must(s.desktop.Type(s.Context(), text))
	s.must(s.desktop.Sync(s.Context()))
}

func (s *seat) press(keys ...string) {
	s.must(s.desktop.Press(s.Context(), keys))
	s.must(s.desktop.Sync(s.Context()))
}

func TestReferenceScenarioOnADesktop(t *testing.T) {
	scenario, err := os.ReadFile(filepath.FromSlash("../../../shared/examples/receipt.ui.json"))
	if err != nil {
		t.Skip("the reference scenario is not beside the repository")
	}
	b := serve(t, Options{})
	s, before := onDesktop(b, b.clientArgs()...), b.Snapshot().Digest
	b.queue(string(scenario))
	b.want(b.manage(patience), "status", "passed", "count", "8", "steps.6.actual", "Банк")
	s.eventually("both sessions end", func() bool { return len(b.Snapshot().Sessions) == 0 })
	if b.Snapshot().Digest != before {
		t.Error("the data changed")
	}
}

func TestRealInput(t *testing.T) {
	b := serve(t, Options{})
	s := onDesktop(b, b.clientArgs()...)
	s.click(70, 82, 1)   // the first section
	s.click(220, 130, 1) // its first link
	s.click(700, 219, 2) // the second row
	text := strings.Repeat("Ёж съел №1, «AI-Test» — €5? ґ✓ ", 40)
	s.write("стереть")
	s.press("ctrl", "a")
	s.write(text + "\tвек\t")
	s.click(858, 225, 1) // the check box
	s.press("ctrl", "s")
	b.want(b.query(`ВЫБРАТЬ НомерВходящегоДокумента, Контрагент, ОригиналПолучен ИЗ Документ.ПоступлениеТоваровУслуг ГДЕ Номер = "000000002"`),
		"rows.0.НомерВходящегоДокумента.presentation", text, "rows.0.Контрагент.presentation", "Вектор", "rows.0.ОригиналПолучен.presentation", "Да")

	b.pass(input("Комментарий", "не записано"))
	s.must(s.desktop.CloseWindows())
	b.pass(`{"action":"handleDialog","dialogButton":"Отмена"}`, `{"action":"closeForm","onPrompt":"discard"}`)
	s.must(s.desktop.CloseWindows())
	if exit := s.exit(); !exit.Clean() || len(b.Snapshot().Sessions) > 0 {
		t.Errorf("%v, sessions %v", exit, b.Snapshot().Sessions)
	}
}

func TestHangStopsPings(t *testing.T) {
	b := serve(t, Options{Faults: []string{"hang"}})
	s := onDesktop(b, b.args("/URL", "e1cib/list/Документ.ПоступлениеТоваровУслуг")...)
	s.press("down")
	s.must(s.desktop.Press(t.Context(), []string{"insert"}))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if err := s.desktop.Sync(ctx); !errors.Is(err, desktop.ErrUnresponsive) {
		t.Errorf("Sync: %v", err)
	}
}

func TestStartUpDialogs(t *testing.T) {
	b := serve(t, Options{Faults: []string{"no-licence"}})
	for arg, want := range map[string]string{
		"/DisableStartupDialogs":    "Не обнаружено свободной лицензии!",
		"/Pwrong":                   "Идентификация пользователя не выполнена",
		"/S" + b.Connection() + "2": "Информационная база не обнаружена",
	} {
		out := filepath.Join(t.TempDir(), "out.log")
		s := onDesktop(b, append(b.clientArgs(), arg, "/Out", out)...)
		if conn, err := net.Dial("tcp", "127.0.0.1:"+b.port); err == nil {
			t.Error("the test port is open", conn.Close())
		}
		s.must(s.desktop.Press(t.Context(), []string{"enter"}))
		exit := s.exit()
		if log, _ := os.ReadFile(out); exit.Code != 1 || !strings.Contains(string(log), want) || len(b.Snapshot().Sessions) > 0 {
			t.Errorf("%v, log %q, sessions %v; want %q", exit, log, b.Snapshot().Sessions, want)
		}
	}
}

func (s *seat) exit() desktop.Exit {
	s.Helper()
	select {
	case <-s.process.Done():
	case <-time.After(patience):
		s.Fatal("the client is still running")
	}
	return s.process.Exit()
}
