package scenarios

import (
	"slices"
	"strings"
	"testing"
)

func TestTags(t *testing.T) {
	const steps = "steps: [{action: assertConnected}]\n"
	file, err := Parse("a.yaml", []byte("oko: 1\ntags: [smoke, закупки, 007]\n"+steps))
	if err != nil || !slices.Equal(file.UI.Tags, []string{"smoke", "закупки", "007"}) {
		t.Fatalf("%+v, %v", file, err)
	}
	for head, want := range map[string]string{
		"tags: [smoke]":             `needs "oko: 1"`,
		"oko: 1\ntags: [two words]": "no space",
		"oko: 1\ntags: ['']":        "no space",
		"oko: 1\ntags: [{a: b}]":    "list of words",
		"oko: 1\ntags: smoke":       "list",
	} {
		if _, err := Parse("a.yaml", []byte(head+"\n"+steps)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", head, err)
		}
	}
}
