package report

import (
	"encoding/json"
	"io/fs"

	"oko/internal/journal"
)

// ReadSteps returns the steps of the run in a folder. There are none for a suite, a run that was cut off, or any
// other folder.
func ReadSteps(folder fs.FS) []journal.Step {
	var worker struct{ ManagerResult stepResults }
	if text, err := fs.ReadFile(folder, workerFile); err != nil || json.Unmarshal(text, &worker) != nil {
		return nil
	}
	return worker.ManagerResult.Steps
}
