package review

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"strings"
	"testing"

	"oko/internal/findings"
	"oko/internal/lang"
	_ "oko/internal/lang/russian"
	"oko/internal/picture"
	"oko/internal/practice/config"
)

func changes(t *testing.T, old, now *image.RGBA, masks ...image.Rectangle) string {
	t.Helper()
	needTesseract(t)
	c, err := Compare(t.Context(), old, now, masks, reader, lang.Russian)
	if err != nil {
		t.Fatal(err)
	}
	var told []string
	for _, f := range c.Findings {
		if told = append(told, f.Message); f.Severity != findings.Error || f.Box.Empty() {
			t.Errorf("not an error with a box: %+v", f)
		}
	}
	return strings.Join(told, "; ")
}

func rgba(img image.Image) *image.RGBA {
	out := image.NewRGBA(img.Bounds())
	draw.Draw(out, out.Rect, img, image.Point{}, draw.Src)
	return out
}

func TestChangesInWords(t *testing.T) {
	old := card("130,00", "Записать", "Провести").Image
	for want, now := range map[string]*image.RGBA{
		"Кнопка «Провести» исчезла":                            card("130,00", "Записать").Image,
		"Кнопка «Печать» появилась":                            card("130,00", "Записать", "Провести", "Печать").Image,
		"Кнопка «Провести»: теперь «Отправить»":                card("130,00", "Записать", "Отправить").Image,
		"Поле «Всего»: было значение «130,00», стало «180,00»": card("180,00", "Записать", "Провести").Image,
		"Изображение в этой области изменилось":                paintOver(old, image.Rect(300, 175, 330, 190), color.RGBA{0xFE, 0xF2, 0xC7, 0xFF}),
		"У эталона другой размер: 520x200, а у снимка 520x180": old.SubImage(image.Rect(0, 0, 520, 180)).(*image.RGBA),
	} {
		if got := changes(t, old, now); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
	if got := changes(t, old, rgba(picture.Resize(old, image.Pt(780, 300)))); !strings.Contains(got, "780x300") || !strings.Contains(got, "150%") {
		t.Errorf("an enlarged picture gives %q", got)
	}
}

func TestAnotherScaleOnTheSameScreen(t *testing.T) {
	needLong(t)
	if got := changes(t, shot(t, "", company, ""), shot(t, "", company, "", config.Scale125)); !strings.HasSuffix(got, "125% от него") {
		t.Error(got)
	}
}

// One digit for another is the smallest change that matters, and the likeliest to be taken for smoothing.
func TestNoDigitPassesForAnother(t *testing.T) {
	const signs = "0123456789,.-"
	for i, a := range signs {
		for _, b := range signs[:i] {
			if d := differenceOf(card("1"+string(a)).Image, card("1"+string(b)).Image, nil); d.sure == nil {
				t.Errorf("%c for %c is not a sure change", a, b)
			}
		}
	}
}

func TestWhatIsNoChange(t *testing.T) {
	old := card("130,00", "Записать").Image
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, old, &jpeg.Options{Quality: 85}); err != nil {
		t.Fatal(err)
	}
	lossy, _ := jpeg.Decode(&encoded)
	// Sub-pixel smoothing: red leans to the left, and blue to the right.
	fringed := clone(old)
	for i := 4; i < len(old.Pix)-8; i += 4 {
		fringed.Pix[i], fringed.Pix[i+2] = byte((2*int(old.Pix[i])+int(old.Pix[i-4]))/3), byte((2*int(old.Pix[i+2])+int(old.Pix[i+6]))/3)
	}
	caret := image.Rect(400, 62, 401, 78)
	for name, now := range map[string]*image.RGBA{
		"a caret": paintOver(old, caret, color.Black), "JPEG": rgba(lossy), "smoothing and a caret": paintOver(fringed, caret, color.Black),
	} {
		if got := changes(t, old, now); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
	total := image.Rect(230, 126, 500, 151)
	if got := changes(t, old, card("999,99", "Записать").Image, total); got != "" {
		t.Errorf("under a mask: %s", got)
	}
	if got := changes(t, old, card("999,99").Image, total); got != "Кнопка «Записать» исчезла" {
		t.Errorf("beside a mask: %s", got)
	}
}
