package perception

import (
	"cmp"
	"context"
	"image"
	"math"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/image/draw"

	"oko/perception/internal/layout"
	"oko/perception/internal/tesseract"
)

const (
	sheetGap       = 16
	sheetMaxHeight = 12000 // Tesseract refuses sides above 32767
	sheetMaxWidth  = 30000

	// From this many cuttings on, a second process saves more time than it takes to start.
	worthSharing = 80
)

// pass is one way of reading a piece.
type pass struct {
	languages string
	body      int // the height that small letters are enlarged to
	// apart puts a space after each point, since Tesseract picks one language for a whole word, even «привет.txt».
	apart bool
}

var firstPass = pass{languages: "rus+eng", body: 22}

// slot is the place of one cutting on a sheet.
type slot struct {
	cutting layout.Loose
	place   image.Rectangle
}

// readSheets reads cuttings by stacking them on sheets. It returns the words of
// each, with boxes relative to the cutting's corner.
func readSheets(ctx context.Context, engine *tesseract.Engine, cuttings []*image.Gray, how pass) ([][]tesseract.Word, error) {
	if len(cuttings) < worthSharing {
		return readInTurn(ctx, engine, cuttings, how)
	}
	var halves [2][][]tesseract.Word
	var errs [2]error
	var reading sync.WaitGroup
	for i, half := range [][]*image.Gray{cuttings[:len(cuttings)/2], cuttings[len(cuttings)/2:]} {
		reading.Go(func() { halves[i], errs[i] = readInTurn(ctx, engine, half, how) })
	}
	reading.Wait()
	return slices.Concat(halves[:]...), cmp.Or(errs[:]...)
}

func readInTurn(ctx context.Context, engine *tesseract.Engine, cuttings []*image.Gray, how pass) ([][]tesseract.Word, error) {
	var all [][]tesseract.Word
	for len(all) < len(cuttings) {
		slots := arrange(cuttings[len(all):], how)
		words, err := engine.Read(ctx, drawSheet(slots), how.languages)
		if err != nil {
			return nil, err
		}
		for _, s := range slots {
			all = append(all, s.claim(words))
		}
	}
	return all, nil
}

// arrange places as many of the first cuttings as one sheet holds.
func arrange(cuttings []*image.Gray, how pass) []slot {
	var slots []slot
	corner := image.Pt(sheetGap, sheetGap)
	for _, cutting := range cuttings {
		if corner.Y > sheetMaxHeight {
			break
		}
		body, extra := max(layout.Body(cutting).Dy(), 6), 0
		if how.apart {
			extra = body
		}
		loose := layout.Loosen(cutting, extra)
		w, h := float64(loose.Rect.Dx()), float64(loose.Rect.Dy())
		zoom := min(float64(how.body)/float64(body), sheetMaxWidth/w)
		size := image.Pt(int(math.Ceil(w*zoom)), int(math.Ceil(h*zoom)))
		slots = append(slots, slot{loose, image.Rectangle{Min: corner, Max: corner.Add(size)}})
		corner.Y += size.Y + sheetGap
	}
	return slots
}

func drawSheet(slots []slot) *image.Gray {
	var used image.Rectangle
	for _, s := range slots {
		used = used.Union(s.place)
	}
	sheet := image.NewGray(used.Inset(-sheetGap))
	for i := range sheet.Pix {
		sheet.Pix[i] = math.MaxUint8
	}
	for _, s := range slots {
		enlarge(sheet, s.place, s.cutting.Gray)
	}
	return sheet
}

// enlarge draws src over place. It goes through RGBA, for which the scaler has a far faster path.
func enlarge(dst *image.Gray, place image.Rectangle, src *image.Gray) {
	large := image.NewRGBA(place)
	draw.CatmullRom.Scale(large, place, src, src.Rect, draw.Src, nil)
	for y := range place.Dy() {
		from, to := row(large, y), dst.Pix[dst.PixOffset(place.Min.X, place.Min.Y+y):]
		for x := range place.Dx() {
			to[x] = from[4*x]
		}
	}
}

// claim returns the words that lie in the slot, from left to right, in the cutting's own pixels.
func (s slot) claim(words []tesseract.Word) []tesseract.Word {
	size := s.cutting.Rect.Size()
	var own []tesseract.Word
	for _, w := range words {
		if y := (w.Box.Min.Y + w.Box.Max.Y) / 2; y < s.place.Min.Y-sheetGap/2 || y >= s.place.Max.Y+sheetGap/2 {
			continue
		}
		unzoom := func(x int) int { return s.cutting.Column[min(max((x-s.place.Min.X)*size.X/s.place.Dx(), 0), size.X-1)] }
		w.Box = image.Rect(unzoom(w.Box.Min.X), 0, unzoom(w.Box.Max.X)+1, size.Y)
		own = append(own, w)
	}
	slices.SortStableFunc(own, func(a, b tesseract.Word) int { return a.Box.Min.X - b.Box.Min.X })
	// With no neighbour to show its size, a «1» is read as a wider character than there is room for.
	if ink := size.Sub(image.Pt(2, 2)); len(own) == 1 && own[0].Text == "4" && 2*ink.X <= ink.Y {
		own[0].Text = "1"
	}
	return s.mendFractions(own)
}

var (
	endsInPoint   = regexp.MustCompile(`\d[.,]$`)
	startsInDigit = regexp.MustCompile(`^\d`)
)

// mendFractions closes the space that Tesseract often sees after a decimal comma, where the pixels have none.
func (s slot) mendFractions(words []tesseract.Word) []tesseract.Word {
	for i := len(words) - 1; i > 0; i-- {
		a, b := words[i-1], words[i]
		if endsInPoint.MatchString(a.Text) && startsInDigit.MatchString(b.Text) && s.cutting.UnspacedNear(min(a.Box.Max.X, b.Box.Min.X)) {
			words[i-1] = tesseract.Word{Text: a.Text + b.Text, Box: a.Box.Union(b.Box), Confidence: min(a.Confidence, b.Confidence)}
			words = slices.Delete(words, i, i+1)
		}
	}
	return words
}
