package tesseract

import "testing"

func TestWaitingProcessEnds(t *testing.T) {
	e := New([]string{"tesseract"})
	defer e.Close()
	prepared := func() *process {
		if err := e.Prepare("eng"); err != nil {
			t.Fatal(err)
		}
		return e.waiting["eng"]
	}

	// The end of its input is all that a process learns of its parent's death.
	orphan := prepared()
	if err := orphan.stdin.Close(); err != nil {
		t.Fatal(err)
	}
	<-orphan.done

	next := prepared()
	if next == orphan {
		t.Error("a dead process was kept for the next read")
	}
	if e.Close(); !next.exited() {
		t.Error("a process outlived Close")
	}
	if e.Prepare("eng") == nil {
		t.Error("a process started after Close")
	}
}
