package main

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/model/modeltest"
	"oko/internal/picture"
	"oko/internal/practice/paint"
)

type reviewed struct {
	Kind, Severity, Message, Image string
	Box                            []int
}

// review requires an exit code and words in the output, and returns findings.json.
func (h *home) review(code int, command string, words ...string) (found []reviewed) {
	h.Helper()
	p := h.start(append([]string{"review"}, strings.Fields(command)...)...)
	if _ = p.Wait(); p.ProcessState.ExitCode() != code {
		h.Fatalf("%s: exit code %d, want %d:\n%s", command, p.ProcessState.ExitCode(), code, &p.output)
	}
	if h.contains(p.output.String(), words...); code != 2 {
		h.readJSON("out/findings.json", &found)
	}
	return found
}

func (h *home) drawLines(name string, lines ...string) {
	h.Helper()
	canvas := paint.New(image.Pt(400, 150), 1)
	canvas.Fill(canvas.Image.Rect, 0xFFFFFF)
	for i, line := range lines {
		canvas.Text(20, 25+40*i, line, paint.Style{Size: 13})
	}
	content, err := picture.PNG(canvas.Image)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(filepath.Join(h.dir, name)), 0o755)
	}
	if err != nil {
		h.Fatal(err)
	}
	h.write(name, string(content))
}

func TestReviewOfFolders(t *testing.T) {
	h := newHome(t)
	h.drawLines("old/a.png", "Остатки товаров", "Основной склад", "Итого по складу")
	h.drawLines("new/a.png", "Остатки товаров", "Основной склад")
	h.write("new/broken.png", "not a picture")
	h.write("notes.txt", "")
	if found := h.review(0, "old --no-model"); found == nil || len(found) > 0 {
		t.Errorf("a sound picture gives %+v", found)
	}
	found := h.review(1, "new --baseline old --no-model --lang ru", "«Итого по складу» исчез", "new/broken.png")
	if len(found) != 2 || found[0].Image != "new/a.png" || len(found[0].Box) != 4 || found[1].Kind != "unreadable" {
		t.Errorf("%+v", found)
	}
	h.contains(h.read("out/report.html"), "comparisons/0001.png")
	h.review(0, "new/a.png --baseline old --no-model --mask 0,90,400,40")

	if err := os.Mkdir(filepath.Join(h.dir, "empty"), 0o755); err != nil {
		t.Fatal(err)
	}
	for command, words := range map[string]string{
		"empty": "no PNG, JPEG or BMP image in empty", "lost.png": "lost.png", "old --baseline empty": "the baseline", "old --baseline=": "cannot be empty",
		"old --mask 1,2,3,4": "goes with --baseline", "old --baseline new --mask 1,2": "X,Y,WIDTH,HEIGHT", "old --rules notes.txt": "holds 0 rules",
		"old --ask Что? --no-model": "--no-model", "out/frames/0001.png": "choose another --out",
	} {
		h.review(2, command, words)
	}
}

func TestReviewWithAModel(t *testing.T) {
	h := newHome(t, modeltest.Say(`{"answer": {"text": "Нет, `+apiKey+`", "box": [10, 10, 90, 40]}, "findings": [{"rule": "U1", "message": "Нет итога", "box": [10, 50, 90, 90]}]}`))
	h.drawLines("a.png", "Остатки товаров", "Основной склад")
	h.write("rules.txt", "error: У отчета есть итог")
	if found := h.review(1, "a.png --rules rules.txt --ask Итог?", "У отчета есть итог"); len(found) != 2 || found[0].Kind != "answer" || found[1].Kind != "opinion" {
		t.Errorf("%+v", found)
	}
	if strings.Contains(h.read("out/findings.json")+h.read("out/report.html")+h.read("out/junit.xml"), apiKey) {
		t.Error("the key was written")
	}
	h.script(modeltest.Raw(401, "no"))
	h.review(3, "a.png", "401")
}

func TestAssertScreenshot(t *testing.T) {
	h := newHome(t)
	h.drawLines("tests/unused.png")
	h.write("tests/list.yaml", `oko: 1
steps:
  - {action: click, element: {title: Запасы}}
  - {action: assertScreenshot, baseline: pictures/section.png, timeout: 0.5, mask: [{x: 0, y: 0, width: 300, height: 30}]}
`)
	run := func(more ...string) *process {
		return h.start(append([]string{"run", "tests/list.yaml", "--practice"}, more...)...)
	}
	run().ends(3, "--accept-baselines")
	run("--accept-baselines").ends(0, "accepted as the baseline")
	accepted := h.read("tests/pictures/section.png")
	run().ends(0)
	if err := os.Rename(filepath.Join(h.dir, "out"), filepath.Join(h.dir, "first")); err != nil {
		t.Fatal(err)
	}
	h.write("tests/list.yaml", strings.Replace(h.read("tests/list.yaml"), "Запасы", "Закупки", 1))
	run().ends(1, "differs from its baseline", "Приходные накладные", "comparisons/0001.png")
	if h.read("tests/pictures/section.png") != accepted {
		t.Error("a failure replaced the baseline")
	}

	h.review(2, "out --no-model", "choose another --out")
	if err := os.Rename(filepath.Join(h.dir, "out"), filepath.Join(h.dir, "second")); err != nil {
		t.Fatal(err)
	}
	for _, f := range h.review(1, "second --baseline first --no-model", "Приходные накладные") {
		if f.Kind != "changed" || !strings.HasPrefix(f.Image, "second/frames/") {
			t.Errorf("%+v", f)
		}
	}
}
