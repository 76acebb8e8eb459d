package findings

import (
	"encoding/json"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"oko/internal/junit"
	"oko/internal/report"
	"oko/internal/verdict"
)

// write returns a reader of the files that a report makes, in a folder that holds one frame.
func write(t *testing.T, r Report) func(name string) string {
	t.Helper()
	folder, err := report.Claim(t.TempDir())
	if err == nil {
		_, err = folder.SaveFrame(image.NewRGBA(image.Rect(0, 0, 200, 100)))
	}
	if err == nil {
		err = r.Write(folder)
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(name string) string {
		content, err := os.ReadFile(folder.Path(name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
}

func TestNothingFound(t *testing.T) {
	read := write(t, Report{Name: "n", Subjects: []Subject{{Image: "frames/0001.png"}}})
	if read(File) != "[]\n" || !strings.Contains(read(junit.FileName), `tests="1" failures="0"`) || !strings.Contains(read(report.PageFile), "Nothing was found") {
		t.Errorf("%s\n%s", read(File), read(junit.FileName))
	}
}

func TestFiles(t *testing.T) {
	const text = `<script>alert("x")</script>`
	read := write(t, Report{
		Name: text, Facts: []string{text}, Subjects: []Subject{{Image: text, Picture: "frames/0001.png", Remark: text}},
		Findings: []Finding{
			{Kind: "clipped", Severity: Warning, Message: text, Image: text, Box: image.Rect(10, 20, 50, 30), Key: "k", Links: []Link{{text, "javascript:x"}}},
			{Kind: "crash", Severity: Error, Message: "It ended"},
		},
		Sections: []Section{{"Map", "<p>own</p>"}},
	})
	var got []map[string]any
	if err := json.Unmarshal([]byte(read(File)), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]map[string]any{
		{"kind": "clipped", "severity": "warning", "message": text, "image": text, "box": []any{10.0, 20.0, 50.0, 30.0}},
		{"kind": "crash", "severity": "error", "message": "It ended", "image": "", "box": nil},
	}, got); diff != "" {
		t.Error(diff)
	}
	page := read(report.PageFile)
	if strings.Contains(page, "<script>alert") || strings.Contains(page, `href="javascript`) {
		t.Error("a text became markup")
	}
	for _, part := range []string{`x="6" y="16" width="48" height="18"`, "<p>own</p>", "It ended"} {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %s", part)
		}
	}
	if xml := read(junit.FileName); !strings.Contains(xml, `tests="2" failures="1"`) || !strings.Contains(xml, "frames/0001.png]]") {
		t.Error(xml)
	}
}

func TestStatus(t *testing.T) {
	failure, broken, stopped := []Finding{{Severity: Error}}, &verdict.Error{Status: verdict.Broken}, &verdict.Error{Status: verdict.Interrupted}
	for want, r := range map[int]Report{
		0: {Findings: []Finding{{Severity: Warning}, {Severity: Note}}}, 1: {Findings: failure, Reason: broken}, 3: {Reason: broken}, 130: {Findings: failure, Reason: stopped},
	} {
		if got := r.Status().ExitCode(); got != want {
			t.Errorf("exit code %d, want %d", got, want)
		}
	}
}
