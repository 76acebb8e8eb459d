package jobs

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"oko/internal/config"
	"oko/internal/excerpt"
	"oko/internal/findings"
	_ "oko/internal/imagefile" // the formats that a review reads
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/review"
	"oko/internal/runner"
	"oko/internal/verdict"
	"oko/perception"
)

const maxImages = 100

func prepareReview(q *Queue, o *order, c Case) (work, error) {
	w := work{name: c.Path}
	var path, baseline string
	var err, baselineErr error
	switch sources := slices.DeleteFunc([]bool{c.Path != "", len(c.Images) > 0, c.OfJob != ""}, func(given bool) bool { return !given }); {
	case len(sources) != 1:
		err = lang.Errorf("give one of path, images and of_job")
	case c.Path != "":
		path, err = q.pictures(o.caller, c.Path)
	case c.OfJob != "":
		var earlier Result
		_, earlier, err = q.earlier(o, c)
		path, w.name = earlier.Folder, earlier.Name
	default:
		w.name, w.uploads, err = decodeImages(c.Images)
	}
	if c.Baseline != "" {
		baseline, baselineErr = q.pictures(o.caller, c.Baseline)
	}
	// With no question, the checks by code are a review by themselves.
	modelErr, question := q.needModel(o), o.vault.Mask(c.Task)
	if question == "" && errors.Is(modelErr, config.ErrNoModel) {
		modelErr = nil
	}
	name := w.name
	w.run = func(ctx context.Context, j *job, s runner.Setup) (Result, error) {
		request := review.Request{Paths: []string{path}, Baseline: baseline, Out: s.Out, Lang: s.Config.Lang, Vault: s.Vault}
		if path == "" {
			request.Paths[0] = s.Out + uploadsSuffix
		}
		result, err := j.review(ctx, s, request, question)
		result.Name = s.Vault.Mask(name)
		return result, err
	}
	return w, errors.Join(err, baselineErr, modelErr)
}

// pictures is Queue.path for something that will be walked: all that it holds must be the caller's too.
func (q *Queue) pictures(c *Caller, name string) (string, error) {
	root, err := q.path(c, name)
	if err != nil {
		return "", err
	}
	// A root that is a link is followed, as the review will follow it.
	actual := resolved(root)
	return root, filepath.WalkDir(actual, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.Type().IsRegular() {
			inner, _ := filepath.Rel(actual, path) // it is inside
			_, err = q.path(c, filepath.Join(root, inner))
		}
		return err
	})
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// decodeImages gives each picture a harmless file name. It keeps its own where it can, to find its baseline by.
func decodeImages(images []Image) (title string, files map[string][]byte, err error) {
	if len(images) > maxImages {
		return "", nil, lang.Errorf("a case takes up to %d images", maxImages)
	}
	files = map[string][]byte{}
	var names, taken []string
	for i, picture := range images {
		data, err := base64.StdEncoding.DecodeString(picture.Data)
		var format string
		if err == nil {
			_, format, err = image.DecodeConfig(bytes.NewReader(data))
		}
		if err != nil {
			return "", nil, lang.Errorf("image %d is not PNG, JPEG or BMP in base64", i+1)
		}
		stem := []rune(unsafeInName.ReplaceAllString(strings.TrimSuffix(picture.Name, filepath.Ext(picture.Name)), "-"))
		name := string(stem[:min(len(stem), 60)])
		for name == "" || !filepath.IsLocal(name) || slices.Contains(taken, strings.ToLower(name)) {
			name = fmt.Sprint(name, "_", i+1)
		}
		taken, name = append(taken, strings.ToLower(name)), name+"."+strings.Replace(format, "jpeg", "jpg", 1)
		names, files[name] = append(names, name), data
	}
	return strings.Join(names, ", "), files, nil
}

func (j *job) review(ctx context.Context, s runner.Setup, request review.Request, question string) (Result, error) {
	notes := journal.Start(journal.Options{Vault: s.Vault, Listeners: []journal.Listener{s.Listener}})
	status := verdict.Broken
	defer func() { notes.Finish(journal.Stage(status), lang.Text("the review has ended")) }()
	notes.Doingf(journal.Starting, "reviewing")

	request.Reader = perception.NewReader(perception.ReaderOptions{Command: s.Config.Tesseract})
	defer request.Reader.Close() //nolint:errcheck // it cannot fail
	request.Reviewed = func(subject findings.Subject, found []findings.Finding) {
		notes.Notef(journal.Running, "%s: findings: %d", filepath.Base(subject.Image), len(found))
	}
	client := model.New(j.providers, func(message string) { notes.Notef(journal.Warning, "%s", message) })
	if len(j.providers) > 0 {
		request.Critic = &review.Critic{Model: client, Checklist: true, Question: question, Lang: s.Config.Lang}
	}
	prepared, err := review.Prepare(request)
	if err != nil {
		return Result{}, runner.UsageError{Cause: err}
	}
	limit := s.Config.Limits.Time.Duration
	ctx, cancel := context.WithTimeoutCause(ctx, limit, verdict.Errorf(verdict.Broken, "Timeout", "the time limit of %s ran out before every image was reviewed", limit))
	defer cancel()
	found, err := prepared.Run(ctx)
	if err != nil {
		return Result{}, err
	}
	status = found.Status()
	result := Result{
		Status: status, Passed: status == verdict.Passed, Error: found.Reason, Text: digest(found),
		ModelCalls: client.Usage().Calls, DurationMs: found.Duration.Milliseconds(),
	}
	if status == verdict.Failed {
		result.Error = verdict.Errorf(status, "Findings", "errors found: %d", findings.Count(found.Findings, findings.Error))
	}
	return result, nil
}

// digest lists the first findings. The case's findings.json has them all.
func digest(r findings.Report) string {
	const most = 20
	lines := slices.Clone(r.Facts)
	for _, f := range r.Findings[:min(len(r.Findings), most)] {
		lines = append(lines, lang.Sprintf("%s: %s: %s", filepath.Base(f.Image), f.Severity, excerpt.Line(f.Message, 500)))
	}
	if more := len(r.Findings) - most; more > 0 {
		lines = append(lines, r.Lang.Sprintf("and %d more in findings.json", more))
	}
	return strings.Join(lines, "\n")
}
