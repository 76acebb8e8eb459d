package family

import (
	"image"
	"strings"
	"testing"
)

func TestGuess(t *testing.T) {
	for want, names := range map[Family]string{
		UITARS10: "ByteDance-Seed/UI-TARS-2B-SFT UI-TARS-72B-DPO ui-tars:7b",
		UITARS15: "ByteDance-Seed/UI-TARS-1.5-7B bytedance/ui-tars-1.5-7b UI_TARS_1_5_7B.gguf",
		Doubao:   "doubao-1.5-ui-tars-250328 doubao-seed-1-6-vision-250815 bytedance-seed/seed-1.6 Seed1.5-VL UI-TARS-2",
		Qwen25VL: "qwen2.5vl:7b Qwen/Qwen2.5-VL-72B-Instruct qwen2_5_vl mPLUG/GUI-Owl-7B",
		Qwen3VL:  "qwen3-vl:8b Qwen3VL-2B-Instruct-Q4_K_M.gguf Qwen/Qwen3.5-9B qwen3.6-plus gui-owl-1.5 Tongyi-MAI/MAI-UI-8B",
		GLMV:     "glm-4.6v zai-org/GLM-4.5V-FP8 glm-5v-turbo glm-4.6v-flash",
		Gemini:   "google/gemini-3-pro models/gemini-2.5-computer-use-preview",
		Native:   "gpt-5.4 claude-opus-4-7 gemma3:12b glm-4.6 qwen3-8b deepseek-flash",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := Guess(name); got != want {
				t.Errorf("Guess(%q) = %s, want %s", name, got, want)
			}
		}
	}
}

func TestParse(t *testing.T) {
	_, unknown := Parse("llava")
	for _, f := range All() {
		if got, err := Parse(strings.ToUpper(string(f))); got != f || err != nil {
			t.Errorf("Parse(%s) = %q, %v", f, got, err)
		}
		if unknown == nil || !strings.Contains(unknown.Error(), string(f)) {
			t.Errorf("the error %q does not offer %s", unknown, f)
		}
	}
	if got, err := ParseCoordinates("qwen"); got != QwenPixels || err != nil {
		t.Errorf("ParseCoordinates(qwen) = %q, %v", got, err)
	}
	if _, err := ParseCoordinates(""); err == nil {
		t.Error("an empty coordinate space was accepted")
	}
}

func TestSpace(t *testing.T) {
	for _, c := range []struct {
		family     Family
		sent, want image.Point
	}{
		{Native, image.Pt(1280, 720), image.Pt(1280, 720)},
		{Doubao, image.Pt(1280, 720), image.Pt(1000, 1000)},
		{UITARS15, image.Pt(1366, 768), image.Pt(1372, 756)},
		{UITARS15, image.Pt(1470, 956), image.Pt(1456, 952)},
		{Qwen25VL, image.Pt(1920, 1080), image.Pt(1932, 1092)},
		{Qwen25VL, image.Pt(5120, 2880), image.Pt(4760, 2688)},
		{Qwen25VL, image.Pt(20, 10), image.Pt(84, 56)},
	} {
		if got := c.family.Coordinates().Space(c.sent); got != c.want {
			t.Errorf("%s sees %v as %v, want %v", c.family, c.sent, got, c.want)
		}
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		coordinates  Coordinates
		screen, want image.Point
	}{
		{Pixels, image.Pt(1366, 768), image.Pt(1366, 768)},
		{Pixels, image.Pt(1920, 1080), image.Pt(1365, 768)},
		{Pixels, image.Pt(1080, 1920), image.Pt(768, 1365)},
		{Pixels, image.Pt(1280, 1024), image.Pt(960, 768)},
		{Pixels, image.Pt(3440, 1440), image.Pt(1366, 572)},
		{Grid, image.Pt(1440, 900), image.Pt(1440, 900)},
		{Grid, image.Pt(3840, 2160), image.Pt(1920, 1080)},
		{QwenPixels, image.Pt(1920, 1080), image.Pt(1288, 728)},
		{QwenPixels, image.Pt(1024, 768), image.Pt(1120, 840)},
		{QwenPixels, image.Pt(900, 900), image.Pt(980, 980)},
	} {
		got := c.coordinates.Fit(c.screen)
		if got != c.want {
			t.Errorf("%s fits %v to %v, want %v", c.coordinates, c.screen, got, c.want)
		}
		if c.coordinates == QwenPixels && QwenPixels.Space(got) != got {
			t.Errorf("a server would resize %v", got)
		}
	}
}
