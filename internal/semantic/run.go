package semantic

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// errReplan means that planning goes on from the first step without a result, if none has failed.
var errReplan = lang.Errorf("the steps must be planned again")

// failure is a step's failed result, on its way up from the code that plans or judges the step.
type failure struct{ result testclient.Result }

func (f *failure) Error() string { return f.In(lang.Current()) }

func (f *failure) In(l lang.Language) string { return f.result.Reason().In(l) }

func failf(format string, args ...any) error { return lackf("", format, args...) }

func lackf(lack testclient.Lack, format string, args ...any) error {
	return &failure{testclient.Result{Lacks: lack}.Because(lang.Deferf(format, args...))}
}

// call is one step sent to the back end.
type call struct {
	step   scenarios.Step
	result testclient.Result
	ran    bool
}

func (c *call) failed() bool { return c.ran && !c.result.Passed }

// check returns the failure of the first call that did not pass. Nil calls are skipped.
func check(calls ...*call) error {
	for _, c := range calls {
		switch {
		case c == nil:
		case !c.ran:
			return failf("%s did not run", c.step.Action)
		case !c.result.Passed:
			return &failure{withNearest(c.step, c.result)}
		}
	}
	return nil
}

// read decodes what a call has read.
func read[T any](c *call) (value T, err error) {
	if err := check(c); err != nil {
		return value, err
	}
	if err := json.Unmarshal(c.result.Actual, &value); err != nil {
		return value, lang.Errorf("the answer to %s is unreadable: %w", c.step.Action, err)
	}
	return value, nil
}

// hint is what earlier tries at a step have learnt. Each field is set at most once, which bounds the tries.
type hint struct {
	// inspectFirst forbids a guess at the layout.
	inspectFirst bool
	layout       *layout
	// thorough takes the slower way that the step's quick way has shown to be needed.
	thorough bool
	// shownText reads a field's text, since its value cannot be read.
	shownText bool
	// before lists the forms that were open before a link was run.
	before windows
}

// task is one of the caller's steps, from its planning to its verdict.
type task struct {
	step  scenarios.Step
	hint  *hint
	calls []*call
	guess *guess
	// admits is the strongest effect that may follow in the batch, before the verdict is known.
	admits effect
	// judge returns the result, a *failure, or errReplan after it has changed the hint.
	judge func() (testclient.Result, error)
}

// run is the state of one call of the Session.
type run struct {
	*Session
	queue   []*call
	current *task
	pending []*task
	results []testclient.Result
	hints   map[int]*hint
	// look is the inspection that still describes the form being worked on.
	look *look
}

func (s *Session) newRun() *run {
	r := &run{Session: s, hints: map[int]*hint{}}
	r.begin(scenarios.Step{}, 0)
	return r
}

func (r *run) failed() bool { return len(r.results) > 0 && !r.results[len(r.results)-1].Passed }

func (r *run) begin(step scenarios.Step, index int) {
	if r.hints[index] == nil {
		r.hints[index] = &hint{}
	}
	r.current = &task{step: step, hint: r.hints[index]}
}

// add queues a step for the next batch.
func (r *run) add(step scenarios.Step) *call {
	c := &call{step: withTimeouts(step)}
	r.queue = append(r.queue, c)
	r.current.calls = append(r.current.calls, c)
	return c
}

// await ends the planning of the current step. It is judged when its batch has run.
func (r *run) await(admits effect, judge func() (testclient.Result, error)) {
	if r.current.guess != nil {
		// A wrong guess is mended by running the step again, which only a check can bear.
		admits = min(admits, max(effectOf(r.current.step), seeks))
	}
	r.current.admits, r.current.judge = admits, judge
	r.pending = append(r.pending, r.current)
}

// awaitCall takes the back end's verdict as it is. The batch stops by itself if that is a failure.
func (r *run) awaitCall(c *call) {
	r.await(writes, func() (testclient.Result, error) { return c.result, check(c) })
}

// flush sends the queue as one batch and judges the steps that waited for it. It returns errReplan unless
// they all passed and the batch reached the calls of the step being planned.
func (r *run) flush(ctx context.Context) error {
	queue, pending := r.queue, r.pending
	r.queue, r.pending = nil, nil
	sendErr := r.send(ctx, queue)
	skipped := func(t *task) bool {
		first := slices.IndexFunc(t.calls, func(c *call) bool { return slices.Contains(queue, c) })
		return first >= 0 && !t.calls[first].ran
	}
	for _, t := range pending {
		cut := sendErr != nil && slices.ContainsFunc(t.calls, func(c *call) bool { return !c.ran })
		if cut || skipped(t) {
			return r.interrupt(sendErr)
		}
		if r.rehearsing {
			r.results = append(r.results, testclient.Result{Passed: true})
			continue
		}
		result, err := t.verdict()
		if err != nil && !errors.Is(err, errReplan) {
			return errors.Join(err, sendErr)
		}
		if err == nil {
			r.results = append(r.results, result)
		}
		if !result.Passed {
			return r.interrupt(sendErr)
		}
	}
	if sendErr != nil || skipped(r.current) {
		return r.interrupt(sendErr)
	}
	return nil
}

func (r *run) interrupt(sendErr error) error {
	r.look = nil
	if sendErr != nil {
		return sendErr
	}
	return errReplan
}

func (r *run) send(ctx context.Context, queue []*call) error {
	if len(queue) == 0 {
		return nil
	}
	steps := make([]scenarios.Step, len(queue))
	for i, c := range queue {
		steps[i] = c.step
	}
	results, err := r.client.Run(ctx, steps)
	complete := len(results) == len(queue)
	for i, result := range results[:min(len(results), len(queue))] {
		queue[i].result, queue[i].ran = result, true
		if !result.Passed {
			complete = true
			break
		}
	}
	if err == nil && !complete {
		return lang.Errorf("TestClient gave %d results for %d steps", len(results), len(queue))
	}
	return err
}

func (t *task) verdict() (result testclient.Result, err error) {
	if err = t.confirmGuess(); err == nil {
		result, err = t.judge()
	}
	if refusal, ok := errors.AsType[*failure](err); ok {
		result, err = refusal.result, nil
	}
	if err != nil {
		return testclient.Result{}, err
	}
	result.DurationMs = 0
	for _, c := range t.calls {
		result.DurationMs += c.result.DurationMs
	}
	return result, nil
}

// passed is a result whose Actual is a text or a flag.
func passed[T string | bool](actual T) testclient.Result {
	// Neither type can fail to encode.
	text, _ := json.Marshal(actual)
	return testclient.Result{Passed: true, Actual: text}
}
