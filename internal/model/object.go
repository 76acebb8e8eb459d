package model

import (
	"encoding/json"
	"strings"
)

// DecodeObject reads the JSON object in a reply. Thoughts, a code fence or a sentence may stand around it.
func DecodeObject(reply string, into any) error {
	if _, after, thought := strings.Cut(reply, "</think>"); thought {
		reply = after
	}
	return json.NewDecoder(strings.NewReader(reply[max(strings.Index(reply, "{"), 0):])).Decode(into)
}
