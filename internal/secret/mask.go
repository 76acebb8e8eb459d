package secret

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A secret shorter than this is masked only where it stands alone: a password of "1" must not turn every
// number into stars.
const minEmbeddedRunes = 4

type mask struct {
	value, shown string
}

func (v *Vault) register(value, shown string) {
	trimmed := strings.TrimSpace(value)
	if trimmed == "" {
		return
	}
	quoted := strconv.Quote(trimmed)
	encoded, _ := json.Marshal(trimmed) // a string always encodes
	spellings := []string{trimmed, quoted[1 : len(quoted)-1], string(encoded[1 : len(encoded)-1]), url.QueryEscape(trimmed)}

	v.mu.Lock()
	defer v.mu.Unlock()
	for _, spelling := range spellings {
		if !slices.ContainsFunc(v.masks, func(m mask) bool { return m.value == spelling }) {
			v.masks = append(v.masks, mask{spelling, shown})
		}
	}
	// Longest first, so that a secret which holds another is masked whole.
	slices.SortStableFunc(v.masks, func(a, b mask) int { return cmp.Compare(len(b.value), len(a.value)) })
}

// Mask replaces each secret in a text with its placeholder, or with stars.
func (v *Vault) Mask(text string) string {
	return outsidePlaceholders(text, v.maskExact)
}

func outsidePlaceholders(text string, change func(string) string) string {
	var out strings.Builder
	from := 0
	for _, span := range placeholder.FindAllStringIndex(text, -1) {
		out.WriteString(change(text[from:span[0]]))
		out.WriteString(text[span[0]:span[1]])
		from = span[1]
	}
	out.WriteString(change(text[from:]))
	return out.String()
}

func (v *Vault) maskExact(text string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var out strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(v.masks, func(m mask) bool { return m.standsAt(text, at) })
		if i < 0 {
			out.WriteByte(text[at])
			at++
			continue
		}
		out.WriteString(v.masks[i].shown)
		at += len(v.masks[i].value)
	}
	return out.String()
}

func (m mask) standsAt(text string, at int) bool {
	if !strings.HasPrefix(text[at:], m.value) {
		return false
	}
	if utf8.RuneCountInString(m.value) >= minEmbeddedRunes {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+len(m.value):])
	return !isWordRune(before) && !isWordRune(after)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(\s*:)?`)

// MaskJSON masks the string values of a JSON text, and leaves its keys and its shape alone.
func (v *Vault) MaskJSON(document []byte) []byte { return mapJSON(document, v.Mask) }

// mapJSON changes each string value of a JSON text.
func mapJSON(document []byte, change func(string) string) []byte {
	return jsonString.ReplaceAllFunc(document, func(literal []byte) []byte {
		var text string
		if bytes.HasSuffix(literal, []byte(":")) || json.Unmarshal(literal, &text) != nil {
			return literal
		}
		changed, _ := json.Marshal(change(text)) // a string always encodes
		return changed
	})
}
