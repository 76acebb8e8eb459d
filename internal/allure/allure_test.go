package allure

import (
	"errors"
	"strings"
	"testing"

	"oko/internal/verdict"
)

func TestFiles(t *testing.T) {
	files := map[string]string{}
	w := NewWriter(func(name string, content []byte) error {
		if _, again := files[name]; again {
			t.Errorf("%s is written twice", name)
		}
		files[name] = string(content)
		return nil
	})
	first, err1 := w.Attach("a", PNG, []byte("picture"))
	second, err2 := w.Attach("b", PNG, []byte("picture"))
	r := Result{FullName: "abc", Step: Step{Status: StatusOf(verdict.Unverified), Parameters: []Pair{{Name: "target", Value: "base"}}, Steps: []Step{{}}}}
	if err := errors.Join(err1, err2, w.Add(r), w.Add(r), w.Categories(nil), w.Environment(map[string]string{"A": "C:\\1c\nB=2", "C": ""})); err != nil {
		t.Fatal(err)
	}
	if len(files) != 5 || first.Source != second.Source || files[EnvironmentFile] != `A=C:\\1c\nB=2`+"\n" {
		t.Errorf("%q", files)
	}
	for name, content := range files {
		if strings.Contains(content, "null") {
			t.Errorf("%s holds a null: %s", name, content)
		}
		// The MD5 sums of "abc" and of nothing, from RFC 1321.
		for _, want := range []string{`"historyId":"900150983cd24fb0d6963f7d28e17f72:d41d8cd98f00b204e9800998ecf8427e"`, `"status":"broken"`, `"excluded":true`} {
			if strings.HasSuffix(name, "-result.json") && !strings.Contains(content, want) {
				t.Errorf("%s lacks %s", content, want)
			}
		}
	}
}
