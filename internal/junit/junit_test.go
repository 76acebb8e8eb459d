package junit

import (
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"oko/internal/verdict"
)

func decode(t *testing.T, s Suite) (doc document) {
	t.Helper()
	if err := xml.Unmarshal(Encode(s), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestOnlyAPassHasNoChild(t *testing.T) {
	s := Suite{Name: "suite"}
	for _, status := range []verdict.Status{verdict.Passed, verdict.Failed, verdict.Skipped, verdict.Broken, verdict.Unverified, verdict.Interrupted, ""} {
		s.Cases = append(s.Cases, Case{Name: "same", Status: status, Message: "why", Details: "more", Time: 1500 * time.Millisecond})
	}
	doc := decode(t, s)
	if want := (totals{"suite", 7, 1, 4, 1, "10.500"}); doc.totals != want || doc.Suite.totals != want {
		t.Errorf("totals %+v, want %+v", doc.totals, want)
	}
	names := map[string]bool{}
	for i, c := range doc.Suite.Cases {
		names[c.Name] = true
		if (c.Failure != nil) != (i == 1) || (c.Skipped != nil) != (i == 2) || (c.Error != nil) != (i > 2) {
			t.Errorf("case %d: %+v", i, c)
		}
	}
	if why := doc.Suite.Cases[1].Failure; len(names) != 7 || why.Message != "why" || why.Text != "why\n\nmore" {
		t.Errorf("names %v, reason %+v", names, why)
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `Счёт "]]></testcase><a b='&amp;'>`
	picture, _ := filepath.Abs(filepath.Join("out", "1.png"))
	c := decode(t, Suite{Cases: []Case{{
		Name: markup + "\x00\x1b\xff", Status: verdict.Failed, Message: markup,
		Output: "[[ATTACHMENT|notes.txt]]", Attachments: []string{picture},
	}}}).Suite.Cases[0]
	if c.Name != markup+"\uFFFD\uFFFD\uFFFD" || c.Failure.Text != markup {
		t.Errorf("%q, %q", c.Name, c.Failure.Text)
	}
	if strings.Count(c.Output, attachmentMark) != 1 || !strings.HasSuffix(c.Output, "\n[[ATTACHMENT|out/1.png]]") {
		t.Errorf("output %q", c.Output)
	}
}
