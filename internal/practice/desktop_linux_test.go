package practice

import (
	"image"
	"os"
	"path/filepath"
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
