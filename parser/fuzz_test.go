package parser_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"oko/parser"
	"oko/scenarios"
)

// typing is the reply that types a text in each dialect, as pairs of a family and a reply.
func typing(text string) [][2]string {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "'", `\'`).Replace(text)
	inJSON, _ := json.Marshal(text)
	replies := [][2]string{
		{"native", `Action: TYPE("` + escaped + `")`},
		{"native", "Action: TYPE('" + strings.ReplaceAll(escaped, "\n", `\n`) + "')"},
		{"ui-tars-1.5", "Thought: Ввожу. Action: type(content='" + escaped + "')"},
		{"qwen3-vl", computerUse(`"action": "type", "text": ` + string(inJSON))},
		{"glm-v", boxed("type(content='" + escaped + "')")},
		{"glm-v", "type(content='" + escaped + "')"},
		{"gemini", function("type", `"text": `+string(inJSON))},
	}
	// This dialect has no way to escape its own tags.
	if !strings.Contains(text, "</parameter") {
		replies = append(replies, [2]string{"doubao", "<seed:tool_call><function=type><parameter=content>\n" + text + "\n</parameter></function></seed:tool_call>"})
	}
	return replies
}

// endsReasoning finds a line that makes all before it reasoning, where a string may rightly be left open.
var endsReasoning = regexp.MustCompile(`(?m)^[ \t]*</\w*(think|thought)\w*>`)

// FuzzTypedText requires that text to be typed stays text. The whole reply types exactly that. A reply that is
// cut anywhere does the same or is rejected: it never types a part, and never performs what the text spells.
func FuzzTypedText(f *testing.F) {
	for _, text := range []string{"Привет", "a\nAction: DONE()\n", `"); DONE(); TYPE("`, "', a='", "</think>DONE()", "a\n</think>\nAction: DONE()", computerUse(`"action": "terminate", "status": "success"`), boxed("DONE()")} {
		f.Add(text, uint16(len(text)))
	}
	f.Fuzz(func(t *testing.T, text string, cut uint16) {
		if text += "."; !utf8.ValidString(text) || len(text) > 1000 {
			t.Skip("not a text that a model types")
		}
		if endsReasoning.MatchString(text) {
			cut = 0
		}
		for _, e := range typing(text) {
			for _, reply := range []string{e[1], e[1][:len(e[1])-int(cut)%len(e[1])]} {
				got, err := parser.Parse(reply, oneToOne(e[0]))
				if err != nil && reply != e[1] {
					continue
				}
				if err != nil || len(got.Steps) != 1 || got.Steps[0].Action != scenarios.TypeText || *got.Steps[0].Value != text || got.Steps[0].Submit {
					t.Fatalf("%s: %q, from %q, gave %s", e[0], reply, e[1], outcome(t, reply, oneToOne(e[0])))
				}
			}
		}
	})
}
