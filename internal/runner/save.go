package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oko/internal/excerpt"
	"oko/internal/guard"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/recorder"
	"oko/internal/replay"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/internal/wholefile"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// Saving says where a task that passes is kept as a scenario.
type Saving struct {
	Path string
	// Overwrite allows replacing a file. Prove asks for a replay even where that does the work twice.
	Overwrite, Prove bool
	// Later, if not nil, is given the recording in place of saving it. Keep saves it.
	Later func(Draft)
}

// Draft is a recording that has been neither proved nor saved.
type Draft struct {
	// Path is its file in the run's folder.
	Path string `json:"path"`
	// Repeats says why a replay would do the work a second time, and is empty if it would not.
	Repeats string `json:"repeats,omitempty"`
}

// Keep proves and saves a draft, as a run of its own. Its errors are those of Start.
func Keep(ctx context.Context, s Setup, draft Draft, save Saving) (report.Summary, error) {
	file, err := scenarios.Load(draft.Path)
	if err == nil {
		err = errors.Join(s.checkSaving(save), s.checkFile(file))
	}
	if err != nil {
		return report.Summary{}, UsageError{err}
	}
	file.Path = save.Path
	return s.Start(ctx, lang.Sprintf("saving %s", filepath.Base(save.Path)), func(_ context.Context, w *Work) error {
		// The replay has a time limit of its own.
		return w.keep(ctx, file, draft.Repeats, save)
	})
}

func (s Setup) checkSaving(save Saving) error {
	if save.Later != nil {
		return nil
	}
	var problems []error
	if len(s.Config.Reset) > 0 {
		if _, err := exec.LookPath(s.Config.Reset[0]); err != nil {
			problems = append(problems, lang.Errorf("%s: reset: %w", s.Config.Path, err))
		}
		_, err := s.resetCommand()
		problems = append(problems, err)
	}
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(save.Path))) {
		return errors.Join(append(problems, lang.Errorf("--save %q: the name must end in .yaml, .yml or .json", save.Path))...)
	}
	switch file, err := os.Lstat(save.Path); {
	case err == nil && file.IsDir():
		problems = append(problems, lang.Errorf("--save %s is a folder", save.Path))
	case err == nil && !save.Overwrite:
		problems = append(problems, lang.Errorf("--save %s already exists; --force replaces it", save.Path))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		problems = append(problems, lang.Errorf("--save: %w", err))
	}
	return errors.Join(problems...)
}

// recording is what a task that passed leaves to be saved.
type recording struct {
	steps []scenarios.Step
	// repeats says why a replay would do the task's work a second time, and is empty if it would not.
	repeats string
}

func (w *Work) finishRecording(ctx context.Context, tape *recorder.Recorder, watch *guard.Guard) (recorded recording, err error) {
	var warnings []string
	recorded.steps, warnings, err = tape.Finish(ctx)
	for _, warning := range warnings {
		w.Journal.Notef(journal.Warning, "in the recording, %s", warning)
	}
	switch {
	case !w.Session.OneC:
		recorded.repeats = lang.Text("Oko cannot tell what a program has written")
	case watch.Writes() > 0:
		recorded.repeats = lang.Text("the run may have written to the base")
	}
	return recorded, err
}

// save keeps what a task that passed has recorded.
func (w *Work) save(ctx context.Context, task Task, recorded recording) error {
	file, err := w.scenarioOf(task, recorded.steps)
	if err != nil {
		return notSaved("the recording is not a valid scenario: %v", err)
	}
	if task.Save.Later == nil {
		return w.keep(ctx, file, recorded.repeats, *task.Save)
	}
	file.Path = "recorded.yaml"
	if _, draft, err := w.writeDraft(file); err != nil {
		// Nobody has asked for the scenario yet, so the task's verdict stands.
		w.Journal.Notef(journal.Warning, "%v", err)
	} else {
		task.Save.Later(Draft{Path: draft, Repeats: recorded.repeats})
	}
	return nil
}

func (w *Work) writeDraft(file *scenarios.File) (text []byte, path string, err error) {
	if text, err = file.Encode(); err != nil {
		return nil, "", notSaved("the recording is not a valid scenario: %v", err)
	}
	name := "recorded" + filepath.Ext(file.Path)
	if err := w.Folder.Write(name, text); err != nil {
		return nil, "", notSaved("%v", err)
	}
	return text, w.Folder.Path(name), nil
}

// keep proves a scenario and stores it. The run's folder keeps a copy whatever comes of that.
func (w *Work) keep(ctx context.Context, file *scenarios.File, repeats string, save Saving) error {
	text, draft, err := w.writeDraft(file)
	if err != nil {
		return err
	}
	saved := report.Saved{}
	if repeats == "" || save.Prove || len(w.Config.Reset) > 0 {
		if err := w.prove(ctx, file.Path, text, repeats != ""); err != nil {
			return verdict.Cause(ctx, lang.Errorf("%w; the recording is kept as %s", err, draft))
		}
		saved.Proved = true
	} else {
		saved.Note = lang.Sprintf("%s, so a replay would do the work twice; --prove, or reset: in oko.yaml, allows it", repeats)
	}
	if saved.Path, err = filepath.Abs(file.Path); err == nil {
		err = store(saved.Path, text, save.Overwrite)
	}
	if err != nil {
		return notSaved("%v; the recording is kept as %s", err, draft)
	}
	w.result.Saved = &saved
	return nil
}

func notSaved(format string, args ...any) error {
	return verdict.Errorf(verdict.Broken, "NotSaved", "the task passed, but its scenario was not saved: %s", lang.Deferf(format, args...))
}

func (w *Work) scenarioOf(task Task, steps []scenarios.Step) (*scenarios.File, error) {
	// Captions were read from the screen, which may have shown a secret.
	for i, step := range steps {
		var err error
		if steps[i], err = secret.FillIn(step, w.keptSecret); err != nil {
			return nil, lang.Errorf("step %d: %w", i+1, err)
		}
	}
	text := w.Vault.Mask(task.Text)
	scenario := &scenarios.Scenario{Oko: 1, Name: excerpt.Line(text, 200), Task: text, Steps: steps}
	file := &scenarios.File{Path: task.Save.Path, UI: scenario}
	switch check := task.Check; {
	case check == nil:
	case check.UI != nil:
		scenario.Steps = append(scenario.Steps, replay.Routed(check.UI)...)
	default:
		file.UI, file.Hybrid = nil, &scenarios.Hybrid{Oko: 1, Name: scenario.Name, UI: scenario, Assert: check.Server}
	}
	return file, nil
}

// keptSecret puts placeholders in place of their values. A user name or a password has none: a caption that
// merely resembles one stays, and a step that holds one could not be replayed with stars in it.
func (w *Work) keptSecret(text string) (string, error) {
	starred := func(masked string) bool { return strings.Count(masked, "***") > strings.Count(text, "***") }
	masked := w.Vault.MaskReading(text)
	if starred(masked) {
		masked = w.Vault.Mask(text)
	}
	if starred(masked) {
		return masked, lang.Errorf("%q holds the base's user name, password or address; write it in the task as ${env:NAME}", masked)
	}
	return masked, nil
}

// prove replays the very text that is to be saved, on a fresh start of the application.
func (w *Work) prove(ctx context.Context, path string, text []byte, reset bool) error {
	if reset && len(w.Config.Reset) > 0 {
		if err := w.reset(ctx); err != nil {
			return notSaved("the reset command failed: %v", err)
		}
	}
	w.Journal.Doingf(journal.Running, "replaying the recording, with no model")
	file, err := scenarios.Parse(path, text)
	if err != nil {
		return notSaved("%v", err)
	}
	folder, err := w.Folder.Sub("replay")
	if err != nil {
		return notSaved("%v", err)
	}
	c := w.casesOf(file)[0]
	summary, err := w.execute(ctx, folder, report.Run{ID: bridge.NewJobID(), Name: lang.Text("replay of the recording"), Scenario: path}, c.body)
	switch {
	case summary.Status == verdict.Interrupted:
		return context.Canceled
	case summary.Error != nil:
		return notSaved("its replay did not pass: %s", summary.Error.Message)
	case err != nil:
		return notSaved("%v", err)
	}
	return nil
}

// resetCommand fills the placeholders of `reset:`. They are the configuration's, so no step may use them.
func (s Setup) resetCommand() ([]string, error) {
	for _, name := range secret.NamesIn(s.Config.Reset) {
		value, _ := s.Vault.Setting("${env:" + name + "}") // the error comes below
		s.Vault.Hide(value)
	}
	return secret.FillIn(s.Config.Reset, s.Vault.Setting)
}

func (w *Work) reset(ctx context.Context) error {
	w.Journal.Doingf(journal.Cleanup, "running the reset command")
	words, err := w.resetCommand()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, w.Config.Limits.Time.Duration)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	// A server that the command leaves running may keep its output open.
	command.WaitDelay = time.Second
	if output, err := command.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return lang.Errorf("%w: %s", err, excerpt.Line(excerpt.Tail(string(output), 800), 801))
	}
	return nil
}

// store never leaves half a file, and never replaces one unasked, even one that appeared during the run.
func store(path string, text []byte, overwrite bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	err := wholefile.Create(path, text)
	if errors.Is(err, fs.ErrExist) && overwrite {
		return wholefile.Write(path, text)
	}
	return err
}
