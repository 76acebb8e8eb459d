package tesseract

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAVersionThatPrintsAsItGoesStaysLoaded(t *testing.T) {
	installed, err := exec.LookPath("tesseract")
	if err != nil {
		t.Fatal(err)
	}
	// The two tacs hold the output back until the program exits, as version 4 does.
	const wrapper = "#!/bin/sh\n[ \"$1\" = --version ] && exec echo tesseract %s\n'%s' \"$@\" | tac | tac\n"
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	install := func(version string) *Engine {
		if err := os.WriteFile(filepath.Join(dir, "tesseract"), fmt.Appendf(nil, wrapper, version, installed), 0o700); err != nil {
			t.Fatal(err)
		}
		e := New(nil)
		t.Cleanup(e.Close)
		return e
	}
	if !install("5.3.0").resident() {
		t.Error("version 5 is not kept loaded")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if words, err := install("4.1.1").Read(ctx, written("second"), "eng"); err != nil || len(words) != 1 || words[0].Text != "second" {
		t.Errorf("version 4 gave %v, %v", words, err)
	}
}
