package perception

import (
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"testing"

	"golang.org/x/image/draw"
)

// score counts the outcomes of locating the corpus's targets.
type score struct{ present, hit, wrong, absent, invented int }

func (s score) String() string {
	return fmt.Sprintf("%d of %d hit (%.1f%%), %d in a wrong place; %d of %d absent ones found",
		s.hit, s.present, 100*float64(s.hit)/float64(s.present), s.wrong, s.invented, s.absent)
}

func locateCorpus(t *testing.T, r *Reader, percent int, alter func(*image.RGBA) *image.RGBA) (s score) {
	var frame *image.RGBA
	var loaded string
	for _, want := range loadTargets(t) {
		if want.Image != loaded {
			frame, loaded = alter(loadPNG(t, filepath.Join(corpusDir, want.Image))), want.Image
		}
		e, err := r.Locate(t.Context(), frame, Query{Roles: []Role{Role(want.Role)}, Caption: want.Caption})
		_, missing := errors.AsType[*NotFoundError](err)
		if _, ambiguous := errors.AsType[*AmbiguousError](err); err != nil && !missing && !ambiguous {
			t.Fatal(err)
		}
		if want.Absent {
			if s.absent++; err == nil {
				s.invented++
				t.Logf("%s: the absent %q is found: %s", want.Image, want.Caption, e)
			}
			continue
		}
		switch s.present++; {
		case err != nil:
			t.Logf("%s: %.230v", want.Image, err)
		case e.Point.Mul(100).Div(percent).In(image.Rect(want.Box[0], want.Box[1], want.Box[2], want.Box[3])):
			s.hit++
		default:
			s.wrong++
			t.Logf("%s: %s is outside %v", want.Image, e, want.Box)
		}
	}
	t.Log(s)
	return s
}

func TestCorpusTargets(t *testing.T) {
	s := locateCorpus(t, newReader(t), 100, func(frame *image.RGBA) *image.RGBA { return frame })
	if 100*s.hit < 92*s.present || 100*s.wrong >= s.present || s.invented > 0 {
		t.Error("want at least 92% hit, under 1% in a wrong place and no absent target found")
	}
}

// TestCorpusAltered shows whether the rules hold beyond the pixels that they were written for.
func TestCorpusAltered(t *testing.T) {
	if !*wide {
		t.Skip("run with -wide")
	}
	r := newReader(t)
	check := func(name string, percent int, alter func(*image.RGBA) *image.RGBA) {
		t.Run(name, func(t *testing.T) {
			if s := locateCorpus(t, r, percent, alter); 100*s.wrong >= s.present || s.invented > 0 {
				t.Error("want under 1% in a wrong place and no absent target found")
			}
		})
	}
	check("inverted", 100, inverted)
	for _, percent := range []int{125, 150, 200} {
		check(fmt.Sprint(percent), percent, func(frame *image.RGBA) *image.RGBA { return rescaled(frame, percent) })
	}
}

func rescaled(frame *image.RGBA, percent int) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: frame.Rect.Size().Mul(percent).Div(100)})
	draw.CatmullRom.Scale(out, out.Rect, frame, frame.Rect, draw.Src, nil)
	return out
}

func inverted(frame *image.RGBA) *image.RGBA {
	out := image.NewRGBA(frame.Rect)
	for i, value := range frame.Pix {
		if out.Pix[i] = value; i%4 != 3 {
			out.Pix[i] = 255 - value
		}
	}
	return out
}
