package parser

import (
	"image"
	"math"

	"oko/scenarios"
)

// surface maps a model's numbers onto the screen.
type surface struct {
	screen, space image.Point
	pointer       *scenarios.Point
}

// The names under which the families pass a whole position.
var (
	startNames = []string{"start_box", "start_point", "start_coordinate", "point", "coordinate"}
	endNames   = []string{"end_box", "end_point", "end_coordinate", "coordinate2"}
)

// follow moves the pointer as the steps will.
func (s *surface) follow(steps []scenarios.Step) {
	for _, step := range steps {
		switch {
		case step.Action == scenarios.Drag:
			s.pointer = step.To
		case step.At != nil && step.Action != scenarios.Zoom:
			s.pointer = step.At
		}
	}
}

// pixel refuses a position outside the model's space: clamping it would click something else.
func (a *arguments) pixel(x, y float64) *scenarios.Point {
	if x < 0 || y < 0 || x > float64(a.space.X) || y > float64(a.space.Y) {
		a.failAs(OutOfRange, "(%.8g, %.8g) is off the screen; x runs from 0 to %d and y from 0 to %d", x, y, a.space.X, a.space.Y)
		return &scenarios.Point{}
	}
	scale := func(value float64, screen, space int) int {
		return min(int(math.Floor(value*float64(screen)/float64(space)+0.5)), screen-1)
	}
	return &scenarios.Point{X: scale(x, a.screen.X, a.space.X), Y: scale(y, a.screen.Y, a.space.Y)}
}

// centre maps a point, or the centre of a box whose corners are both on the screen.
func (a *arguments) centre(v []float64) *scenarios.Point {
	switch len(v) {
	case 2:
		return a.pixel(v[0], v[1])
	case 4:
		a.corners(v)
		return a.pixel((v[0]+v[2])/2, (v[1]+v[3])/2)
	}
	a.fail("a position is two numbers, or four for a box, and this has %d", len(v))
	return &scenarios.Point{}
}

func (a *arguments) corners(v []float64) (first, second *scenarios.Point) {
	if len(v) != 4 {
		a.fail("four numbers are needed, and this has %d", len(v))
		return &scenarios.Point{}, &scenarios.Point{}
	}
	return a.pixel(v[0], v[1]), a.pixel(v[2], v[3])
}

// named returns the position under one of the names.
func (a *arguments) named(names ...string) *scenarios.Point {
	arg, ok := find(a.args, names...)
	if !ok {
		a.fail("a position is missing")
	}
	return a.centre(a.numbersIn(arg))
}

// position returns the one position of a call, however the family writes it.
func (a *arguments) position() *scenarios.Point {
	if a.has(startNames...) {
		return a.named(startNames...)
	}
	return a.centre(a.numbers("x", "y"))
}

func (a *arguments) optionalPosition() *scenarios.Point {
	if !a.has(startNames...) && !a.has("x", "y") && len(a.numbers()) == 0 {
		return nil
	}
	return a.position()
}

func (a *arguments) lastPointer() *scenarios.Point {
	if a.pointer == nil {
		a.fail("the pointer's position is unknown; move it first with mouse_move")
		return &scenarios.Point{}
	}
	return new(*a.pointer)
}
