package workbench

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"oko/internal/jobs"
	"oko/internal/report"
)

// frameFinder makes the frames of a job's steps addressable. A step names them within its own run's folder, and
// a replay, a trial of healing or a suite's scenario has that somewhere inside the case's.
type frameFinder struct {
	queue  *jobs.Queue
	caller *jobs.Caller
	// folders holds, by the id of a run, its path under the job's files route.
	folders map[string]string
}

// locate rewrites the records, which must be the stream's own copies.
func (f frameFinder) locate(n news) {
	for _, e := range n.Events {
		if e.Record == nil {
			continue
		}
		if _, known := f.folders[e.RunID]; !known {
			f.folders[e.RunID] = ""
			f.search(n.Job, e.Case)
		}
		for _, frame := range []*string{&e.Record.Before, &e.Record.After} {
			if folder := f.folders[e.RunID]; folder == "" {
				*frame = ""
			} else if *frame != "" {
				*frame = path.Join(folder, *frame)
			}
		}
	}
}

// search relies on a run having written its summary before its first event.
func (f frameFinder) search(j jobs.Job, caseID string) {
	root, err := f.queue.Files(f.caller, j.ID, caseID)
	if err != nil {
		return
	}
	defer root.Close() //nolint:errcheck // it was only read
	number := strconv.Itoa(slices.Index(j.CaseIDs(), caseID) + 1)
	// What cannot be read has no frames to show.
	_ = fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, _ error) error {
		if path.Base(name) == report.SummaryFile {
			var summary struct{ RunID string }
			if text, err := root.ReadFile(name); err == nil && json.Unmarshal(text, &summary) == nil {
				f.folders[summary.RunID] = path.Join(number, path.Dir(name))
			}
		}
		return nil
	})
}
