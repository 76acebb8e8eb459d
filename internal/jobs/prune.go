package jobs

import (
	"os"
	"path/filepath"
	"time"

	"oko/internal/lang"
)

// prune removes those of a caller's jobs that ended longer ago than server.limits.keep. Without it, all are kept.
func (q *Queue) prune(c *Caller) {
	keep := q.o.Config.Server.Limits.Keep.Duration
	if keep == 0 {
		return
	}
	oldest := time.Now().Add(-keep)
	entries, _ := os.ReadDir(filepath.Join(q.dir, c.Name)) // there is no folder until the first job
	for _, entry := range entries {
		stored, err := q.read(c, entry.Name())
		switch {
		case err != nil: // it is no job, or is not known to have ended
		case stored.Created.After(oldest):
			// The ids sort by time.
			return
		case stored.Completed && stored.Ended.Before(oldest):
			if err := os.RemoveAll(q.dirOf(c, entry.Name())); err != nil {
				q.o.Warn(lang.Errorf("job %s could not be removed: %w", entry.Name(), err))
			}
		}
	}
}
