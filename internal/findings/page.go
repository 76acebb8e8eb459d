package findings

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"image"
	"image/png"
	"os"
	"slices"
	"time"

	"oko/internal/report"
	"oko/internal/verdict"
)

//go:embed page.html
var pageText string

var pageTemplate = template.Must(template.New("").Parse(pageText))

type page struct {
	Report
	Head template.HTML
	// Cards have findings or a remark, and the Clean ones have neither.
	Cards, Clean []card
}

type card struct {
	Subject
	// Size is zero for a subject with no picture.
	Size  image.Point
	Marks []mark
}

// mark is a finding with its number on the page.
type mark struct {
	Finding
	Number int
	// Outline is drawn around the finding. Crop is enlarged beside its text, unless the finding is large.
	Outline, Crop image.Rectangle
	// Tag is where the number stands.
	Tag image.Rectangle
}

// Say translates to the report's language.
func (p page) Say(message string) string { return p.Lang.Translate(message) }

// Count is the number of findings of a severity.
func (p page) Count(s Severity) int { return Count(p.Findings, s) }

// Took is the duration, rounded.
func (p page) Took() string { return p.Lang.Sprintf("%s", p.Duration.Round(100*time.Millisecond)) }

// Weight names a severity.
func (p page) Weight(s Severity) string { return s.In(p.Lang) }

// Meaning says what the verdict rests on.
func (p page) Meaning() string {
	switch {
	case p.Status() == verdict.Failed:
		return p.Say("Errors were found")
	case p.Reason != nil:
		return p.Say("The work was not finished")
	case len(p.Findings) > 0:
		return p.Say("No error was found; something is worth a look")
	}
	return p.Say("Nothing was found")
}

func (r Report) writePage(folder *report.Folder, groups []group) error {
	head, err := report.Head(r.Status(), r.Name, r.Lang)
	if err != nil {
		return err
	}
	p := page{Report: r, Head: head}
	number := 0
	for _, g := range slices.SortedStableFunc(slices.Values(groups), byHeaviest) {
		c := card{Subject: g.Subject}
		c.Title, c.Picture = cmp.Or(c.Title, c.Image), cmp.Or(c.Picture, c.Image)
		c.Size = sizeOf(folder, c.Picture)
		for _, f := range g.Findings {
			number++
			c.Marks = append(c.Marks, markOf(f, number, c.Size))
		}
		if c.Marks != nil || c.Remark != "" {
			p.Cards = append(p.Cards, c)
		} else if c.Size != (image.Point{}) {
			p.Clean = append(p.Clean, c)
		}
	}
	var out bytes.Buffer
	if err := pageTemplate.Execute(&out, p); err != nil {
		return err
	}
	return folder.Write(report.PageFile, out.Bytes())
}

func byHeaviest(a, b group) int {
	if len(a.Findings) == 0 || len(b.Findings) == 0 {
		return len(b.Findings) - len(a.Findings)
	}
	return byWeight(a.Findings[0], b.Findings[0])
}

func markOf(f Finding, number int, size image.Point) mark {
	m, whole := mark{Finding: f, Number: number}, image.Rectangle{Max: size}
	if f.Box.Intersect(whole).Empty() {
		return m
	}
	m.Outline = f.Box.Inset(-4).Intersect(whole.Inset(1))
	side := max(18, size.X/50)
	m.Tag = image.Rect(0, 0, side*3/2, side).Add(image.Pt(m.Outline.Min.X, max(m.Outline.Min.Y-side, 0)))
	if margin := image.Pt(50, 12); f.Box.Dy() < 80 && f.Box.Dx() < 600 {
		m.Crop = image.Rectangle{f.Box.Min.Sub(margin), f.Box.Max.Add(margin)}.Intersect(whole)
	}
	return m
}

func sizeOf(folder *report.Folder, name string) image.Point {
	file, err := os.OpenInRoot(folder.Dir, name)
	if err != nil {
		return image.Point{}
	}
	defer func() { _ = file.Close() }()
	config, _ := png.DecodeConfig(file) // what is no picture has no size, and is not shown
	return image.Pt(config.Width, config.Height)
}
