package perception

import (
	"context"
	"errors"
	"image"
	"image/color"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// film is a Source that shows what its script draws for the time since it began.
type film struct {
	began  time.Time
	script func(at time.Duration) *image.RGBA
}

func (f film) Capture(*image.RGBA) (*image.RGBA, error) { return f.script(time.Since(f.began)), nil }

// window is a frame with something on it, and with extra drawn in c.
func window(extra image.Rectangle, c color.RGBA) *image.RGBA {
	return paint(paint(filled(200, 120, white), image.Rect(0, 0, 200, 5), blue), extra, c)
}

func blinking(r image.Rectangle) func(time.Duration) *image.RGBA {
	return func(at time.Duration) *image.RGBA {
		return window(r, []color.RGBA{black, white}[at/(60*time.Millisecond)%2])
	}
}

func TestSettle(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		script  func(time.Duration) *image.RGBA
		settled bool
		takes   time.Duration
	}{
		"caret":     {blinking(image.Rect(20, 20, 21, 37)), true, 150 * ms},
		"spinner":   {blinking(image.Rect(20, 20, 44, 44)), true, 1210 * ms},
		"animation": {blinking(image.Rect(0, 10, 200, 120)), false, 4000 * ms},
		"slow typing": {func(at time.Duration) *image.RGBA {
			return window(image.Rect(0, 20, 7*int(min(at/(100*ms), 25)), 30), black)
		}, true, 2650 * ms},
		"blank for longer than the timeout": {func(at time.Duration) *image.RGBA {
			if at < 6000*ms {
				return filled(200, 120, blue)
			}
			return window(image.Rectangle{}, black)
		}, true, 6150 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				src := film{time.Now(), c.script}
				frame, settled, err := Settle(t.Context(), src, Settling{Quiet: 150 * ms, Timeout: 4000 * ms})
				if err != nil || settled != c.settled || isBlank(frame) {
					t.Fatalf("settled %v, error %v", settled, err)
				}
				if took := time.Since(src.began); (took - c.takes).Abs() > 2*pollInterval {
					t.Errorf("took %v of simulated time, want %v", took, c.takes)
				}
			})
		})
	}
}

func TestBlankScreenIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		src := film{time.Now(), func(time.Duration) *image.RGBA { return filled(20, 20, blue) }}
		frame, _, err := Settle(t.Context(), src, Settling{BlankTimeout: 3 * time.Second})
		if _, ok := errors.AsType[*BlankError](err); !ok || frame != nil || !strings.Contains(err.Error(), "#536AC2) for 3s") {
			t.Errorf("got %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, _, err := Settle(ctx, src, Settling{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v after the context ended", err)
		}
	})
}

func TestAwaitChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from, button := window(image.Rectangle{}, black), image.Rect(20, 20, 90, 45)
		hover := func(time.Duration) *image.RGBA { return window(button, color.RGBA{240, 240, 240, 255}) }
		strong := func(c Change) bool { return c.Strong > 0 }
		for name, c := range map[string]struct {
			script  func(time.Duration) *image.RGBA
			matters func(Change) bool
			want    bool
		}{
			"caret":                {blinking(image.Rect(20, 20, 21, 37)), nil, false},
			"hover":                {hover, nil, true},
			"hover, strong only":   {hover, strong, false},
			"redrawn, strong only": {blinking(button), strong, true},
		} {
			if got, err := AwaitChange(t.Context(), film{time.Now(), c.script}, from, time.Second, c.matters); got != c.want || err != nil {
				t.Errorf("%s: changed %v, error %v", name, got, err)
			}
		}
	})
}
