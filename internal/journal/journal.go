// Package journal records what happens in a run, with secrets masked, and tells listeners as it happens.
package journal

import (
	"image"
	"sync"
	"time"

	"oko/internal/lang"
	"oko/internal/secret"
	"oko/scenarios"
)

// Stage is the kind of an event. The names are those of the bridge's worker, plus Thinking.
type Stage string

// The stages, besides the status with which a run ends.
const (
	Starting Stage = "starting"
	Startup  Stage = "startup"
	Connect  Stage = "connect"
	Thinking Stage = "thinking"
	Running  Stage = "running"
	Waiting  Stage = "waiting"
	Server   Stage = "server"
	Warning  Stage = "warning"
	Cleanup  Stage = "cleanup"
)

// HeartbeatInterval is how often a run says that it is alive.
const HeartbeatInterval = 10 * time.Second

// Event is one moment of a run.
type Event struct {
	Stage              Stage     `json:"stage"`
	Message            string    `json:"message"`
	At                 time.Time `json:"at"`
	RunID              string    `json:"runId"`
	CurrentStep        int       `json:"currentStep,omitempty"`
	TotalSteps         int       `json:"totalSteps,omitempty"`
	Step               *StepName `json:"step,omitempty"`
	ElapsedSeconds     int       `json:"elapsedSeconds"`
	StepElapsedSeconds int       `json:"stepElapsedSeconds,omitempty"`
	// Activity marks an event that begins something, as against one that reports a result.
	Activity bool `json:"-"`
	// Final marks the last event, whose stage is the run's status.
	Final bool `json:"-"`
	// Result is the step whose end the event reports.
	Result *Step `json:"-"`
}

// StepName identifies a step in events and summaries.
type StepName struct {
	Index  int              `json:"index"`
	Action scenarios.Action `json:"action"`
	Name   string           `json:"name"`
}

// Listener hears events one at a time, in order.
type Listener func(Event)

// Options are the parts of a Journal.
type Options struct {
	RunID string
	Vault *secret.Vault
	// NameFrame returns a frame's name in the run's folder, and what stores it there.
	NameFrame func(*image.RGBA) (name string, store func() error)
	Listeners []Listener
}

// Journal is the record of one run. It is safe for concurrent use.
type Journal struct {
	o         Options
	began     time.Time
	stop      chan struct{}
	heartbeat sync.WaitGroup

	// storing is held while a step's frames are being stored.
	storing  sync.Mutex
	frameErr error

	mu       sync.Mutex
	events   []Event
	steps    []Step
	total    int
	activity Event
	part     string
}

// Start opens a journal and its heartbeat, which Finish ends.
func Start(o Options) *Journal {
	j := &Journal{o: o, began: time.Now(), stop: make(chan struct{})}
	j.heartbeat.Go(j.beat)
	return j
}

func (j *Journal) beat() {
	ticker := time.NewTicker(HeartbeatInterval)
	defer ticker.Stop()
	for {
		select {
		case <-j.stop:
			return
		case <-ticker.C:
			j.mu.Lock()
			e := j.activity
			if j.part != "" {
				e.Message += lang.Sprintf("; TestClient is at: %s", j.part)
			}
			age := int(time.Since(e.At).Seconds())
			j.emit(Event{Stage: Waiting, Message: lang.Sprintf("%s (%d s)", e.Message, age), CurrentStep: e.CurrentStep, Step: e.Step, StepElapsedSeconds: age})
			j.mu.Unlock()
		}
	}
}

// emit needs the lock.
func (j *Journal) emit(e Event) {
	e.Message = j.o.Vault.Mask(e.Message)
	e.At, e.RunID, e.TotalSteps = time.Now().UTC(), j.o.RunID, j.total
	e.ElapsedSeconds = int(time.Since(j.began).Seconds())
	if e.Activity {
		j.activity, j.part = e, ""
	}
	j.events = append(j.events, e)
	for _, listener := range j.o.Listeners {
		listener(e)
	}
}

// Notef reports a fact.
func (j *Journal) Notef(stage Stage, format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.emit(Event{Stage: stage, Message: lang.Sprintf(format, args...)})
}

// Doingf reports the start of something that takes time. The heartbeat names it until the next one.
func (j *Journal) Doingf(stage Stage, format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.emit(Event{Stage: stage, Message: lang.Sprintf(format, args...), Activity: true})
}

// Thinking reports that the model is being asked for the next step.
func (j *Journal) Thinking() {
	j.mu.Lock()
	defer j.mu.Unlock()
	next := len(j.steps) + 1
	j.emit(Event{Stage: Thinking, Message: lang.Sprintf("step %d: asking the model", next), CurrentStep: next, Activity: true})
}

// Within adds to the current activity the part of it that is under way, for the heartbeat to name.
func (j *Journal) Within(part string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.part = part
}

// Plan sets the number of steps, where it is known in advance.
func (j *Journal) Plan(steps int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.total = steps
}

// Record is a finished journal.
type Record struct {
	Began, Ended time.Time
	Events       []Event
	Steps        []Step
	// FrameErr is the first failure to store a frame.
	FrameErr error
}

// Finish ends the heartbeat, emits the last event and returns everything recorded.
func (j *Journal) Finish(stage Stage, message string) Record {
	close(j.stop)
	j.heartbeat.Wait()
	j.storing.Lock()
	defer j.storing.Unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.emit(Event{Stage: stage, Message: message, Final: true})
	return Record{Began: j.began.UTC(), Ended: time.Now().UTC(), Events: j.events, Steps: j.steps, FrameErr: j.frameErr}
}

// Discard returns a journal that nobody hears and that need not be finished.
func Discard(vault *secret.Vault) *Journal { return &Journal{o: Options{Vault: vault}} }
