// Package perception looks at frames: whether the screen has settled, what
// changed on it, what text it shows and whether a phrase is among that text.
package perception

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"time"

	"oko/internal/lang"
)

const (
	pollInterval = 15 * time.Millisecond

	restlessArea     = 80 * 80 // room for a spinner and a clock
	restlessPatience = time.Second
)

// Source gives frames of a screen.
type Source interface {
	// Capture returns the current frame, in reuse if that fits. With nil it allocates.
	Capture(reuse *image.RGBA) (*image.RGBA, error)
}

// Settling says how long Settle waits. A zero field takes its default.
type Settling struct {
	// Quiet is how long the screen must stay still; 150 ms by default.
	Quiet time.Duration
	// Timeout ends the wait for a screen that keeps changing; 5 s by default.
	// Time spent on a blank screen does not count.
	Timeout time.Duration
	// BlankTimeout ends the wait for a screen of one colour; 30 s by default.
	BlankTimeout time.Duration
}

// BlankError reports a screen that showed nothing but one colour.
type BlankError struct {
	Colour color.RGBA
	Waited time.Duration
}

func (e *BlankError) Error() string {
	return lang.Sprintf("the screen stayed blank (all #%02X%02X%02X) for %s",
		e.Colour.R, e.Colour.G, e.Colour.B, e.Waited.Round(100*time.Millisecond))
}

// Settle returns the frame once nothing but a caret has changed for s.Quiet, or
// nothing but a small spot, such as a spinner, for a second longer. At s.Timeout
// it returns the last frame with settled false. A screen of one colour is never
// returned: it is waited out, and after s.BlankTimeout gives a *BlankError.
func Settle(ctx context.Context, src Source, s Settling) (frame *image.RGBA, settled bool, err error) {
	s.Quiet = cmp.Or(s.Quiet, 150*time.Millisecond)
	s.Timeout = cmp.Or(s.Timeout, 5*time.Second)
	s.BlankTimeout = cmp.Or(s.BlankTimeout, 30*time.Second)

	var (
		previous     *image.RGBA
		blank, shown time.Duration
		last         = time.Now()
		motion       motion
	)
	for {
		if frame, err = capture(ctx, src, frame); err != nil {
			return nil, false, err
		}
		now := time.Now()
		if previous == nil {
			motion.restart(now)
		} else {
			motion.record(Diff(previous, frame), now)
		}
		if isBlank(frame) {
			motion.restart(now)
			if blank += now.Sub(last); blank >= s.BlankTimeout {
				return nil, false, &BlankError{Colour: frame.RGBAAt(frame.Rect.Min.X, frame.Rect.Min.Y), Waited: blank}
			}
		} else {
			shown += now.Sub(last)
			if settled = motion.rests(now, s.Quiet); settled || shown >= s.Timeout {
				return frame, settled, nil
			}
		}
		last, previous, frame = now, frame, previous
		pause(ctx)
	}
}

// motion remembers when the screen last changed, and since when its changes have kept to small spots.
type motion struct {
	changed, confined time.Time
	spots             []image.Rectangle
}

func (m *motion) restart(now time.Time) { *m = motion{changed: now, confined: now} }

func (m *motion) record(c Change, now time.Time) {
	if c.None() {
		return
	}
	m.changed = now
	for _, r := range c.Regions {
		if !m.covers(r) {
			// Something new has moved, such as the next letter of slowly arriving text.
			m.confined = now
			m.spots = absorb(m.spots, r.Inset(-tileSize/2))
		}
	}
	total := 0
	for _, spot := range m.spots {
		total += area(spot)
	}
	if total > restlessArea {
		m.restart(now)
	}
}

func (m *motion) covers(r image.Rectangle) bool {
	for _, spot := range m.spots {
		if r.In(spot) {
			return true
		}
	}
	return false
}

func (m *motion) rests(now time.Time, quiet time.Duration) bool {
	return now.Sub(m.changed) >= quiet || now.Sub(m.confined) >= quiet+restlessPatience
}

// AwaitChange waits until the screen differs from the frame from in a way that
// matters, and reports false at the timeout. A nil matters accepts any change but a caret.
func AwaitChange(ctx context.Context, src Source, from *image.RGBA, timeout time.Duration, matters func(Change) bool) (changed bool, err error) {
	deadline := time.Now().Add(timeout)
	var frame *image.RGBA
	for {
		if frame, err = capture(ctx, src, frame); err != nil {
			return false, err
		}
		if c := Diff(from, frame); !c.None() && (matters == nil || matters(c)) {
			return true, nil
		}
		if !time.Now().Before(deadline) {
			return false, nil
		}
		pause(ctx)
	}
}

func capture(ctx context.Context, src Source, reuse *image.RGBA) (*image.RGBA, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	frame, err := src.Capture(reuse)
	if err != nil {
		return nil, lang.Errorf("watching the screen: %w", err)
	}
	return frame, nil
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(pollInterval):
	}
}

func isBlank(frame *image.RGBA) bool {
	if frame.Rect.Empty() {
		return true
	}
	first := row(frame, 0)
	if !bytes.Equal(first[4:], first[:len(first)-4]) {
		return false
	}
	for y := range frame.Rect.Dy() {
		if !bytes.Equal(row(frame, y), first) {
			return false
		}
	}
	return true
}
