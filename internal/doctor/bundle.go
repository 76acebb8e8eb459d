package doctor

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"oko/internal/about"
	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/picture"
	"oko/internal/report"
	"oko/internal/secret"
)

// bundle gathers a bug report's files in a temporary folder, and zips them at the end. All its text is masked.
type bundle struct {
	file     *os.File
	folder   *report.Folder
	vault    *secret.Vault
	findings []Finding
	frames   int
	// problems are failures to store something.
	problems []error
}

// newBundle creates the file at once, so that a wrong path is known before anything starts.
func newBundle(path string, vault *secret.Vault) (*bundle, error) {
	b := &bundle{vault: vault}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		b.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, lang.Errorf("%s already exists and is left as it is: choose another --bundle", path)
	}
	if err != nil {
		return nil, lang.Errorf("cannot write the bundle: %w", err)
	}
	dir, err := os.MkdirTemp("", "oko-doctor-")
	if err == nil {
		b.folder, err = report.Claim(dir)
	}
	if err != nil {
		return nil, errors.Join(err, b.file.Close(), os.Remove(path))
	}
	return b, nil
}

// note keeps a finding and returns it masked.
func (b *bundle) note(f Finding) Finding {
	f.Detail = b.vault.Mask(f.Detail)
	b.findings = append(b.findings, f)
	return f
}

func (b *bundle) addJSON(name string, value any) {
	content, err := report.JSON(value)
	b.problems = append(b.problems, err, b.folder.Write(name, b.vault.MaskJSON(content)))
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func (b *bundle) addFrame(subject string, frame *image.RGBA) {
	if frame == nil {
		return
	}
	b.frames++
	content, err := picture.PNG(frame)
	name := fmt.Sprintf("frames/%02d-%s.png", b.frames, notInName.ReplaceAllString(strings.ToLower(subject), "-"))
	b.problems = append(b.problems, err, b.folder.Write(name, content))
}

// addVersions leaves the bridge's version to the findings, and the platform's to its path in processes.json.
func (b *bundle) addVersions(ctx context.Context, p Patient) {
	build := about.This()
	versions := map[string]string{"oko": build.Version(), "go": build.Go, "system": build.System, "desktop": p.Desktop.Mode.String()}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := slices.Clone(p.Tesseract)
	if len(command) == 0 {
		command = []string{"tesseract"}
	}
	printed, _ := exec.CommandContext(ctx, command[0], append(command[1:], "--version")...).CombinedOutput() // its absence is a finding
	first, _, _ := strings.Cut(string(printed), "\n")
	versions["tesseract"] = excerpt.Line(first, 100)
	b.addJSON("versions.json", versions)
}

func (b *bundle) close() error {
	b.addJSON("findings.json", b.findings)
	archive := zip.NewWriter(b.file)
	// The list of a run folder's files means nothing in an archive.
	return errors.Join(errors.Join(b.problems...), os.Remove(b.folder.Path(report.ManifestFile)),
		archive.AddFS(os.DirFS(b.folder.Dir)), archive.Close(), b.file.Close(), os.RemoveAll(b.folder.Dir))
}
