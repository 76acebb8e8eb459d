package main

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/doctor"
)

// liveDoctor requires an exit code, and returns the findings by subject and the bundle's files by name.
// Those are also unpacked into ./out, where the base's clean-up looks for secrets.
func (h *home) liveDoctor(code int) (map[string]doctor.Finding, map[string]string) {
	h.Helper()
	command := exec.CommandContext(h.Context(), binary, "doctor", "--live", "--base", "trade", "--json", "--bundle", "bundle.zip")
	var progress strings.Builder
	command.Dir, command.Env, command.Stderr = h.dir, h.env, &progress
	output, _ := command.Output()
	h.write("console.txt", progress.String()+string(output))
	var listed []doctor.Finding
	if err := json.Unmarshal(output, &listed); err != nil || command.ProcessState.ExitCode() != code || len(h.processes()) > 0 {
		h.Fatalf("%s, %v, left %q:\n%s", command.ProcessState, err, h.processes(), h.read("console.txt"))
	}
	findings, files := map[string]doctor.Finding{}, map[string]string{}
	for _, f := range listed {
		findings[f.Subject] = f
	}
	bundle, err := zip.OpenReader(filepath.Join(h.dir, "bundle.zip"))
	if err != nil {
		h.Fatal(err)
	}
	defer bundle.Close() //nolint:errcheck // only read
	for _, file := range bundle.File {
		if content, err := fs.ReadFile(bundle, file.Name); err == nil {
			files[file.Name] = string(content)
			h.write("out/"+file.Name, string(content))
		}
	}
	return findings, files
}

func TestLiveDoctorProvesEveryProbeAndWritesNoData(t *testing.T) {
	h := newHome(t)
	server := h.base(true)
	before := server.Snapshot()
	findings, files := h.liveDoctor(0)
	for _, subject := range []string{
		"start", "capture", "shortcut Shift+F11", "Cyrillic text", "shortcut Ctrl+A", "click", "opening a form", "pop-up", "wheel",
		"managers in a row", "a manager's time", "desktop mode",
	} {
		if findings[subject].Level != doctor.OK {
			t.Errorf("%s: %+v", subject, findings[subject])
		}
	}
	if after := server.Snapshot(); after.Digest != before.Digest || len(after.Sessions) > 0 {
		t.Errorf("the base went from %+v to %+v", before, after)
	}
	h.contains(findings["bundle"].Fix, "frames can show data")
	h.contains(files["findings.json"], "use --desktop hidden")
	h.contains(files["versions.json"], `"tesseract": "tesseract `)
	h.contains(files["processes.json"], "/P***", "manager-")
	h.contains(files["frames/07-pop-up.png"], "PNG")
}

func TestLiveDoctorTriesNothingOnAClientThatDidNotStart(t *testing.T) {
	h := newHome(t)
	h.base(true, "no-licence")
	findings, files := h.liveDoctor(3)
	h.contains(findings["start"].Detail, "no-licence")
	if findings["capture"].Level != doctor.NotTried || findings["desktop mode"].Level != doctor.NotTried || files["frames/01-start.png"] == "" {
		t.Errorf("%+v", findings)
	}
}
