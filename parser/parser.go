// Package parser turns a vision model's reply into steps in screen pixels.
//
// A reply is accepted whole or not at all: if one action is cut short, unknown, malformed or off the
// screen, no step is returned.
package parser

import (
	"image"

	"oko/internal/family"
	"oko/internal/lang"
	"oko/scenarios"
)

// The limits of one reply.
const (
	MaxReplyBytes = 256 << 10
	MaxSteps      = 20
)

// Options says which language a reply is in and what its numbers measure.
type Options struct {
	// Family is the model's family, such as "native" or "qwen3-vl".
	Family string
	// Screen is the size of the screen, and Sent that of its image as the model was sent it.
	Screen, Sent image.Point
	// Space is the extent of the model's coordinates. Zero means the family's own.
	Space image.Point
	// Pointer is where the pointer is, in screen pixels, for actions that start there. Nil means unknown.
	Pointer *scenarios.Point
}

// Reply is what a model said and asked for.
type Reply struct {
	// StepBack is the text of the "StepBack:" section, and Thought the rest of the model's prose without
	// its reasoning blocks.
	StepBack, Thought string
	Steps             []scenarios.Step
}

// Parse reads one reply. A fault of the reply is an *Error; a fault of the options is any other error.
func Parse(reply string, o Options) (Reply, error) {
	f, err := family.Parse(o.Family)
	if err != nil {
		return Reply{}, err
	}
	if err := o.validate(); err != nil {
		return Reply{}, err
	}
	if len(reply) > MaxReplyBytes {
		return Reply{}, reject(TooLarge, "the reply has %d bytes and the limit is %d; answer briefly", len(reply), MaxReplyBytes)
	}
	if o.Space == (image.Point{}) {
		o.Space = f.Coordinates().Space(o.Sent)
	}
	d := dialects[f]
	found, err := scan(reply, d)
	if err != nil {
		return Reply{}, err
	}
	steps, err := buildSteps(found.calls, d, surface{screen: o.Screen, space: o.Space, pointer: o.Pointer})
	if err != nil {
		return Reply{}, err
	}
	return Reply{StepBack: tidy(found.stepBack), Thought: tidy(found.thought), Steps: steps}, nil
}

func (o Options) validate() error {
	const maxSide = 1 << 16
	valid := func(size image.Point) bool { return min(size.X, size.Y) > 0 && max(size.X, size.Y) <= maxSide }
	invalid := func(name lang.Message, size image.Point) error {
		return lang.Errorf("the %s is %dx%d: each side must be from 1 to %d", name, size.X, size.Y, maxSide)
	}
	switch p := o.Pointer; {
	case !valid(o.Screen):
		return invalid(lang.Deferf("size of the|screen"), o.Screen)
	case !valid(o.Sent):
		return invalid(lang.Deferf("size of the|image sent"), o.Sent)
	case o.Space != image.Point{} && !valid(o.Space):
		return invalid(lang.Deferf("size of the|coordinate space"), o.Space)
	case p != nil && !image.Pt(p.X, p.Y).In(image.Rectangle{Max: o.Screen}):
		return lang.Errorf("the pointer at (%d, %d) is off the %dx%d screen", p.X, p.Y, o.Screen.X, o.Screen.Y)
	}
	return nil
}
