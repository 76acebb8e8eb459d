package doctor

import (
	"image"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oko/desktop"
)

// examine returns the findings on a client with defects, by subject.
func examine(t *testing.T, c *client, list string) (findings map[string]Finding) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		p := prober{screen: c, reader: c, list: list, reaction: 200 * time.Millisecond}
		if !c.has("no bridge") {
			p.client, p.command = c, c.command
		}
		findings = map[string]Finding{}
		p.run(t.Context(), func(f Finding, _ *image.RGBA) { findings[f.Subject] = f })
	})
	return findings
}

func TestAProbePassesOnlyOnEvidence(t *testing.T) {
	const list = "Справочник.Товары"
	inList, managers := []string{listProbe, popupProbe, wheelProbe}, []string{managersProbe, timeProbe}
	inDialog := []string{textProbe, selectProbe, clickProbe}
	for _, c := range []struct {
		defects          string
		rows             int
		list             string
		failed, notTried []string
	}{
		{"", 40, "", nil, nil},
		{"opens at its end", 40, "", nil, nil},
		{"", 5, "", nil, []string{wheelProbe}},
		{"", 40, "Справочник.Другой", nil, inList},
		{"no rights", 40, "", nil, inList},
		{"an error for a list", 40, "", nil, inList},
		{"blank", 40, "", []string{captureProbe}, slices.Concat([]string{shortcutProbe}, inDialog, inList)},
		{"no keys", 40, "", []string{shortcutProbe}, append(inDialog, wheelProbe)},
		{"wrong code page", 40, "", []string{textProbe}, []string{selectProbe}},
		{"no Ctrl", 40, "", []string{selectProbe}, nil},
		{"no mouse", 40, "", []string{clickProbe, wheelProbe}, []string{popupProbe}},
		{"no wheel", 40, "", []string{wheelProbe}, nil},
		{"unseen pop-ups", 40, "", []string{popupProbe}, []string{wheelProbe}},
		{"one manager", 40, "", []string{managersProbe}, []string{timeProbe}},
		{"stall", 40, "", []string{listProbe}, append(managers, popupProbe, wheelProbe)},
		{"no bridge", 40, "", nil, slices.Concat(inList, managers)},
		{"no bridge", 40, list, nil, managers},
		{"no bridge,no Ctrl", 40, list, []string{selectProbe}, slices.Concat(inList, managers)},
	} {
		app := &client{defects: strings.Split(c.defects, ","), rows: c.rows}
		findings := examine(t, app, c.list)
		for _, probe := range probes {
			want := OK
			if slices.Contains(c.failed, probe.subject) {
				want = Problem
			} else if slices.Contains(c.notTried, probe.subject) {
				want = NotTried
			}
			if got := findings[probe.subject]; got.Level != want || got.Detail == "" {
				t.Errorf("%q with %d rows: %+v, want %s", c.defects, c.rows, got, want)
			}
		}
		if app.stray != "" || slices.ContainsFunc(app.entered, func(link string) bool { return link != "e1cib/list/"+list }) {
			t.Errorf("%q: typed %q outside the dialog, and followed %q", c.defects, app.stray, app.entered)
		}
	}
}

func TestSlowManagersAreFewerAndTimed(t *testing.T) {
	findings := examine(t, &client{rows: 40}, "")
	if row, took := findings[managersProbe].Detail, findings[timeProbe].Detail; !strings.HasPrefix(row, "3 attached") || !strings.HasPrefix(took, "7.00 s") {
		t.Errorf("%s; %s", row, took)
	}
}

func TestAdviceOnTheMode(t *testing.T) {
	on := func(defect string) []Finding {
		return slices.Collect(maps.Values(examine(t, &client{defects: []string{defect}, rows: 40}, "")))
	}
	for _, c := range []struct {
		findings   []Finding
		cause      string
		mode       desktop.Mode
		hasCurrent bool
		level      Level
		words      string
	}{
		{on(""), "", desktop.Hidden, true, OK, "use --desktop hidden"},
		{on(""), "", desktop.Current, true, OK, "use --desktop current"},
		{on("no bridge"), "", desktop.Hidden, true, Note, "not tried: "},
		{on("no wheel"), "", desktop.Hidden, true, Note, "fails: wheel run this check with --desktop current"},
		{on("no wheel"), "", desktop.Current, true, Note, "unlocked"},
		{on("no wheel"), "", desktop.Hidden, false, Note, "no other mode"},
		{nil, "StartupTimeout", desktop.Hidden, true, Note, "with --desktop current"},
		{nil, "StartupDialog", desktop.Hidden, true, NotTried, "no probe ran"},
	} {
		if got := advise(c.findings, c.cause, c.mode, c.hasCurrent); got.Level != c.level || !strings.Contains(got.Detail+" "+got.Fix, c.words) {
			t.Errorf("got %+v, want %s with %q", got, c.level, c.words)
		}
	}
}
