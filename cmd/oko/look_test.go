package main

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"oko/internal/imagefile"
	"oko/internal/picture"
)

// lookedAt saves a picture of three buttons, two of them alike, and returns its path.
func lookedAt(t *testing.T) string {
	t.Helper()
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 13, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewRGBA(image.Rect(0, 0, 380, 50))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	for i, caption := range []string{"Записать", "Печать", "Печать"} {
		box := image.Rect(10, 10, 110, 36).Add(image.Pt(120*i, 0))
		draw.Draw(img, box, image.NewUniform(color.Gray{Y: 160}), image.Point{}, draw.Src)
		draw.Draw(img, box.Inset(1), image.White, image.Point{}, draw.Src)
		pen := font.Drawer{Dst: img, Src: image.Black, Face: face}
		pen.Dot = fixed.P(box.Min.X+50-pen.MeasureString(caption).Round()/2, 28)
		pen.DrawString(caption)
	}
	path := filepath.Join(t.TempDir(), "form.png")
	encoded, err := picture.PNG(img)
	if err == nil {
		err = os.WriteFile(path, encoded, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func runLook(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, complaints bytes.Buffer
	noEnv := func(string) (string, bool) { return "", false }
	code = newCLI(strings.NewReader(""), &out, &complaints, noEnv).run(t.Context(), append([]string{"look"}, args...))
	return code, out.String(), complaints.String()
}

func TestLookFinds(t *testing.T) {
	code, stdout, stderr := runLook(t, lookedAt(t), "--json", "--find", "button:Печать", "--find", "button:Записать", "--find", "field:Записать")
	if got := strings.Join(strings.Fields(stdout), ""); code != 0 || got != `[null,{"x":60,"y":23},null]` {
		t.Errorf("exit %d: %s%s", code, stdout, stderr)
	}
}

func TestLookListsAndDraws(t *testing.T) {
	path := lookedAt(t)
	t.Setenv("TMPDIR", t.TempDir())
	code, stdout, stderr := runLook(t, path)
	list, drawn, _ := strings.Cut(stdout, "Drawn in ")
	drawing, err := imagefile.Read(strings.TrimSpace(drawn))
	if code != 0 || err != nil || !strings.HasPrefix(list, `  1  button "Записать" at 60,23`) {
		t.Fatalf("exit %d, %v: %s%s", code, err, stdout, stderr)
	}
	if got := drawing.RGBAAt(60, 35); got != roleColours["button"] {
		t.Errorf("the button's border is %v", got)
	}

	out := filepath.Join(t.TempDir(), "seen.png")
	_, stdout, _ = runLook(t, path, "--json", "--out", out)
	var scene struct{ Elements []seenElement }
	if err := json.Unmarshal([]byte(stdout), &scene); err != nil || len(scene.Elements) != 3 || scene.Elements[2].Box != [4]int{250, 10, 350, 36} {
		t.Errorf("%v: %s", err, stdout)
	}
	if _, err := imagefile.Read(out); err != nil {
		t.Error(err)
	}
}

func TestLookRefuses(t *testing.T) {
	path := lookedAt(t)
	for want, args := range map[string][]string{
		"not a PNG":          {"look.go"},
		"unknown role":       {path, "--find", "knob:OK"},
		"write ROLE:CAPTION": {path, "--find", "OK"},
		"the image itself":   {path, "--out", path},
	} {
		if code, stdout, stderr := runLook(t, args...); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%v: exit %d: %s%s", args, code, stdout, stderr)
		}
	}
}
