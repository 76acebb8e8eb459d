package review

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oko/internal/findings"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/perception"
)

// Request is a review of files.
type Request struct {
	// Paths are images, folders of them, and finished runs.
	Paths []string
	// Baseline, if not empty, is an image to compare each with, or a folder or a run with the counterpart of each.
	Baseline string
	Masks    []image.Rectangle
	// Critic may be nil.
	Critic *Critic
	// Out is the folder of the results.
	Out    string
	Reader *perception.Reader
	Lang   lang.Language
	Vault  *secret.Vault
	// Reviewed, if not nil, hears of each image when it is done.
	Reviewed func(subject findings.Subject, found []findings.Finding)
}

// Job is a request that was found sound, with its folder made ready.
type Job struct {
	Folder *report.Folder

	request           Request
	images, baselines []source
	// oneBaseline is set when a single file stands for every image.
	oneBaseline bool
}

// Prepare finds the images. After an error nothing has been written.
func Prepare(r Request) (*Job, error) {
	j := &Job{request: r, images: collect(r.Paths, r.Out)}
	if err := needImages(j.images, strings.Join(r.Paths, ", ")); err != nil {
		return nil, err
	}
	if r.Baseline != "" {
		j.baselines = collect([]string{r.Baseline}, r.Out)
		if err := needImages(j.baselines, r.Baseline); err != nil {
			return nil, lang.Errorf("the baseline: %w", err)
		}
		j.oneBaseline = j.baselines[0].path == r.Baseline
	}
	for _, path := range append(slices.Clone(r.Paths), r.Baseline) {
		if path != "" && wouldReplace(r.Out, path) {
			return nil, lang.Errorf("the output folder %s holds %s, which is to be reviewed: choose another --out", r.Out, path)
		}
	}
	var err error
	j.Folder, err = report.Claim(r.Out)
	return j, err
}

func needImages(sources []source, where string) error {
	problems := []error{lang.Errorf("no PNG, JPEG or BMP image in %s", where)}
	for _, s := range sources {
		if s.problem == nil {
			return nil
		}
		problems = append(problems, s.problem)
	}
	return errors.Join(problems...)
}

// wouldReplace reports whether a path is the output folder, or may be among the earlier results that are cleared from it.
// A run inside the folder that is reviewed counts too, since it would be lost.
func wouldReplace(out, path string) bool {
	resolved := func(path string) string {
		path, _ = filepath.Abs(path)
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		return path
	}
	out, path = resolved(out), resolved(path)
	if inside, err := filepath.Rel(path, out); err == nil && filepath.IsLocal(inside) && exists(out, report.SummaryFile) {
		return true
	}
	inside, err := filepath.Rel(out, path)
	if err != nil || !filepath.IsLocal(inside) {
		return false
	}
	listed, _ := os.ReadFile(filepath.Join(out, report.ManifestFile)) // without one, nothing is cleared
	top, _, _ := strings.Cut(filepath.ToSlash(inside), "/")
	return inside == "." || strings.Contains("\n"+string(listed), "\n"+top+"/") || strings.Contains("\n"+string(listed), "\n"+top+"\n")
}

// counterparts returns the baselines of an image. A run's frame that stayed for several steps may have several.
func (j *Job) counterparts(s source) []source {
	if j.oneBaseline {
		return j.baselines
	}
	return slices.DeleteFunc(slices.Clone(j.baselines), func(b source) bool { return !paired(s, b) })
}

func paired(a, b source) bool {
	return slices.ContainsFunc(a.names, func(name string) bool { return slices.Contains(b.names, name) })
}
