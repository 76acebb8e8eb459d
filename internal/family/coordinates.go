package family

import (
	"image"
	"math"

	"oko/internal/lang"
)

// Coordinates says what the numbers in a model's reply measure.
type Coordinates string

// The coordinate spaces.
const (
	// Pixels are those of the image sent.
	Pixels Coordinates = "pixels"
	// Grid runs from 0 to 1000 on each axis, whatever the image.
	Grid Coordinates = "grid"
	// QwenPixels are those of the image after the server has stretched it to whole patches.
	QwenPixels Coordinates = "qwen"
)

const (
	gridSize = 1000

	// A Qwen model spends one token on each square patch.
	patchSide   = 28
	qwenMinArea = 4 * patchSide * patchSide
	qwenMaxArea = 16384 * patchSide * patchSide

	// Within this range the common servers neither enlarge nor shrink an image.
	safeMinTokens = 1024
	safeMaxTokens = 1280
)

// ParseCoordinates returns the coordinate space with the given name, in any case.
func ParseCoordinates(name string) (Coordinates, error) {
	return oneOf(lang.Text("coordinate space"), name, []Coordinates{Pixels, Grid, QwenPixels})
}

// Space is the extent of the model's coordinates when it is sent an image of the given size.
func (c Coordinates) Space(sent image.Point) image.Point {
	switch c {
	case Grid:
		return image.Pt(gridSize, gridSize)
	case QwenPixels:
		return qwenResize(sent)
	default:
		return sent
	}
}

// Fit is the size at which to send a screen so that a server is unlikely to resize it unseen.
func (c Coordinates) Fit(screen image.Point) image.Point {
	switch c {
	case Grid:
		return shrink(screen, 1920, 1080)
	case QwenPixels:
		return nearestPatches(screen)
	default:
		return shrink(screen, 1366, 768)
	}
}

func qwenResize(sent image.Point) image.Point {
	w, h := float64(sent.X), float64(sent.Y)
	patches := func(round func(float64) float64, w, h float64) image.Point {
		return image.Pt(max(1, int(round(w/patchSide))), max(1, int(round(h/patchSide)))).Mul(patchSide)
	}
	view := patches(math.RoundToEven, w, h)
	switch area := view.X * view.Y; {
	case area > qwenMaxArea:
		excess := math.Sqrt(w * h / qwenMaxArea)
		return patches(math.Floor, w/excess, h/excess)
	case area < qwenMinArea && w*h > 0:
		lack := math.Sqrt(qwenMinArea / (w * h))
		return patches(math.Ceil, w*lack, h*lack)
	}
	return view
}

func shrink(size image.Point, long, short float64) image.Point {
	w, h := float64(size.X), float64(size.Y)
	scale := min(long/max(w, h), short/min(w, h))
	if scale >= 1 {
		return size
	}
	return image.Pt(max(1, int(math.Round(w*scale))), max(1, int(math.Round(h*scale))))
}

// nearestPatches prefers the larger of two sizes with the same proportions.
func nearestPatches(screen image.Point) image.Point {
	var best image.Point
	leastStretch := math.Inf(1)
	for rows := 1; rows <= safeMaxTokens; rows++ {
		for columns := safeMaxTokens / rows; columns*rows >= safeMinTokens; columns-- {
			a, b := float64(columns*screen.Y), float64(rows*screen.X)
			if stretch := max(a, b) / min(a, b); stretch <= leastStretch {
				best, leastStretch = image.Pt(columns, rows), stretch
			}
		}
	}
	return best.Mul(patchSide)
}
