package doctor

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oko/internal/family"
	"oko/internal/model"
	mt "oko/internal/model/modeltest"
	"oko/internal/picture"
)

// pointer is a model that finds the square in the image that it was sent, and answers in a range of its own.
func pointer(form string, space func(sent image.Point) image.Point) mt.Turn {
	return mt.Think(func(r mt.Request) string {
		frame := r.Frame()
		size := frame.Bounds().Size()
		m := marks[slices.IndexFunc(marks, func(m mark) bool { return strings.Contains(r.Text, m.name+" square") })]
		var square image.Rectangle
		for y := 0; y < size.Y; y += 2 {
			for x := 0; x < size.X; x += 2 {
				if frame.At(x, y) == m.colour {
					square = square.Union(image.Rect(x, y, x+2, y+2))
				}
			}
		}
		at := centre(square)
		return fmt.Sprintf(form, at.X*space(size).X/size.X, at.Y*space(size).Y/size.Y)
	})
}

const native = "Thought: there.\nAction: CLICK(%d, %d)"

var small = image.Pt(640, 384)

func fixed(x, y int) func(image.Point) image.Point {
	return func(image.Point) image.Point { return image.Pt(x, y) }
}

func calibrate(t *testing.T, turn mt.Turn, p model.Provider, screen image.Point) (findings []Finding, last Finding) {
	t.Helper()
	p.BaseURL, p.Model = mt.Start(t, turn).URL, "scripted"
	checkModel(t.Context(), p, screen, func(f Finding) { findings = append(findings, f) })
	return findings, findings[len(findings)-1]
}

func TestCalibration(t *testing.T) {
	pixels, grid := family.Pixels.Space, family.Grid.Space
	const uiTARS = "Thought: there.\nAction: click(start_box='(%d,%d)')"
	for name, c := range map[string]struct {
		turn   mt.Turn
		family family.Family
		level  Level
		words  string
	}{
		"pixels":               {pointer(native, pixels), family.Native, OK, "pixels of the 640x384 image"},
		"grid":                 {pointer(uiTARS, grid), family.UITARS10, OK, "0-1000 grid"},
		"an unexpected grid":   {pointer(native, grid), family.Native, Problem, "`coordinates: grid`"},
		"unexpected pixels":    {pointer(uiTARS, pixels), family.UITARS10, Problem, "`coordinates: pixels`"},
		"y first":              {pointer("Action: CLICK(%[2]d, %[1]d)", grid), family.Native, Problem, "y before x"},
		"a square view":        {pointer(native, fixed(448, 448)), family.Native, Problem, "not the image's proportions"},
		"always the same spot": {mt.Say("Action: CLICK(320, 192)"), family.Native, Problem, "trained to point"},
		"prose":                {mt.Say("1."), family.Native, Problem, "«1.» no setting mends this"},
		"another language":     {mt.Say("<|begin_of_box|>left_click(start_box='[1,2]')<|end_of_box|>"), family.Native, Problem, "to glm-v"},
		"endless thought":      {mt.Raw(200, `{"choices":[{"finish_reason":"length","message":{"content":"hm"}}]}`), family.Native, Problem, "`maxTokens:`"},
	} {
		findings, aim := calibrate(t, c.turn, model.Provider{Family: c.family}, small)
		if len(findings) != 2 || findings[0].Level != OK || aim.Level != c.level || !strings.Contains(aim.Detail+" "+aim.Fix, c.words) {
			t.Errorf("%s: %+v, want %s with %q", name, findings, c.level, c.words)
		}
	}
	findings, f := calibrate(t, mt.Raw(400, `{"error":"image input is not supported"}`), model.Provider{Family: family.Native}, small)
	if len(findings) != 1 || f.Level != Problem || !strings.Contains(f.Detail, "image input is not supported") {
		t.Errorf("a model with no eyes: %+v", findings)
	}
}

func TestTheAdviceOnAHiddenResizeWorks(t *testing.T) {
	toWidth := func(width int) func(image.Point) image.Point {
		return func(sent image.Point) image.Point { return image.Pt(width, sent.Y*width/sent.X) }
	}
	for _, c := range []struct {
		width    int
		expected family.Coordinates
	}{{500, family.Pixels}, {800, family.Pixels}, {500, family.Grid}} {
		turn, p, screen := pointer(native, toWidth(c.width)), model.Provider{Family: family.Native, Coordinates: c.expected}, small
		_, aim := calibrate(t, turn, p, screen)
		if aim.Level != Problem || !strings.Contains(aim.Detail, "seems to resize") {
			t.Fatalf("%+v: %+v", c, aim)
		}
		for _, setting := range regexp.MustCompile("`(\\w+): (\\w+)`").FindAllStringSubmatch(aim.Fix, -1) {
			if size := map[string]*image.Point{"image": &p.Image, "screen": &screen}[setting[1]]; size == nil {
				p.Coordinates = family.Coordinates(setting[2])
			} else if err := (*picture.Size)(size).UnmarshalText([]byte(setting[2])); err != nil {
				t.Fatal(err)
			}
		}
		if _, again := calibrate(t, turn, p, screen); again.Level != OK {
			t.Errorf("%+v: after %q: %+v", c, aim.Fix, again)
		}
	}
}
