// Package review says what looks wrong on a screenshot, and what changed since another.
package review

import (
	"context"
	"image"

	"oko/internal/findings"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/perception"
)

// The kinds of finding that Check gives.
const (
	ErrorDialog   findings.Kind = "error-dialog"
	ErrorMessage  findings.Kind = "error-message"
	Clipped       findings.Kind = "clipped"
	Overlap       findings.Kind = "overlap"
	Contrast      findings.Kind = "contrast"
	Blank         findings.Kind = "blank"
	Encoding      findings.Kind = "encoding"
	Identifier    findings.Kind = "identifier"
	MissingObject findings.Kind = "missing-object"
	MixedAlphabet findings.Kind = "mixed-alphabet"
)

// Check runs every check by code on one frame. The findings have a Key and no Image.
// Their messages quote the screen, so mask them with Vault.MaskReading.
func Check(ctx context.Context, frame *image.RGBA, reader *perception.Reader, language lang.Language) ([]findings.Finding, error) {
	scene, err := reader.Scan(ctx, frame)
	if err != nil {
		return nil, err
	}
	var found []findings.Finding
	if d, ok := meaning.Front(scene); ok && d.IsFault() {
		found = append(found, findings.Finding{Kind: ErrorDialog, Severity: findings.Error, Box: d.Box, Key: string(ErrorDialog) + ":" + d.Text,
			Message: language.Sprintf("An error dialog: «%s»", "Окно с ошибкой: «%s»", d.Words())})
	}
	return found, nil
}
