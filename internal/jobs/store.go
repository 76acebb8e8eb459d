package jobs

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/wholefile"
)

// The names in a job's folder, besides a numbered folder for each case.
const (
	jobFile    = "job.json"
	eventsFile = "events.jsonl"
	// uploadsSuffix follows a case's number in the name of the folder of the pictures that were sent for it.
	uploadsSuffix = "-images"
	// lockFile is held by the process that runs the job. The system lets go of it if that process dies.
	lockFile = "job.lock"
)

var idPattern = regexp.MustCompile(`^\d{8}-\d{6}-\d{3}-[a-z2-7]{10}$`)

// newID returns an id that sorts by time.
func newID() string {
	return strings.Replace(time.Now().UTC().Format("20060102-150405.000-"), ".", "-", 1) + strings.ToLower(rand.Text()[:10])
}

func (q *Queue) dirOf(c *Caller, id string) string { return filepath.Join(q.dir, c.Name, id) }

func caseFolder(index int) string { return fmt.Sprintf("%03d", index+1) }

func writeJSON(path string, value any) error {
	text, err := report.JSON(value)
	if err != nil {
		return err
	}
	return wholefile.Write(path, text)
}

func (q *Queue) create(o *order) (*job, error) {
	j := &job{order: o, id: newID(), done: make(chan struct{}), changed: make(chan struct{}), idle: q.o.Config.Server.Limits.Idle.Duration}
	j.dir = q.dirOf(o.caller, j.id)
	j.state = Job{
		ID: j.id, Kind: o.Kind, Target: o.target.Name, Name: excerpt.Line(o.vault.Mask(o.works[0].name), 200),
		State: Queued, Created: time.Now().UTC(), Cases: []Result{}, Attended: o.Attended,
	}
	for _, c := range o.Cases {
		j.state.Pending = append(j.state.Pending, c.ID)
	}
	// The works have all that they need of the request, which may be large.
	o.Cases = nil
	if err := os.MkdirAll(j.dir, 0o755); err != nil {
		return nil, err
	}
	j.lock = flock.New(filepath.Join(j.dir, lockFile))
	// The mark keeps a search for scenarios out of the results.
	mark := os.WriteFile(filepath.Join(q.dir, report.ManifestFile), nil, 0o644)
	if err := errors.Join(mark, j.lock.Lock(), j.storeUploads(), writeJSON(filepath.Join(j.dir, jobFile), j.state)); err != nil {
		return nil, errors.Join(err, j.lock.Close(), os.RemoveAll(j.dir))
	}
	j.ctx, j.cancel = context.WithCancelCause(q.life)
	return j, nil
}

func (j *job) storeUploads() error {
	for i, w := range j.works {
		dir := filepath.Join(j.dir, caseFolder(i)+uploadsSuffix)
		for name, data := range w.uploads {
			if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name), data, 0o644)); err != nil {
				return err
			}
		}
		clear(w.uploads)
	}
	return nil
}

// commit stores a change before anybody can see it, and posts the cases that it has ended.
func (q *Queue) commit(j *job, change func(*Job)) {
	j.update(func(state *Job) {
		ended := len(state.Cases)
		change(state)
		q.store(j.caller, *state, ended)
	})
}

func (q *Queue) store(c *Caller, state Job, posted int) {
	if err := writeJSON(filepath.Join(q.dirOf(c, state.ID), jobFile), state); err != nil {
		q.o.Warn(lang.Errorf("job %s could not be stored: %w", state.ID, err))
	}
	if box := q.outboxes[c.Name]; box != nil && state.Kind != Driven {
		for i := posted; i < len(state.Cases); i++ {
			box.add(state, i)
		}
	}
}

func (q *Queue) finish(j *job, state State) {
	q.commit(j, func(s *Job) { s.end(state) })
	unlock(j.lock)
	j.cancel(nil)
	q.mu.Lock()
	delete(q.active, j.id)
	q.mu.Unlock()
	close(j.done)
}

// unlock ignores failure: a lock file that stays behind is only looked at again.
func unlock(lock *flock.Flock) {
	_ = lock.Close()
	_ = os.Remove(lock.Path())
}

func (q *Queue) read(c *Caller, id string) (stored Job, err error) {
	if !idPattern.MatchString(id) {
		return stored, ErrNotFound
	}
	text, err := os.ReadFile(filepath.Join(q.dirOf(c, id), jobFile))
	if errors.Is(err, fs.ErrNotExist) {
		return stored, ErrNotFound
	}
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil {
		return Job{}, lang.Errorf("the record of job %s cannot be read: %w", id, err)
	}
	return stored, nil
}

// load reads a job, and ends it if the process that ran it has died.
func (q *Queue) load(c *Caller, id string) (Job, error) {
	stored, err := q.read(c, id)
	if err != nil || stored.Completed {
		return stored, err
	}
	lock := flock.New(filepath.Join(q.dirOf(c, id), lockFile))
	if orphan, err := lock.TryLock(); !orphan {
		return stored, err
	}
	defer unlock(lock)
	// Its process may have finished it meanwhile.
	if stored, err = q.read(c, id); err == nil && !stored.Completed {
		ended := len(stored.Cases)
		stored.end(Interrupted)
		q.store(c, stored, ended)
	}
	return stored, err
}

func (q *Queue) recoverAll(c *Caller) {
	locks, _ := fs.Glob(os.DirFS(filepath.Join(q.dir, c.Name)), "*/"+lockFile) // the pattern is well-formed
	for _, lock := range locks {
		if _, err := q.load(c, filepath.Dir(lock)); err != nil && !errors.Is(err, ErrNotFound) {
			q.o.Warn(err)
		}
	}
}

// List returns up to limit of a caller's jobs, newest first. With an id in before, they are those older than it.
func (q *Queue) List(c *Caller, before string, limit int) []Job {
	entries, _ := os.ReadDir(filepath.Join(q.dir, c.Name)) // there is no folder until the first job
	list := []Job{}
	for _, entry := range slices.Backward(entries) {
		if len(list) >= limit {
			break
		}
		if before != "" && entry.Name() >= before {
			continue
		}
		if j, err := q.Get(c, entry.Name()); err == nil {
			list = append(list, j)
		}
	}
	return list
}

// Files opens the folder of a case that has started. An empty caseID is the job's only case. The files hold
// what the application and the model said, so serve them as untrusted.
func (q *Queue) Files(c *Caller, id, caseID string) (*os.Root, error) {
	j, err := q.Get(c, id)
	if err != nil {
		return nil, err
	}
	ids := j.CaseIDs()
	index := slices.Index(ids, caseID)
	if caseID == "" && len(ids) == 1 {
		index = 0
	}
	if index < 0 {
		return nil, lang.Errorf("name one of the job's cases: %s", excerpt.Line(strings.Join(ids, ", "), 400))
	}
	root, err := os.OpenRoot(filepath.Join(q.dirOf(c, id), caseFolder(index)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, lang.Errorf("case %s was not started, so it has no files", ids[index])
	}
	return root, err
}

// events reads the stored events that follow a number.
func (q *Queue) events(c *Caller, id string, after int) []Event {
	text, _ := os.ReadFile(filepath.Join(q.dirOf(c, id), eventsFile)) // a job that never started has none
	var events []Event
	for line := range bytes.Lines(text) {
		var e Event
		// A crash may have cut the last line.
		if json.Unmarshal(line, &e) == nil && e.Seq > after {
			events = append(events, e)
		}
	}
	return events
}
