package doctor

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachMissingDependencyHasItsCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	fixes := map[string]string{}
	Examine(t.Context(), Patient{}, func(f Finding) {
		if f.Level == OK {
			t.Errorf("with nothing installed: %+v", f)
		}
		fixes[f.Subject] = f.Fix
	})
	for subject, want := range map[string]string{"Xvfb": "xvfb", "openbox": "openbox", "tesseract": "tesseract-ocr tesseract-ocr-rus"} {
		if !strings.HasPrefix(fixes[subject], "sudo apt-get install -y "+want) {
			t.Errorf("%s: %q", subject, fixes[subject])
		}
	}
}

func TestAMissingLanguageIsNamed(t *testing.T) {
	script := filepath.Join(t.TempDir(), "english-only")
	if err := os.WriteFile(script, []byte("printf 'List of available languages (1):\\neng\\n'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if f := checkReader(t.Context(), []string{"sh", script}); f.Level != Problem || !strings.Contains(f.Detail, "rus") || !strings.Contains(f.Fix, "tesseract-ocr-rus") {
		t.Errorf("%+v", f)
	}
}

func TestAnInterruptIsNoFinding(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	Examine(ctx, Patient{}, func(f Finding) { t.Errorf("%+v", f) })
}
