package scenarios

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"

	"oko/internal/lang"
)

// MaxPictureSide bounds a stored picture, in pixels.
const MaxPictureSide = 256

// Selector names a form or an element by its caption or by its name in the configuration.
type Selector struct {
	Title            string `json:"title,omitempty"`
	ObjectName       string `json:"objectName,omitempty"`
	FormName         string `json:"formName,omitempty"`
	MetadataFullName string `json:"metadataFullName,omitempty"`
	SaveAs           string `json:"saveAs,omitempty"`
	Look
	Timeout         float64 `json:"timeout,omitempty"`
	PollingInterval float64 `json:"pollingInterval,omitempty"`
}

// Look tells an element from others by what only the screen shows. TestClient cannot use it.
type Look struct {
	// Role is button, field, link, tab, cell, checkbox or text.
	Role string `json:"role,omitempty"`
	// Dialog and Group are the titles of what holds the element, and Near is the caption of a neighbour.
	Dialog string `json:"dialog,omitempty"`
	Group  string `json:"group,omitempty"`
	Near   string `json:"near,omitempty"`
	// Column is a cell's header. Row is the text of another cell in its row, and RowNumber counts the rows on
	// the screen from 1, or back from -1.
	Column    string `json:"column,omitempty"`
	Row       string `json:"row,omitempty"`
	RowNumber int    `json:"rowNumber,omitempty"`
	// Picture is an icon, as PNG in base64.
	Picture string `json:"picture,omitempty"`
}

// Image decodes Picture. It is nil if there is none.
func (l Look) Image() (image.Image, error) {
	if l.Picture == "" {
		return nil, nil
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(l.Picture), ""))
	var size image.Config
	if err == nil {
		size, err = png.DecodeConfig(bytes.NewReader(data))
	}
	if err != nil {
		return nil, lang.Errorf("the picture is not a PNG in base64: %w", err)
	}
	if max(size.Width, size.Height) > MaxPictureSide {
		return nil, lang.Errorf("the picture is %dx%d, and a side may have at most %d pixels", size.Width, size.Height, MaxPictureSide)
	}
	return png.Decode(bytes.NewReader(data))
}

// String names the selector's element in a few English words.
func (s Selector) String() string { return s.In(lang.English) }

// In is String in one of the languages of Oko's command line.
func (s Selector) In(language lang.Language) string {
	w := wording{language}
	return w.selector(s, w.say("the cell"))
}
