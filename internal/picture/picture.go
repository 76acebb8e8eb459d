// Package picture resizes and encodes frames.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"strings"

	"golang.org/x/image/draw"

	"oko/internal/lang"
)

// PNG encodes for speed: on a screenshot the best compression takes ten times longer to save a tenth.
func PNG(img image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	return out.Bytes(), err
}

// Resize stretches a frame, or a part of one, to a size.
func Resize(img image.Image, size image.Point) image.Image {
	if img.Bounds().Size() == size {
		return img
	}
	resized := image.NewRGBA(image.Rectangle{Max: size})
	draw.BiLinear.Scale(resized, resized.Bounds(), img, img.Bounds(), draw.Src, nil)
	return resized
}

// Size is a width and a height, written as 1280x768.
type Size image.Point

// The sides that a screen or a sent image may have.
const (
	MinSide = 100
	MaxSide = 8192
)

// UnmarshalText reads WxH. The x may be a Russian letter or a multiplication sign.
func (s *Size) UnmarshalText(text []byte) error {
	w, h, _ := strings.Cut(strings.NewReplacer("х", "x", "×", "x").Replace(strings.ToLower(string(text))), "x")
	width, errW := strconv.Atoi(strings.TrimSpace(w))
	height, errH := strconv.Atoi(strings.TrimSpace(h))
	if errW != nil || errH != nil || min(width, height) < MinSide || max(width, height) > MaxSide {
		return lang.Errorf("%q is not a size: write WIDTHxHEIGHT, such as 1280x768, with sides from %d to %d", text, MinSide, MaxSide)
	}
	*s = Size{X: width, Y: height}
	return nil
}

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.X, s.Y) }
