// Package film turns a run's frames into an animated GIF, for a bug report or a chat.
package film

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"oko/internal/excerpt"
	"oko/internal/imagefile"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
)

const (
	// mostSteps bounds memory, as a GIF is encoded whole. A long run's end is what explains it.
	mostSteps     = 100
	captionHeight = 48
	// Delays are in hundredths of a second.
	aimDelay, resultDelay, endDelay = 60, 90, 300
)

var (
	ink    = color.RGBA{0x24, 0x29, 0x2f, 0xff}
	marker = color.RGBA{0xe5, 0x3e, 0x30, 0xff}
	paints = map[verdict.Status]color.RGBA{verdict.Passed: {0x1a, 0x7f, 0x37, 0xff}, verdict.Failed: {0xb4, 0x23, 0x18, 0xff}}
)

// Make returns the film of the run in a folder: each step's target, what came of it, and at last the verdict.
func Make(dir string) ([]byte, error) {
	summary, err := report.ReadSummary(dir)
	if err != nil {
		return nil, err
	}
	regular, _ := opentype.Parse(goregular.TTF) // it is compiled in
	face, err := opentype.NewFace(regular, &opentype.FaceOptions{Size: 22, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	r := reel{dir: dir, face: face}
	steps := report.ReadSteps(os.DirFS(dir))
	for _, step := range steps[max(0, len(steps)-mostSteps):] {
		if step.At != nil && !step.Check {
			err = r.shoot(step.Before, step, true)
		}
		if err = cmp.Or(err, r.shoot(cmp.Or(step.After, step.Before), step, false)); err != nil {
			return nil, err
		}
	}
	if len(r.Image) == 0 {
		return nil, lang.Errorf("%s holds no steps with frames: name the folder of one task or scenario", dir)
	}
	// Every step may have passed in a run that did not.
	ending := summary.Status.In(lang.Current()) + ": " + summary.Name
	if summary.Error != nil {
		ending = summary.Status.In(lang.Current()) + ": " + summary.Error.Message
	}
	final := *r.last
	final.Pix = bytes.Clone(final.Pix)
	r.add(&final, ending, cmp.Or(paints[summary.Status], ink), endDelay)
	var out bytes.Buffer
	err = gif.EncodeAll(&out, &r.GIF)
	return out.Bytes(), err
}

type reel struct {
	gif.GIF
	dir  string
	face font.Face
	last *image.RGBA
}

// shoot adds a frame with the step's caption, and with its point if it is about to be aimed.
func (r *reel) shoot(name string, step journal.Step, aiming bool) error {
	if !filepath.IsLocal(name) {
		return nil
	}
	frame, err := imagefile.Read(filepath.Join(r.dir, name))
	if err != nil {
		return err
	}
	shot := image.NewRGBA(image.Rect(0, 0, frame.Rect.Dx(), frame.Rect.Dy()+captionHeight))
	if r.last != nil {
		shot = image.NewRGBA(r.last.Rect)
	}
	draw.Draw(shot, shot.Rect, frame, frame.Rect.Min, draw.Src)
	paint, delay := ink, resultDelay
	switch {
	case aiming:
		delay = aimDelay
		ring(shot, image.Pt(step.At.X, step.At.Y))
	case step.Check || step.Status == verdict.Failed:
		paint = cmp.Or(paints[step.Status], ink)
		if len(step.Box) == 4 {
			outline(shot, image.Rect(step.Box[0], step.Box[1], step.Box[2], step.Box[3]), paint)
		}
	}
	caption := strconv.Itoa(step.Index) + ". " + step.Description
	if step.Error != "" && !aiming {
		caption += ": " + step.Error
	}
	r.add(shot, caption, paint, delay)
	return nil
}

func (r *reel) add(shot *image.RGBA, caption string, paint color.RGBA, delay int) {
	bar := image.Rect(0, shot.Rect.Max.Y-captionHeight, shot.Rect.Max.X, shot.Rect.Max.Y)
	draw.Draw(shot, bar, image.NewUniform(paint), image.Point{}, draw.Src)
	(&font.Drawer{Dst: shot, Src: image.White, Face: r.face, Dot: fixed.P(16, bar.Max.Y-16)}).DrawString(excerpt.Line(caption, 200))

	r.Image, r.Delay = append(r.Image, reduce(shot, r.last)), append(r.Delay, delay)
	r.last = shot
}

func ring(img *image.RGBA, centre image.Point) {
	const inner, outer = 16, 21
	for y := -outer; y <= outer; y++ {
		for x := -outer; x <= outer; x++ {
			if d := x*x + y*y; inner*inner <= d && d <= outer*outer {
				img.SetRGBA(centre.X+x, centre.Y+y, marker)
			}
		}
	}
}

func outline(img *image.RGBA, box image.Rectangle, paint color.RGBA) {
	inner, outer := box.Inset(-2), box.Inset(-5).Intersect(img.Rect)
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			if !image.Pt(x, y).In(inner) {
				img.SetRGBA(x, y, paint)
			}
		}
	}
}
