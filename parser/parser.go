// Package parser turns a vision model's reply into steps in screen pixels.
//
// A reply is accepted whole or not at all: if one action is cut short, unknown, malformed or off the
// screen, no step is returned.
package parser

import (
	"errors"
	"image"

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
	return Reply{}, errors.ErrUnsupported
}
