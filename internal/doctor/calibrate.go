package doctor

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/family"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/picture"
	"oko/parser"
	"oko/prompt"
	"oko/scenarios"
)

// A mark is placed by fractions of the image. No two share a row or a column, and none is on the
// diagonal, so that a wrong scale and swapped axes both show.
type mark struct {
	name   string
	colour color.RGBA
	x, y   float64
}

var marks = []mark{
	{"red", color.RGBA{R: 220, A: 255}, 0.84, 0.22},
	{"blue", color.RGBA{B: 220, A: 255}, 0.18, 0.79},
	{"green", color.RGBA{G: 160, A: 255}, 0.66, 0.88},
}

// tolerance is how far off, as a fraction of a side, an answer may be and still hit a button.
const tolerance = 0.015

func drawMarks(size image.Point) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(img, img.Bounds(), image.White, image.Point{}, draw.Src)
	half := max(4, min(size.X, size.Y)/50)
	for _, m := range marks {
		centre := image.Pt(int(m.x*float64(size.X)), int(m.y*float64(size.Y)))
		draw.Draw(img, image.Rectangle{centre, centre}.Inset(-half), image.NewUniform(m.colour), image.Point{}, draw.Src)
	}
	return img
}

// checkModel has a model point at the marks, through the prompt and the parser that a task would use.
func checkModel(ctx context.Context, p model.Provider, screen image.Point, tell func(Finding)) {
	subject := modelSubject + fmt.Sprintf("%s (%s)", p.Model, p.Family)
	say := func(f Finding) {
		f.Subject = subject
		tell(f)
	}
	sent, space := p.Geometry(screen)
	frame, err := picture.PNG(drawMarks(sent))
	if err != nil {
		say(Finding{Level: Problem, Detail: err.Error()})
		return
	}
	// Retries of a slow model take minutes, which must not pass in silence.
	client := model.New([]model.Provider{p}, func(message string) { tell(Finding{Level: Note, Subject: "request", Detail: message}) })
	var answers []scenarios.Point
	for i, m := range marks {
		answer, err := client.Ask(ctx, func(model.Provider, bool) ([]prompt.Message, error) {
			return prompt.Build(prompt.Request{Family: string(p.Family), Task: "Click the centre of the " + m.name + " square.", Space: space, Frame: frame, NoStepBack: p.NoStepBack})
		})
		if err != nil {
			say(Finding{Level: Problem, Detail: lang.Sprintf("a request with an image fails: %s", err), Fix: lang.Text("check the address and the key, and that this model takes images")})
			return
		}
		if i == 0 {
			say(Finding{Level: OK, Detail: lang.Text("accepts requests with images")})
		}
		at, ok := pointed(p.Family, answer)
		if !ok {
			say(whyNoPoint(answer))
			return
		}
		answers = append(answers, at)
	}
	say(diagnose(answers, sent, space))
}

const useAnotherModel = "no setting mends this: use a model that is trained to point at interfaces, such as Qwen3-VL, UI-TARS or GLM-V (docs/models.md)"

// whyNoPoint tells a setting at fault from a model that cannot do it.
func whyNoPoint(answer model.Answer) Finding {
	said := lang.Sprintf("; it said: «%s»", excerpt.Line(answer.Text, 300))
	switch {
	case answer.Cut:
		return Finding{Level: Problem, Detail: lang.Sprintf("its reply reached the token limit before any click%s", said),
			Fix: lang.Text("for a reasoning model raise `maxTokens:`, or turn its thinking off with `body:`, in oko.yaml; one that only rambles cannot point")}
	case answer.Unusable != "":
		return Finding{Level: Problem, Detail: lang.Sprintf("it gave no usable reply: %s", answer.Unusable), Fix: lang.Text("use another model or provider")}
	}
	var readable []string
	for _, f := range family.All() {
		if _, ok := pointed(f, answer); ok {
			readable = append(readable, string(f))
		}
	}
	if len(readable) > 0 {
		return Finding{Level: Problem, Detail: lang.Sprintf("it clicks in another action language%s", said),
			Fix: lang.Sprintf("set --family, or `family:` in oko.yaml, to %s", strings.Join(readable, lang.Text(" or ")))}
	}
	return Finding{Level: Problem, Detail: lang.Sprintf("asked to click a square, it names no position%s", said), Fix: lang.Text(useAnotherModel)}
}

// pointed returns the model's own numbers: in a space as large as the screen, the parser maps nothing.
func pointed(f family.Family, answer model.Answer) (scenarios.Point, bool) {
	unmapped := image.Pt(picture.MaxSide, picture.MaxSide)
	reply, err := parser.Parse(answer.Text, parser.Options{Family: string(f), Screen: unmapped, Sent: unmapped, Space: unmapped})
	i := slices.IndexFunc(reply.Steps, func(s scenarios.Step) bool { return s.At != nil && s.Action != scenarios.Zoom })
	if err != nil || answer.Unusable != "" || i < 0 {
		return scenarios.Point{}, false
	}
	return *reply.Steps[i].At, true
}

// miss is the worst error of the answers if their range is space, as a fraction of a side.
func miss(answers []scenarios.Point, space image.Point) float64 {
	worst := 0.0
	for i, a := range answers {
		worst = max(worst, math.Abs(float64(a.X)/float64(space.X)-marks[i].x), math.Abs(float64(a.Y)/float64(space.Y)-marks[i].y))
	}
	return worst
}

// fit is the range that explains the answers best, by least squares on each axis.
func fit(answers []scenarios.Point) image.Point {
	var xm, xx, ym, yy float64
	for i, a := range answers {
		m := marks[i]
		xm, xx, ym, yy = xm+float64(a.X)*m.x, xx+m.x*m.x, ym+float64(a.Y)*m.y, yy+m.y*m.y
	}
	return image.Pt(max(1, int(math.Round(xm/xx))), max(1, int(math.Round(ym/yy))))
}

func diagnose(answers []scenarios.Point, sent, expected image.Point) Finding {
	if worst := miss(answers, expected); worst <= tolerance {
		return Finding{Level: OK, Detail: lang.Sprintf("points in %s, within %.0f px", describeSpace(sent, expected), worst*float64(sent.X))}
	}
	wrong := lang.Sprintf("its clicks would miss: Oko expects %s, but ", describeSpace(sent, expected))
	for _, c := range []family.Coordinates{family.Grid, family.Pixels, family.QwenPixels} {
		if space := c.Space(sent); miss(answers, space) <= tolerance {
			return Finding{Level: Problem, Detail: lang.Sprintf("%sit points in %s", wrong, describeSpace(sent, space)), Fix: lang.Sprintf("set `coordinates: %s` for this provider in oko.yaml", c)}
		}
	}
	if view := fit(answers); miss(answers, view) <= tolerance {
		detail, fix := explainView(view, sent, expected)
		return Finding{Level: Problem, Detail: wrong + detail, Fix: fix}
	}
	swapped := make([]scenarios.Point, len(answers))
	for i, a := range answers {
		swapped[i] = scenarios.Point{X: a.Y, Y: a.X}
	}
	if miss(swapped, fit(swapped)) <= tolerance {
		return Finding{Level: Problem, Detail: lang.Sprintf("%sit puts y before x", wrong), Fix: lang.Text("set `family: gemini` for this provider in oko.yaml")}
	}
	return Finding{Level: Problem, Detail: wrong + lang.Sprintf("its answers %v fit no coordinate space", answers), Fix: lang.Text(useAnotherModel)}
}

// explainView accounts for answers that are true to an image of another size than the one sent.
func explainView(view, sent, expected image.Point) (detail, fix string) {
	size := picture.Size(view)
	if stretch := float64(view.X*sent.Y) / float64(view.Y*sent.X); math.Abs(stretch-1) > 0.05 || min(view.X, view.Y) < picture.MinSide {
		return lang.Sprintf("its numbers run to about %s, which are not the image's proportions", size), lang.Text("turn the server's resize off if it has one, or use another model")
	}
	settings := fmt.Sprintf("`image: %s`", size)
	if expected == family.Grid.Space(sent) {
		settings += lang.Text(" and `coordinates: pixels`")
	}
	settings += lang.Text(" for this provider")
	if view.X > sent.X {
		// Oko never enlarges a screenshot.
		settings = lang.Sprintf("`screen: %s`, and %s,", size, settings)
	}
	return lang.Sprintf("the server seems to resize the image to about %s", size), lang.Sprintf("set %s in oko.yaml, or turn the server's resize off", settings)
}

func describeSpace(sent, space image.Point) string {
	switch space {
	case family.Grid.Space(sent):
		return lang.Text("the 0-1000 grid")
	case sent:
		return lang.Sprintf("pixels of the %s image sent", picture.Size(sent))
	}
	return lang.Sprintf("pixels of the image after Qwen's resize to %s", picture.Size(space))
}
