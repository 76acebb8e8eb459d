package main

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"oko/internal/imagefile"
	"oko/internal/lang"
	"oko/internal/picture"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/internal/wholefile"
	"oko/perception"
)

type lookFlags struct {
	settingFlags
	json bool
	out  string
	find []string
}

func (c *cli) lookCommand() *cobra.Command {
	var f lookFlags
	cmd := &cobra.Command{
		Use:     lang.Text("look IMAGE"),
		Short:   lang.Text("List and draw the elements that Oko sees in a screenshot"),
		Example: "  oko look form.png\n  oko look form.png --json --find button:Провести --find field:Контрагент",
		Args:    oneArg,
		RunE:    func(cmd *cobra.Command, args []string) error { return c.look(cmd, &f, args[0]) },
	}
	cmd.Flags().StringVar(&f.config, "config", "", lang.Text("read settings from `FILE` instead of ./oko.yaml"))
	cmd.Flags().BoolVar(&f.json, "json", false, lang.Text("print JSON, and draw only if --out is given"))
	cmd.Flags().StringVar(&f.out, "out", "", lang.Text("write the drawing to `FILE`, as PNG (default: a new temporary file)"))
	cmd.Flags().StringArrayVar(&f.find, "find", nil, lang.Text("locate `ROLE:CAPTION`; the roles are button, field, link, tab, cell, checkbox and text"))
	return cmd
}

func (c *cli) look(cmd *cobra.Command, f *lookFlags, path string) error {
	queries, err := parseFinds(f.find)
	if err != nil {
		return err
	}
	settings, err := f.load(cmd)
	if err != nil {
		return err
	}
	frame, err := imagefile.Read(path)
	if err != nil {
		return err
	}
	if source, err := os.Stat(path); err == nil {
		if out, err := os.Stat(f.out); err == nil && os.SameFile(source, out) {
			return lang.Errorf("--out names the image itself")
		}
	}
	reader := perception.NewReader(perception.ReaderOptions{Command: settings.Tesseract})
	defer func() { _ = reader.Close() }() // it cannot fail
	scene, err := reader.Scan(cmd.Context(), frame)
	if err == nil && queries != nil {
		scene, err = c.printFound(cmd.Context(), reader, frame, queries, f.json)
	} else if err == nil {
		err = c.printScene(scene, f.json)
	}
	if err != nil {
		return verdict.Of(verdict.Cause(cmd.Context(), err))
	}
	if f.json && f.out == "" {
		return nil
	}
	drawn, err := saveDrawing(drawScene(frame, scene), f.out)
	if err == nil && !f.json {
		c.printf("Drawn in %s\n", drawn)
	}
	return err
}

func parseFinds(finds []string) (queries []perception.Query, err error) {
	for _, find := range finds {
		name, caption, _ := strings.Cut(find, ":")
		if strings.TrimSpace(caption) == "" {
			return nil, lang.Errorf("--find %q: write ROLE:CAPTION, such as button:OK", find)
		}
		role, err := perception.ParseRole(name)
		if err != nil {
			return nil, lang.Errorf("--find %q: %w", find, err)
		}
		queries = append(queries, perception.Query{Roles: []perception.Role{role}, Caption: caption})
	}
	return queries, nil
}

type seenPoint struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// printFound prints the answer to each query, and returns a scene of what was found.
func (c *cli) printFound(ctx context.Context, reader *perception.Reader, frame *image.RGBA, queries []perception.Query, asJSON bool) (found perception.Scene, err error) {
	points := make([]*seenPoint, len(queries))
	for i, q := range queries {
		e, err := reader.Locate(ctx, frame, q)
		_, missing := errors.AsType[*perception.NotFoundError](err)
		_, ambiguous := errors.AsType[*perception.AmbiguousError](err)
		switch {
		case err == nil:
			points[i], found.Elements = &seenPoint{e.Point.X, e.Point.Y}, append(found.Elements, e)
			if !asJSON {
				c.printElement(len(found.Elements), e)
			}
		case !missing && !ambiguous:
			return found, err
		case !asJSON:
			c.printf("  -  %v\n", err)
		}
	}
	if asJSON {
		return found, c.printSeen(points)
	}
	return found, nil
}

type seenElement struct {
	Role    perception.Role `json:"role"`
	Caption string          `json:"caption"`
	seenPoint
	Box     [4]int `json:"box"`
	Value   string `json:"value,omitempty"`
	Checked bool   `json:"checked,omitempty"`
	Choice  bool   `json:"choice,omitempty"`
	Default bool   `json:"default,omitempty"`
	Header  bool   `json:"header,omitempty"`
	Column  string `json:"column,omitempty"`
	Row     int    `json:"row,omitempty"`
	Group   string `json:"group,omitempty"`
	Dialog  string `json:"dialog,omitempty"`
	Covered bool   `json:"covered,omitempty"`
}

type seenDialog struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	Box   [4]int `json:"box"`
}

func (c *cli) printScene(scene perception.Scene, asJSON bool) error {
	if !asJSON {
		for i, e := range scene.Elements {
			c.printElement(i+1, e)
		}
		for _, d := range scene.Dialogs {
			c.printf("Dialog %q at %d,%d: %q\n", d.Title, d.Box.Min.X, d.Box.Min.Y, d.Text)
		}
		return nil
	}
	corners := func(r image.Rectangle) [4]int { return [4]int{r.Min.X, r.Min.Y, r.Max.X, r.Max.Y} }
	seen := struct {
		Elements []seenElement `json:"elements"`
		Dialogs  []seenDialog  `json:"dialogs"`
	}{[]seenElement{}, []seenDialog{}}
	for _, e := range scene.Elements {
		seen.Elements = append(seen.Elements, seenElement{
			e.Role, e.Caption, seenPoint{e.Point.X, e.Point.Y}, corners(e.Box), e.Value,
			e.Checked, e.Choice, e.Default, e.Header, e.Column, e.Row, e.Group, e.Dialog, e.Covered,
		})
	}
	for _, d := range scene.Dialogs {
		seen.Dialogs = append(seen.Dialogs, seenDialog{d.Title, d.Text, corners(d.Box)})
	}
	return c.printSeen(seen)
}

func (c *cli) printSeen(value any) error {
	written, err := report.JSON(value)
	c.printf("%s", written)
	return err
}

func (c *cli) printElement(number int, e perception.Element) {
	line := e.In(lang.Current())
	for _, note := range []struct {
		holds bool
		text  string
	}{
		{e.Value != "", lang.Sprintf("shows %q", e.Value)}, {e.Checked, lang.Text("checked")}, {e.Choice, lang.Text("with a list")}, {e.Default, lang.Text("default")}, {e.Header, lang.Text("header")},
	} {
		if note.holds {
			line += ", " + note.text
		}
	}
	c.printf("%3d  %s\n", number, line)
}

var roleColours = map[perception.Role]color.RGBA{
	perception.Button: {220, 0, 0, 255}, perception.Field: {0, 70, 255, 255}, perception.Link: {190, 0, 200, 255},
	perception.Tab: {235, 110, 0, 255}, perception.Cell: {0, 150, 160, 255}, perception.Checkbox: {0, 150, 0, 255},
	perception.Text: {130, 130, 130, 255},
}

// drawScene outlines each element in the colour of its role, with its number in the list and its point.
func drawScene(frame *image.RGBA, scene perception.Scene) *image.RGBA {
	out := image.NewRGBA(frame.Rect)
	copy(out.Pix, frame.Pix)
	fill := func(r image.Rectangle, c color.Color) {
		draw.Draw(out, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	outline := func(r image.Rectangle, width int, c color.Color) {
		inner := r.Inset(width)
		fill(image.Rect(r.Min.X, r.Min.Y, r.Max.X, inner.Min.Y), c)
		fill(image.Rect(r.Min.X, inner.Max.Y, r.Max.X, r.Max.Y), c)
		fill(image.Rect(r.Min.X, r.Min.Y, inner.Min.X, r.Max.Y), c)
		fill(image.Rect(inner.Max.X, r.Min.Y, r.Max.X, r.Max.Y), c)
	}
	for _, d := range scene.Dialogs {
		outline(d.Box, 3, color.Black)
	}
	face := basicfont.Face7x13
	for i, e := range scene.Elements {
		colour, number := roleColours[e.Role], strconv.Itoa(i+1)
		outline(e.Box, 1, colour)
		fill(image.Rectangle{e.Point, e.Point}.Inset(-2), colour)
		tag := image.Rect(0, 0, face.Advance*len(number), face.Ascent).Add(image.Pt(e.Box.Min.X, max(e.Box.Min.Y-face.Ascent+3, 0)))
		fill(tag, colour)
		(&font.Drawer{Dst: out, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X, tag.Max.Y-1)}).DrawString(number)
	}
	return out
}

// saveDrawing writes to path, or to a new temporary file if that is empty, and returns where.
func saveDrawing(drawing *image.RGBA, path string) (string, error) {
	encoded, err := picture.PNG(drawing)
	if err != nil {
		return "", err
	}
	if path != "" {
		return path, wholefile.Share(path, encoded)
	}
	file, err := os.CreateTemp("", "oko-look-*.png")
	if err != nil {
		return "", err
	}
	_, err = file.Write(encoded)
	return file.Name(), errors.Join(err, file.Close())
}
