package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"
)

func TestSizes(t *testing.T) {
	for _, text := range []string{"1280x768", "1280X768", "1280х768", "1280Х768", " 1280 × 768 "} {
		var s Size
		if err := s.UnmarshalText([]byte(text)); err != nil || s.String() != "1280x768" {
			t.Errorf("%q: %v, %v", text, s, err)
		}
	}
	for _, text := range []string{"", "1280", "1280x", "1280x768x24", "99x768", "1280x8193", "-1280x768", "1280.5x768"} {
		s := Size{X: 1, Y: 2}
		if err := s.UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), "WIDTHxHEIGHT") || s.X != 1 {
			t.Errorf("%q: %v, %v", text, s, err)
		}
	}
}

func TestAPartOfAFrameIsResizedAndEncoded(t *testing.T) {
	red := color.RGBA{R: 255, A: 255}
	frame := image.NewRGBA(image.Rect(0, 0, 100, 100))
	draw.Draw(frame, frame.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(frame, image.Rect(60, 40, 70, 50), image.NewUniform(red), image.Point{}, draw.Src)
	for _, side := range []int{10, 20, 80} {
		encoded, err := PNG(Resize(frame.SubImage(image.Rect(50, 40, 70, 60)), image.Pt(side, side)))
		if err != nil {
			t.Fatal(err)
		}
		got, err := png.Decode(bytes.NewReader(encoded))
		if err != nil || got.Bounds() != image.Rect(0, 0, side, side) {
			t.Fatalf("side %d: %v, %v", side, got, err)
		}
		if corner, other := got.At(side-1, 0), got.At(0, side-1); corner != red || other != (color.RGBA{255, 255, 255, 255}) {
			t.Errorf("side %d: corners %v and %v", side, corner, other)
		}
	}
}
