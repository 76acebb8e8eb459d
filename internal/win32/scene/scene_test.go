package scene

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
)

var (
	red, green, blue = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}
	black            = color.RGBA{A: 255}
)

// window has an invisible border of 2 pixels and a title bar of 10.
func window(handle uintptr, x0, y0, x1, y1 int, change ...func(*Window)) Window {
	w := Window{Handle: handle, Shown: image.Rect(x0, y0, x1, y1), Client: image.Rect(x0, y0+10, x1, y1)}
	w.Frame = w.Shown.Inset(-2)
	for _, apply := range change {
		apply(&w)
	}
	return w
}

func foreign(w *Window)      { w.Foreign = true }
func popup(w *Window)        { w.Popup = true }
func clickThrough(w *Window) { w.ClickThrough = true }

func filled(size image.Point, c color.RGBA) *image.RGBA {
	return paint(image.NewRGBA(image.Rectangle{Max: size}), image.Rectangle{Max: size}, c)
}

func paint(picture *image.RGBA, area image.Rectangle, c color.RGBA) *image.RGBA {
	draw.Draw(picture, area, image.NewUniform(c), image.Point{}, draw.Src)
	return picture
}

func expect(t *testing.T, frame *image.RGBA, colours map[image.Point]color.RGBA) {
	t.Helper()
	for at, want := range colours {
		if got := frame.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestClicksAndKeysFindTheirWindow(t *testing.T) {
	stack := Stack{
		window(1, 0, 0, 100, 100), window(2, 20, 20, 80, 80), window(3, 0, 0, 30, 30, func(w *Window) { w.Disabled = true }),
		window(4, 70, 70, 120, 120, popup), window(5, 0, 0, 200, 200, clickThrough), window(6, 150, 0, 200, 50, foreign),
	}
	for at, want := range map[image.Point]uintptr{{19, 50}: 1, {20, 50}: 2, {25, 25}: 3, {75, 75}: 4, {130, 130}: 0, {160, 10}: 6} {
		if got, _ := stack.At(at); got.Handle != want {
			t.Errorf("%v falls on %d, want %d", at, got.Handle, want)
		}
	}
	if front, _ := stack.Front(); front.Handle != 2 {
		t.Errorf("%d is in front", front.Handle)
	}
}

func TestComposeFollowsTheOrderScaleAndTransparency(t *testing.T) {
	stack := Stack{
		window(1, -10, -10, 60, 60), window(2, 30, 30, 90, 90), window(3, 0, 0, 100, 100),
		window(4, 0, 0, 20, 20, func(w *Window) { w.Transparency = 128 }),
	}
	halfScale := paint(filled(image.Pt(32, 32), green), image.Rect(16, 16, 32, 32), blue)
	frame := filled(image.Pt(100, 100), black)
	stack.Compose(frame, map[uintptr]*image.RGBA{1: filled(image.Pt(74, 74), red), 2: halfScale, 4: filled(image.Pt(24, 24), black)})
	expect(t, frame, map[image.Point]color.RGBA{
		{29, 29}: red, {30, 30}: green, {57, 57}: green, {62, 62}: blue, {89, 89}: blue, {90, 90}: Background, {61, 5}: Background,
		{5, 5}: {R: 128, A: 255},
	})
}

func TestMaskShowsOnlyOwnWindows(t *testing.T) {
	stack := Stack{
		window(1, 0, 0, 100, 100, foreign), window(2, 10, 10, 60, 60), window(3, 50, 50, 70, 70, foreign),
		window(4, 0, 0, 100, 100, foreign, clickThrough), window(5, 80, 80, 100, 100, func(w *Window) { w.Transparency = 1 }),
	}
	frame := filled(image.Pt(100, 100), black)
	stack.Mask(frame, filled(image.Pt(100, 100), red))
	expect(t, frame, map[image.Point]color.RGBA{{9, 9}: Background, {10, 10}: red, {49, 59}: red, {55, 55}: Background, {90, 90}: Background})
}

func TestCoverIsAForeignWindowThatHidesSomething(t *testing.T) {
	own := window(1, 0, 0, 100, 100)
	for name, c := range map[string]struct {
		stack Stack
		want  bool
	}{
		"above":        {Stack{own, window(2, 50, 50, 150, 150, foreign)}, true},
		"under a menu": {Stack{own, window(2, 50, 50, 150, 150, foreign), window(3, 0, 0, 40, 40, popup)}, true},
		"below":        {Stack{window(2, 50, 50, 150, 150, foreign), own}, false},
		"a sliver":     {Stack{own, window(2, 97, 0, 150, 150, foreign)}, false},
		"an overlay":   {Stack{own, window(2, 0, 0, 150, 150, foreign, clickThrough)}, false},
		"the taskbar":  {Stack{own, window(2, 0, 70, 150, 150, foreign, func(w *Window) { w.Class = "Shell_TrayWnd" })}, false},
	} {
		if _, got := c.stack.Cover(); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestBlankIsOneColourOrAFrameAroundBlack(t *testing.T) {
	w, size, client := window(1, 100, 100, 160, 160), image.Pt(64, 64), image.Rect(2, 12, 62, 62)
	for name, c := range map[string]struct {
		picture *image.RGBA
		want    bool
	}{
		"black":                  {filled(size, black), true},
		"one colour":             {filled(size, red), true},
		"a frame around black":   {paint(filled(size, red), client, black), true},
		"the same at half scale": {paint(filled(size.Div(2), red), image.Rect(1, 6, 31, 31), black), true},
		"an empty page":          {paint(filled(size, red), client, green), false},
		"a dot on black":         {paint(filled(size, black), image.Rect(30, 30, 31, 31), green), false},
	} {
		if got := w.Blank(c.picture); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
	if w.MayBeBlank() || window(2, 0, 0, 50, 50, popup).MayBeBlank() || !window(3, 0, 0, 1, 11).MayBeBlank() {
		t.Error("a window or a list must be captured, and a speck need not")
	}
}

func TestRescaleReachesEveryPixel(t *testing.T) {
	own := image.Rect(100, 40, 200, 140)
	for _, percent := range []int{100, 125, 150, 200} {
		physical := image.Rectangle{Min: own.Min.Mul(percent).Div(100), Max: own.Max.Mul(percent).Div(100)}
		for n := range own.Dx() {
			p := own.Min.Add(image.Pt(n, n))
			if back := Rescale(Rescale(p, own, physical), physical, own); back != p {
				t.Errorf("at %d%%, %v comes back as %v", percent, p, back)
			}
		}
	}
}
