package jobs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"oko/internal/heal"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/scenarios"
)

func prepareRun(q *Queue, o *order, c Case) (work, error) {
	var files []*scenarios.File
	var err error
	name := c.Path
	switch {
	case (c.Path == "") == (c.Scenario == ""):
		err = lang.Errorf("give either path or scenario")
	case c.Path != "":
		files, err = q.stored(o, c.Path)
	default:
		files, name = make([]*scenarios.File, 1), c.ID
		if files[0], err = o.inline("scenario", c.Scenario); err == nil && files[0].UI != nil {
			name = cmp.Or(files[0].UI.Name, name)
			files[0].UI.Name = name
		}
	}
	if err == nil && o.Heal {
		err = q.needModel(o)
	}
	return work{name: name, run: func(ctx context.Context, _ *job, s runner.Setup) (Result, error) {
		if c.Scenario != "" {
			// A repair is a diff of a file.
			files[0].Path = s.Out + ".yaml"
			if err := os.WriteFile(files[0].Path, []byte(o.vault.Mask(c.Scenario)), 0o644); err != nil {
				return Result{}, err
			}
		}
		if o.Heal {
			s.Healing = &runner.Healing{Providers: o.providers, Repeat: o.Allow != "" && o.allowed > meaning.Harmless}
		}
		summary, err := runner.Run(ctx, s, files)
		result := resultOf(summary)
		for _, repair := range repairsOf(summary) {
			result.Heals = append(result.Heals, Heal{Path: q.nameOf(o.caller, repair.File), Diff: repair.Diff, Caution: repair.Caution})
		}
		return result, err
	}}, err
}

func repairsOf(summary report.Summary) (repairs []*heal.Result) {
	for _, s := range append([]report.Summary{summary}, summary.Scenarios...) {
		if s.Healing != nil && s.Healing.Healed {
			repairs = append(repairs, s.Healing)
		}
	}
	return repairs
}

// nameOf returns a file's name in the caller's folder, or nothing if it is not the caller's.
func (q *Queue) nameOf(c *Caller, file string) string {
	name, err := filepath.Rel(resolved(c.Folder), resolved(file))
	if err == nil {
		_, err = q.path(c, name)
	}
	if err != nil {
		return ""
	}
	return filepath.ToSlash(name)
}

// AcceptHeal applies to a scenario of the caller's folder the repair that a case of a completed job proposed for
// it. Path is the Heal's. The error is heal.ErrChanged if the file is no longer the one that was repaired.
func (q *Queue) AcceptHeal(c *Caller, id, caseID, path string) error {
	q.accepting.Lock()
	defer q.accepting.Unlock()
	j, err := q.load(c, id)
	if err != nil {
		return err
	}
	result, _ := j.Case(caseID)
	i := slices.IndexFunc(result.Heals, func(h Heal) bool { return h.Path == path && path != "" })
	switch {
	case !j.Completed:
		return lang.Errorf("wait for the job to complete")
	case i < 0:
		return lang.Errorf("that case proposes no repair of %.200q", path)
	case result.Heals[i].Accepted:
		return nil
	}
	summary, err := report.ReadSummary(result.Folder)
	if err != nil {
		return err
	}
	repairs := repairsOf(summary)
	if len(repairs) != len(result.Heals) || q.nameOf(c, repairs[i].File) != path {
		return lang.Errorf("the repair no longer belongs to a file of the caller's folder")
	}
	if err := repairs[i].Apply(); err != nil {
		return err
	}
	result.Heals[i].Accepted = true
	return writeJSON(filepath.Join(q.dirOf(c, id), jobFile), j)
}
