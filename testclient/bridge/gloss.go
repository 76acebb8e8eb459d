package bridge

import (
	"strings"

	"oko/internal/lang"
)

// glossed returns the extension's reason of a failure. That is always English, so a Russian reader is first told what
// its marker means.
func glossed(reason string) lang.Message {
	for _, gloss := range []struct {
		marker  string
		message lang.Message
	}{
		// A failed check quotes the application, so its markers come first.
		{"Element state was not reached", lang.Deferf("wrong state|%s", reason)},
		{"Element assertion failed", lang.Deferf("wrong state|%s", reason)},
		{"Field assertion failed", lang.Deferf("wrong value|%s", reason)},
		{"Spreadsheet assertion failed", lang.Deferf("wrong spreadsheet|%s", reason)},
		{"UI object was not found", lang.Deferf("no element|%s", reason)},
		{"Ambiguous normalized UI selector", lang.Deferf("several elements|%s", reason)},
		{"Testable form was not found", lang.Deferf("no form|%s", reason)},
		{"New target form was not found", lang.Deferf("no form|%s", reason)},
		{"Saved form was not found", lang.Deferf("no form|%s", reason)},
		{"Form was not closed", lang.Deferf("form still open|%s", reason)},
		{"Modal dialog was not found", lang.Deferf("no dialog|%s", reason)},
		{"Table row was not found", lang.Deferf("no row|%s", reason)},
		{"Dropdown value was not found", lang.Deferf("no entry|%s", reason)},
		{"Reference selection mismatch", lang.Deferf("wrong choice|%s", reason)},
		{"is not editable", lang.Deferf("read only|%s", reason)},
		{"is not visible", lang.Deferf("hidden element|%s", reason)},
		{"is not enabled", lang.Deferf("disabled element|%s", reason)},
		{"Navigation command was rejected", lang.Deferf("link refused|%s", reason)},
		{"Navigation opened an error form", lang.Deferf("link to an error|%s", reason)},
	} {
		if strings.Contains(reason, gloss.marker) {
			return gloss.message
		}
	}
	return lang.Deferf("%s", reason)
}
