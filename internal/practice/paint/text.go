package paint

import (
	"image"
	"image/draw"
	"math"
	"strings"

	"github.com/go-fonts/liberation/liberationsansbold"
	"github.com/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Style is the look of a text.
type Style struct {
	Size  int
	Bold  bool
	Color Color
}

// In returns the style in another colour.
func (s Style) In(c Color) Style { return Style{s.Size, s.Bold, c} }

type faceKey struct {
	size int
	bold bool
}

// face keeps the glyphs that it has rasterised. They sit on whole pixels, as in 1C.
type face struct {
	font.Face
	glyphs map[rune]glyph
}

type glyph struct {
	mask    *image.Alpha
	advance int
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err) // the fonts are part of the program
	}
	return v
}

func (c *Canvas) face(s Style) *face {
	key := faceKey{s.Size, s.Bold}
	if c.faces[key] == nil {
		ttf := liberationsansregular.TTF
		if s.Bold {
			ttf = liberationsansbold.TTF
		}
		options := &opentype.FaceOptions{Size: float64(s.Size) * c.scale, DPI: 72}
		c.faces[key] = &face{must(opentype.NewFace(must(opentype.Parse(ttf)), options)), map[rune]glyph{}}
	}
	return c.faces[key]
}

func (f *face) glyph(r rune) glyph {
	g, known := f.glyphs[r]
	if !known {
		bounds, mask, at, advance, _ := f.Glyph(fixed.Point26_6{}, r)
		g = glyph{image.NewAlpha(bounds), (advance + 12).Round()}
		if mask != nil {
			draw.Draw(g.mask, bounds, mask, at, draw.Src)
		}
		f.glyphs[r] = g
	}
	return g
}

// Width measures a text.
func (c *Canvas) Width(text string, s Style) int {
	f, width := c.face(s), 0
	for _, r := range text {
		width += f.glyph(r).advance
	}
	return int(math.Ceil(float64(width) / c.scale))
}

// Text draws one line that starts at x and is centred on y.
func (c *Canvas) Text(x, y int, text string, s Style) {
	f, ink := c.face(s), image.NewUniform(s.Color.rgba())
	dot := image.Pt(c.px(x), c.px(y)+int(math.Round(float64(s.Size)*c.scale*0.35)))
	for _, r := range text {
		g := f.glyph(r)
		draw.DrawMask(c.clip, g.mask.Rect.Add(dot), ink, image.Point{}, g.mask, g.mask.Rect.Min, draw.Over)
		dot.X += g.advance
	}
}

// Fitting counts the leading characters that fit in a width.
func (c *Canvas) Fitting(text []rune, width int, s Style) int {
	f, left := c.face(s), c.px(width)
	for i, r := range text {
		if left -= f.glyph(r).advance; left < 0 {
			return i
		}
	}
	return len(text)
}

// Shorten ends a text with an ellipsis if it is wider than width.
func (c *Canvas) Shorten(text string, width int, s Style) string {
	if c.Width(text, s) <= width {
		return text
	}
	runes := []rune(text)
	return string(runes[:c.Fitting(runes, width-c.Width("...", s), s)]) + "..."
}

// Wrap breaks a text into lines no wider than width, at spaces where it can.
func (c *Canvas) Wrap(text string, width int, s Style) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		for rest := []rune(paragraph); len(rest) > 0; {
			line := string(rest[:max(1, c.Fitting(rest, width, s))])
			if space := strings.LastIndex(line, " "); space > 0 && line != string(rest) {
				line = line[:space+1]
			}
			lines, rest = append(lines, line), rest[len([]rune(line)):]
		}
	}
	return lines
}
