package executor

import (
	"context"
	"image"
	"time"

	"oko/perception"
)

// Two clicks this close would be one double click, so the desktop makes the second wait. On a button it can
// go beside the first instead.
const (
	repeatTime   = 500 * time.Millisecond
	repeatReach  = 12
	buttonMargin = 4
)

// press is where and when a click went.
type press struct {
	at   image.Point
	when time.Time
}

// besideLastClick moves a click that closely repeats the last one to another point of the same button, if there is one.
func (e *Executor) besideLastClick(ctx context.Context, at image.Point, frame *image.RGBA) (image.Point, error) {
	last := e.clicked
	if time.Since(last.when) > repeatTime || !at.Sub(last.at).In(image.Rect(0, 0, 1, 1).Inset(1-repeatReach)) {
		return at, nil
	}
	scene, err := e.o.Reader.Scan(ctx, frame)
	button, found := scene.At(at)
	// To the left, since the right end of a button may be an arrow that opens a menu.
	beside := image.Pt(last.at.X-repeatReach, at.Y)
	if found && button.Role == perception.Button && button.Caption != "" && beside.In(button.Box.Inset(buttonMargin)) {
		return beside, err
	}
	return at, err
}
