package review

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"

	"oko/internal/findings"
	"oko/internal/lang"
	"oko/perception"
)

// The kinds of finding that Compare gives.
const (
	Changed       findings.Kind = "changed"
	BaselineSize  findings.Kind = "baseline-size"
	BaselineScale findings.Kind = "baseline-scale"
)

// mostChanges is how many are told one by one.
const mostChanges = 25

// Comparison is what changed since a baseline.
type Comparison struct {
	// Findings are errors, with boxes on the new frame and no Image. There are none if the pictures agree.
	Findings []findings.Finding

	baseline, frame *image.RGBA
	masks           []image.Rectangle
	// boxes are the changed places on the baseline and on the frame.
	boxes [2][]image.Rectangle
}

// Compare says in words how a frame differs from its baseline, apart from a caret, smoothing and the masks.
// Both have their corner at the origin.
func Compare(ctx context.Context, baseline, frame *image.RGBA, masks []image.Rectangle, reader *perception.Reader, language lang.Language) (Comparison, error) {
	c := Comparison{baseline: baseline, frame: frame, masks: masks}
	sameSize := baseline.Rect == frame.Rect
	var diff difference
	if sameSize {
		if diff = differenceOf(baseline, frame, masks); diff.sure == nil && diff.doubtful == nil {
			return c, nil
		}
	}
	var scenes [2]perception.Scene
	var lines [2][]perception.Line
	for i, img := range []*image.RGBA{baseline, frame} {
		var err error
		if scenes[i], err = reader.Scan(ctx, img); err == nil {
			lines[i], err = reader.Read(ctx, img)
		}
		if err != nil {
			return c, err
		}
	}

	percent := scaleOf(lines[0], lines[1])
	scaled := language.Sprintf("The baseline is of another scale: the picture is drawn at about %d%% of it", percent)
	switch was, is := baseline.Rect.Size(), frame.Rect.Size(); {
	case !sameSize:
		message := language.Sprintf("The baseline is of another size: %dx%d, and the picture is %dx%d", was.X, was.Y, is.X, is.Y)
		if percent != 100 {
			message += ". " + scaled
		}
		c.add(BaselineSize, change{message: message})
	case percent != 100:
		c.add(BaselineScale, change{message: scaled})
	default:
		regions := slices.Concat(diff.sure, rewritten(lines, diff.doubtful, masks))
		changes := (&describer{Language: language, regions: regions, masks: masks}).describe(scenes[0], scenes[1])
		if len(changes) > mostChanges {
			rest := merged(changes[mostChanges:], language.Sprintf("More changes: %d", len(changes)-mostChanges))
			changes = append(changes[:mostChanges], rest)
		}
		for _, one := range changes {
			c.add(Changed, one)
		}
	}
	return c, nil
}

func (c *Comparison) add(kind findings.Kind, one change) {
	box := c.frame.Rect
	for side, place := range []image.Rectangle{one.was, one.is} {
		if !place.Empty() {
			box, c.boxes[side] = place, append(c.boxes[side], place)
		}
	}
	c.Findings = append(c.Findings, findings.Finding{Kind: kind, Severity: findings.Error, Message: one.message, Box: box, Key: string(kind) + ":" + one.message})
}

// rewritten keeps the regions in which the text reads differently.
func rewritten(lines [2][]perception.Line, regions, masks []image.Rectangle) []image.Rectangle {
	return slices.DeleteFunc(slices.Clone(regions), func(region image.Rectangle) bool {
		var texts [2]string
		for side := range texts {
			for _, line := range lines[side] {
				if line.Box.Overlaps(region) && !slices.ContainsFunc(masks, line.Box.In) {
					texts[side] += strings.Join(strings.Fields(line.Text), "")
				}
			}
		}
		return texts[0] == texts[1] || perception.SameText(texts[0], texts[1]) && count(texts[0], isComma) == count(texts[1], isComma)
	})
}

func isComma(c rune) bool { return c == ',' }

// scaleOf compares the widths of the same words, in steps of 5%. It is 100 unless most of them have grown or shrunk alike.
func scaleOf(old, now []perception.Line) int {
	const leastLines, leastShift = 3, 0.08
	var ratios []float64
	for _, a := range old {
		if i := slices.IndexFunc(now, func(b perception.Line) bool { return a.Text == b.Text }); i >= 0 && letters(a.Text) > 3 {
			ratios = append(ratios, float64(now[i].Box.Dx())/float64(a.Box.Dx()))
		}
	}
	if slices.Sort(ratios); len(ratios) < leastLines {
		return 100
	}
	if low, high := ratios[len(ratios)/4], ratios[len(ratios)*3/4]; low < 1+leastShift && high > 1-leastShift {
		return 100
	}
	return 5 * int(math.Round(20*ratios[len(ratios)/2]))
}
