// Package imagefile reads screenshots and stored pictures.
package imagefile

import (
	"errors"
	"image"
	"image/draw"
	_ "image/jpeg" // the formats that Read takes
	_ "image/png"
	"io"
	"io/fs"
	"os"

	_ "golang.org/x/image/bmp" // and one more

	"oko/internal/lang"
)

// MaxPixels is the most pixels that an image may have. An 8K screen has 33 million.
const MaxPixels = 40_000_000

// Read returns a PNG, JPEG or BMP file's picture, laid over white. It checks the header, and the size that
// the header states, before it decodes any pixels. Errors begin with the path.
func Read(path string) (*image.RGBA, error) {
	img, err := decode(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, lang.Errorf("%s: %w", path, err)
	}
	opaque := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, img, img.Bounds().Min, draw.Over)
	return opaque, nil
}

func decode(path string) (image.Image, error) {
	// The type is checked before opening, because opening a pipe blocks.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, lang.Errorf("this is a folder, a device or a pipe, not an image file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	header, _, err := image.DecodeConfig(file)
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, lang.Errorf("this is not a PNG, JPEG or BMP image")
	case err != nil:
		return nil, lang.Errorf("the image is broken: %w", err)
	case header.Width < 1 || header.Height < 1:
		return nil, lang.Errorf("the image is empty")
	case header.Width > MaxPixels/header.Height:
		return nil, lang.Errorf("the image is %dx%d, above the limit of %d million pixels", header.Width, header.Height, MaxPixels/1_000_000)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	img, _, err := image.Decode(file)
	if err != nil {
		return nil, lang.Errorf("the image is broken: %w", err)
	}
	return img, nil
}
