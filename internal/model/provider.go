package model

import (
	"encoding/json"
	"image"
	"time"

	"oko/internal/family"
)

// Provider is one model at one OpenAI-compatible endpoint.
type Provider struct {
	BaseURL, APIKey, Model string
	Family                 family.Family
	// Coordinates is what the model's numbers mean; empty is the family's own.
	Coordinates family.Coordinates
	// Image bounds the size of the screenshots sent; zero is the size that suits the coordinates.
	Image image.Point
	// Timeout bounds one request, including reading its body.
	Timeout time.Duration
	// MaxTokens bounds a reply; zero is the default, which grows after a cut reply.
	MaxTokens int
	// Body holds extra fields of the request, such as a vendor's switch for thinking.
	Body map[string]json.RawMessage
	// NoStepBack keeps StepBack out of the requests.
	NoStepBack bool
}

// Geometry returns the size at which a screen is sent, and the range of the model's coordinates on it.
func (p Provider) Geometry(screen image.Point) (sent, space image.Point) {
	coordinates := p.Coordinates
	if coordinates == "" {
		coordinates = p.Family.Coordinates()
	}
	sent = coordinates.Fit(screen)
	if p.Image != (image.Point{}) {
		scale := min(1, float64(p.Image.X)/float64(screen.X), float64(p.Image.Y)/float64(screen.Y))
		sent = image.Pt(int(float64(screen.X)*scale+0.5), int(float64(screen.Y)*scale+0.5))
	}
	return sent, coordinates.Space(sent)
}
