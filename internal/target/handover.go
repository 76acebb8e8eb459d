package target

import (
	"slices"

	"oko/internal/journal"
	"oko/internal/onec"
	"oko/internal/report"
)

// HandOver gives an idle session to another run, which gets its events and its logs from now on.
func (s *Session) HandOver(runID string, folder *report.Folder, j *journal.Journal) {
	s.o.RunID, s.o.Folder, s.o.Journal = runID, folder, j
}

// FixedPort reports whether all clients of a target listen on one port. With two of them at once, a manager
// could check the wrong one.
func FixedPort(t Target) bool {
	base, ok := t.(*oneC)
	if !ok || base.jobs == nil || UsesDevkit(t) {
		return false
	}
	clientOn := func(port int) []string {
		plan, _ := base.plan(onec.Run{JobID: base.trial.JobID, ArtifactDir: ".", LogDir: ".", Port: port}) // as the trial did
		return plan.Client
	}
	return slices.Equal(clientOn(1538), clientOn(1539))
}
