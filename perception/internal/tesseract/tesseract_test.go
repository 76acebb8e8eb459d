package tesseract

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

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

func written(text string) *image.Gray {
	small := image.NewGray(image.Rect(0, 0, 7*len(text)+20, 30))
	draw.Draw(small, small.Rect, image.White, image.Point{}, draw.Src)
	(&font.Drawer{Dst: small, Src: image.Black, Face: basicfont.Face7x13, Dot: fixed.P(10, 20)}).DrawString(text)
	large := image.NewGray(image.Rectangle{Max: small.Rect.Max.Mul(3)})
	draw.CatmullRom.Scale(large, large.Rect, small, small.Rect, draw.Src, nil)
	return large
}

func TestAResidentProcessReadsAsAFreshOneDoes(t *testing.T) {
	resident, fresh := New(nil), New([]string{"tesseract"})
	defer resident.Close()
	defer fresh.Close()
	var first *process
	for i, text := range []string{"the longest line of them all", "", "short", "short", "another line"} {
		got, err := resident.Read(t.Context(), written(text), "eng")
		want, freshErr := fresh.Read(t.Context(), written(text), "eng")
		if err != nil || freshErr != nil || !slices.Equal(got, want) || len(got) != len(strings.Fields(text)) {
			t.Fatalf("%q: got %v, %v; a fresh process gives %v, %v", text, got, err, want, freshErr)
		}
		if i == 0 {
			first = resident.waiting["eng"]
		}
	}
	if kept := resident.waiting["eng"] == first; kept != (hasMemoryFiles && resident.printsAsItGoes()) {
		t.Errorf("the process was kept: %t", kept)
	}
}

func TestReadingGoesOnAfterACancelledOne(t *testing.T) {
	e := New(nil)
	defer e.Close()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Read(cancelled, written("first"), "eng"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled reading: %v", err)
	}
	if words, err := e.Read(t.Context(), written("second"), "eng"); err != nil || len(words) != 1 || words[0].Text != "second" {
		t.Errorf("the next reading: %v, %v", words, err)
	}
	if _, err := e.Read(t.Context(), written("third"), "eng+nonesuch"); err == nil || !strings.Contains(err.Error(), "nonesuch") {
		t.Errorf("with a missing language: %v", err)
	}
}
