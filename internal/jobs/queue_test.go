package jobs

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestCasesAppearAsTheyEnd(t *testing.T) {
	r := newRig(t, nil)
	id := r.submit(r.anna, runOf("right", "wrong", "hold"))
	<-r.held
	j, _ := r.Get(r.anna, id)
	r.is(j, "running completed=false passed=false right:passed wrong:failed")
	close(r.release)
	r.is(r.await(r.anna, id), "finished completed=true passed=false right:passed wrong:failed hold:passed")
	r.is(r.await(r.anna, r.submit(r.anna, runOf("a", "b"))), "finished completed=true passed=true a:passed b:passed")
}

func TestCallersSeeOnlyTheirOwnJobs(t *testing.T) {
	r := newRig(t, nil)
	ended := r.await(r.anna, r.submit(r.anna, runOf("a"))).ID
	running := r.submit(r.anna, runOf("hold"))
	<-r.held
	for _, id := range []string{ended, running, "../anna/" + ended, ""} {
		_, getErr := r.Get(r.boris, id)
		_, cancelErr := r.Cancel(t.Context(), r.boris, id)
		_, filesErr := r.Files(r.boris, id, "")
		_, screenErr := r.Screen(r.boris, id, nil)
		followErr := r.Follow(t.Context(), r.boris, id, 0, func(Job, []Event) bool { return false })
		for i, err := range []error{getErr, cancelErr, filesErr, screenErr, followErr, r.Answer(r.boris, id, Reply{}), r.AcceptHeal(r.boris, id, "", "a")} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("%q, call %d: %v", id, i, err)
			}
		}
	}
	if hers, his := r.List(r.anna, "", 10), r.List(r.boris, "", 10); len(hers) != 2 || hers[0].ID != running || len(his) != 0 {
		t.Errorf("lists: %v and %v", hers, his)
	}
	if err := r.Hold(r.anna, running, true); !errors.Is(err, ErrForbidden) {
		t.Errorf("taking over a job that nobody attends: %v", err)
	}
}

func TestLimitsAndCancelling(t *testing.T) {
	r := newRig(t, func(r *rig) { r.options.Config.Server.Limits.Queue = 1 })
	running := r.submit(r.anna, runOf("a", "hold", "c"))
	<-r.held
	waiting := r.submit(r.anna, runOf("d"))
	_, submitErr := r.Submit(r.boris, runOf("e"))
	if _, openErr := r.Open(r.boris, Opening{}); !errors.Is(submitErr, ErrBusy) || !errors.Is(openErr, ErrBusy) {
		t.Errorf("past the limits: %v; %v", submitErr, openErr)
	}
	j, _ := r.Cancel(t.Context(), r.anna, waiting)
	r.is(j, "cancelled completed=true passed=false d:interrupted")
	for range 2 {
		j, _ = r.Cancel(t.Context(), r.anna, running)
		r.is(j, "cancelled completed=true passed=false a:passed hold:interrupted c:interrupted")
	}
	if load := r.Load(); load.Waiting+load.Desktops != 0 {
		t.Errorf("load: %+v", load)
	}
}

func TestALongBatchStarvesNobody(t *testing.T) {
	r := newRig(t, func(r *rig) { r.options.Config.Server.Limits.Desktops = 2 })
	for _, text := range []string{"hold 1", "hold 2", "hold 3"} {
		r.submit(r.anna, runOf(text))
	}
	r.submit(r.boris, runOf("hold boris"))
	<-r.held
	<-r.held
	r.release <- struct{}{}
	if next := <-r.held; next != "hold boris" {
		t.Errorf("the free place went to %q", next)
	}
}

func TestRestart(t *testing.T) {
	r := newRig(t, nil)
	ended := r.await(r.anna, r.submit(r.anna, runOf("a"))).ID
	running := r.submit(r.anna, runOf("b", "hold"))
	<-r.held
	waiting := r.submit(r.anna, runOf("c"))

	// Another process on the same folder leaves live jobs alone. One on a copy of it finds them orphaned.
	j, _ := r.open().Get(r.anna, running)
	r.is(j, "running completed=false passed=false b:passed")
	original := r.options.Config.Runs
	r.options.Config.Runs = t.TempDir()
	if err := copyJobs(r.options.Config.Runs, original); err != nil {
		t.Fatal(err)
	}
	afterCrash := r.open()
	r.Close()
	r.options.Config.Runs = original
	for _, q := range []*Queue{afterCrash, r.open()} {
		for id, want := range map[string]string{
			ended:   "finished completed=true passed=true a:passed",
			running: "interrupted completed=true passed=false b:passed hold:interrupted",
			waiting: "interrupted completed=true passed=false c:interrupted",
		} {
			j, _ := q.Get(r.anna, id)
			r.is(j, want)
		}
	}
	var events []Event
	if err := afterCrash.Follow(t.Context(), r.anna, ended, 1, func(_ Job, heard []Event) bool { events = heard; return true }); err != nil || len(events) == 0 || events[0].Seq != 2 {
		t.Errorf("stored events: %v, %v", events, err)
	}
}

func TestOnlyJobsThatEndedLongAgoAreRemoved(t *testing.T) {
	r := newRig(t, nil)
	old := r.await(r.anna, r.submit(r.anna, runOf("a"))).ID
	running := r.submit(r.anna, runOf("hold"))
	<-r.held
	for _, c := range []struct {
		keep time.Duration
		left int
	}{{0, 2}, {time.Hour, 2}, {time.Nanosecond, 1}} {
		r.options.Config.Server.Limits.Keep.Duration = c.keep
		if left := r.open().List(r.anna, "", 10); len(left) != c.left || left[0].ID != running {
			t.Errorf("keeping them for %s: %+v", c.keep, left)
		}
	}
	if _, err := os.Stat(r.dirOf(r.anna, old)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the old job's folder: %v", err)
	}
}

// A walk swallows the error with which each of its starts ends, so the run as a whole must notice.
func TestACaseThatAPersonTouchedCannotPass(t *testing.T) {
	r := newRig(t, nil)
	id := r.submit(r.anna, runOf("hold", "next"))
	<-r.held
	j := r.find(r.anna, id)
	j.update(func(*Job) { j.touched = time.Now() })
	close(r.release)
	r.is(r.await(r.anna, id), "finished completed=true passed=false hold:unverified next:passed")
}

// unlocked hides the content of lock files, which Windows does not let another handle read.
type unlocked struct{ fs.FS }

func (u unlocked) Open(name string) (fs.File, error) {
	return u.FS.Open(strings.Replace(name, lockFile, jobFile, 1))
}

func copyJobs(to, from string) error { return os.CopyFS(to, unlocked{os.DirFS(from)}) }

func TestCallbackIsRetriedAndOutlivesARestart(t *testing.T) {
	var open atomic.Bool
	refused, notices := make(chan struct{}, 100), make(chan notice, 10)
	platform := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n notice
		if err := json.NewDecoder(r.Body).Decode(&n); err != nil || r.Header.Get("Authorization") != "Bearer theirs" || r.Header.Get("Idempotency-Key") == "" {
			t.Errorf("%v, %v", err, r.Header)
		}
		if !open.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			refused <- struct{}{}
			return
		}
		notices <- n
	}))
	t.Cleanup(platform.Close)
	r := newRig(t, func(r *rig) { r.anna.Callback, r.anna.CallbackToken = platform.URL, "theirs" })
	r.await(r.boris, r.submit(r.boris, runOf("his")))
	id := r.await(r.anna, r.submit(r.anna, runOf("right", "wrong"))).ID
	<-refused
	<-refused
	r.Close()
	open.Store(true)
	r.open().Close()
	if len(notices) != 2 {
		t.Fatalf("%d notices", len(notices))
	}
	if a, b := <-notices, <-notices; a.JobID != id || a.Case.ID != "right" || !a.Case.Passed || b.Case.Passed || b.Number != 2 || b.Total != 2 {
		t.Errorf("%+v\n%+v", a, b)
	}
}
