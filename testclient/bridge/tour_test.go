package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/scenarios"
	"oko/testclient"
)

// mishap is what a manager does at a barrier in place of waiting for its answer.
type mishap string

const (
	hidesResults  mishap = "its starting record is missed"
	givesUp       mishap = "it stops waiting"
	diesWaiting   mishap = "it dies while it waits"
	diesOnPassing mishap = "it dies when it has been let through"
	doesNotWait   mishap = "it does not wait"
)

// stand is a register whose managers keep to the contract at barriers, except for the mishaps.
type stand struct {
	*register
	// mishaps are by the number of the barrier, from one, through all the batches.
	mishaps map[int]mishap
	// Under the register's lock: the titles of the steps that ran, and the barriers met and refused.
	performed    []string
	met, refused int
}

func newStand(t *testing.T, mishaps map[int]mishap) *stand {
	s := &stand{register: connected(t, func(o *Options) { o.ResultTimeout = 20 * time.Millisecond }), mishaps: mishaps}
	s.script = s.play
	t.Cleanup(func() {
		if err := s.client.Close(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func (s *stand) play(p *player) {
	steps, ok := []object{}, true
	for i := 0; ok && i < len(p.batch.Steps); i++ {
		step := p.batch.Steps[i]
		if step.Action == "pressKey" {
			var alive bool
			if ok, alive = s.wait(p, step.Key, steps); !alive {
				return
			}
		} else if step.Title != "" {
			p.locked(func() { s.performed = append(s.performed, step.Title) })
			ok = step.Title != "bad"
		}
		steps = append(steps, object{"index": i + 1, "action": step.Action, "actual": step.Title, "status": verdictOf(ok)})
	}
	p.write(verdictOf(ok), object{"ok": ok, "status": verdictOf(ok), "name": p.batch.Name, "steps": steps})
}

func verdictOf(ok bool) string { return map[bool]string{true: "passed", false: "failed"}[ok] }

func (s *stand) wait(p *player, key string, done []object) (ok, alive bool) {
	var number, looks int
	p.locked(func() { s.met++; number = s.met })
	if s.mishaps[number] != hidesResults {
		p.write("running", object{"status": "running", "stage": "starting", "name": p.batch.Name, "currentStep": len(done) + 1, "steps": done})
		p.locked(func() { looks = p.looks })
		p.until(func() bool { return p.looks > looks })
	}
	switch s.mishaps[number] {
	case givesUp, diesWaiting:
		return false, s.mishaps[number] == givesUp
	case doesNotWait:
		return true, true
	}
	p.write("uia-request", object{"status": "uia-request", "requestId": fmt.Sprint(number), "action": "pressKey", "key": strings.ToUpper(key)})
	var reply struct {
		RequestID string
		OK        bool
	}
	p.until(func() bool {
		answered := p.status == "uia-response" && json.Unmarshal([]byte(p.result), &reply) == nil && reply.RequestID == fmt.Sprint(number)
		if answered && !reply.OK {
			s.refused++
		}
		return answered
	})
	return reply.OK, !ended(p.stopped) && s.mishaps[number] != diesOnPassing
}

func stepsOf(titles string) []scenarios.Step {
	var steps []scenarios.Step
	for title := range strings.FieldsSeq(titles) {
		steps = append(steps, scenarios.Step{Action: scenarios.Click, Target: scenarios.Target{Title: title}})
	}
	return steps
}

// foresee names legs by their steps' titles. One that starts with a space comes after work on the screen,
// and so behind a spare and a gate.
func (s *stand) foresee(legs ...string) {
	s.t.Helper()
	var forecast []testclient.Leg
	for _, titles := range legs {
		leg := testclient.Leg{Steps: stepsOf(titles)}
		if titles[0] == ' ' {
			leg.After = time.Second
		}
		forecast = append(forecast, leg)
	}
	if err := s.client.Foresee(s.t.Context(), forecast); err != nil {
		s.t.Fatal(err)
	}
}

// run requires each step's own result.
func (s *stand) run(titles string) {
	s.t.Helper()
	results, err := s.client.Run(s.t.Context(), stepsOf(titles))
	var got []string
	for _, result := range results {
		if result.Passed {
			got = append(got, strings.Trim(string(result.Actual), `"`))
		}
	}
	if err != nil || !slices.Equal(got, strings.Fields(titles)) {
		s.t.Fatalf("%q gave %+v, %v", titles, results, err)
	}
}

func (s *stand) expect(performed string, batches, refused int) {
	s.t.Helper()
	s.locked(func() {
		// The first manager made the connection.
		if got := strings.Join(s.performed, " "); got != performed || len(s.players)-1 != batches || s.client.Batches() != len(s.players) || s.refused != refused {
			s.t.Errorf("performed %q by %d managers, counted as %d, with %d refusals; want %q, %d, %d",
				got, len(s.players)-1, s.client.Batches()-1, s.refused, performed, batches, refused)
		}
	})
}

func (s *stand) await(condition func() bool) {
	(&player{register: s.register, stopped: make(chan struct{})}).until(condition)
}

func TestForeseenCallsShareABatchAndRunOnlyWhenAskedFor(t *testing.T) {
	s := newStand(t, nil)
	s.foresee("open list", "choose", " post")
	s.run("open list")
	time.Sleep(30 * time.Millisecond)
	s.expect("open list", 1, 0)
	s.run("choose")
	s.foresee(" post")
	time.Sleep(30 * time.Millisecond)
	s.expect("open list choose", 1, 0)
	s.run("post")
	s.expect("open list choose post", 1, 0)
}

func TestWhatIsNotAskedForNeverRuns(t *testing.T) {
	for name, leave := range map[string]func(*stand){
		"the scenario ends":  func(s *stand) { s.foresee() },
		"the client closes":  func(s *stand) { _ = s.client.Close(s.t.Context()) },
		"the client is quit": func(s *stand) { _ = s.client.Quit(s.t.Context()) },
	} {
		for _, next := range []string{"post", " post"} {
			t.Run(name, func(t *testing.T) {
				s := newStand(t, nil)
				s.foresee("check", next)
				s.run("check")
				leave(s)
				s.expect("check", 1+strings.Count(name, "quit"), 1)
			})
		}
	}
	t.Run("a step fails", func(t *testing.T) {
		s := newStand(t, nil)
		s.foresee("open", "bad choose", " post")
		s.run("open")
		if results, err := s.client.Run(t.Context(), stepsOf("bad choose")); err != nil || len(results) != 1 || results[0].Passed {
			t.Errorf("%+v, %v", results, err)
		}
		s.expect("open bad", 1, 0)
	})
	t.Run("the run is interrupted", func(t *testing.T) {
		s := newStand(t, nil)
		s.foresee("check", "post")
		s.run("check")
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := s.client.Run(ctx, stepsOf("post")); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		s.expect("check", 1, 0)
	})
}

func TestAWrongForecastCostsOneBatch(t *testing.T) {
	for _, instead := range []string{"other", "wait look"} {
		s := newStand(t, nil)
		s.foresee("open", "choose", " post")
		s.run("open")
		s.run(instead)
		s.run("post")
		s.expect("open "+instead+" post", 2, 1)
	}
}

func TestMishapsAtBarriers(t *testing.T) {
	// Barrier 1 is a lone gate, 2 a spare and 3 its gate.
	for _, c := range []struct {
		at               int
		mishap           mishap
		batches, refused int
	}{
		{1, hidesResults, 2, 1}, {2, hidesResults, 1, 0}, {3, hidesResults, 1, 0},
		{1, givesUp, 2, 0}, {2, givesUp, 2, 0}, {3, givesUp, 2, 0},
		{1, diesWaiting, 2, 0}, {2, diesWaiting, 2, 0}, {3, diesWaiting, 2, 0}, {2, diesOnPassing, 2, 0},
	} {
		t.Run(fmt.Sprint("at ", c.at, " ", c.mishap), func(t *testing.T) {
			s := newStand(t, map[int]mishap{c.at: c.mishap})
			s.foresee("open", "choose", " post")
			s.run("open")
			s.run("choose")
			s.foresee(" post")
			s.run("post")
			s.expect("open choose post", c.batches, c.refused)
		})
	}
}

func TestALegThatMayHaveBegunIsNotRunAgain(t *testing.T) {
	s := newStand(t, map[int]mishap{1: diesOnPassing})
	s.foresee("open", "post")
	s.run("open")
	if results, err := s.client.Run(t.Context(), stepsOf("post")); len(results) > 0 || !errors.Is(err, ErrNoResult) {
		t.Errorf("%+v, %v", results, err)
	}
	s.expect("open", 1, 0)
}

func TestAnAnswerLostOnItsWayBackStillOpensTheGate(t *testing.T) {
	s := newStand(t, nil)
	s.foresee("open", "post")
	s.run("open")
	s.locked(func() { s.failingAnswers = 1 })
	s.run("post")
	s.expect("open post", 1, 0)
}

func TestAManagerThatDoesNotWaitGivesNoVerdict(t *testing.T) {
	s := newStand(t, map[int]mishap{1: doesNotWait})
	s.foresee("check", "post")
	if _, err := s.client.Run(t.Context(), stepsOf("check")); !errors.Is(err, ErrBadResult) {
		t.Error(err)
	}
}

func TestTimeRunsShort(t *testing.T) {
	t.Run("the spare is passed and the gate refused", func(t *testing.T) {
		s := newStand(t, nil)
		s.client.inputPoll = 100 * time.Millisecond
		s.foresee("open", " post")
		s.run("open")
		s.await(func() bool { return s.refused > 0 || s.status == "failed" })
		s.expect("open", 1, 1)
		s.run("post")
		s.expect("open post", 2, 1)
	})
	t.Run("no answer is late", func(t *testing.T) {
		s := newStand(t, nil)
		s.client.inputPoll, s.client.options.ExitTimeout = time.Nanosecond, 50*time.Millisecond
		s.foresee("open", "post")
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		_, _ = s.client.Run(ctx, stepsOf("open"))
		s.locked(func() {
			if len(s.others) > 0 {
				t.Errorf("wrote %q", s.others)
			}
		})
	})
}

func TestAnAliasIsBoundAgainAfterWorkOnTheScreen(t *testing.T) {
	s := newStand(t, nil)
	save, use := parseSteps(t, `[{"action": "waitForm", "formName": "Ф", "saveAs": "doc"}]`), parseSteps(t, `[{"action": "click", "form": "doc"}]`)
	legs := []testclient.Leg{{Steps: save}, {Steps: use}, {Steps: use, After: time.Second}}
	for i, leg := range legs {
		if i != 1 {
			_ = s.client.Foresee(t.Context(), legs[i:])
		}
		if results, err := s.client.Run(t.Context(), leg.Steps); err != nil || !results[0].Passed {
			t.Fatalf("%+v, %v", results, err)
		}
	}
	var actions []string
	for _, step := range s.players[1].batch.Steps {
		actions = append(actions, step.Action)
	}
	if got := strings.Join(actions, " "); got != "waitForm inspectUi pressKey click pressKey pressKey inspectUi waitForm click" {
		t.Error(got)
	}
	s.expect("", 1, 0)
}

func TestEachStepRunsOnceWhateverIsForeseen(t *testing.T) {
	for seed := range uint64(12) {
		random, mishaps := rand.New(rand.NewPCG(seed, 0)), map[int]mishap{}
		for range 3 {
			mishaps[1+random.IntN(8)] = []mishap{hidesResults, givesUp}[random.IntN(2)]
		}
		s := newStand(t, mishaps)
		legs := strings.Split("a, b,c d, e,f, g", ",")
		var asked []string
		for i, leg := range legs[:1+random.IntN(len(legs))] {
			if i == 0 || leg[0] == ' ' {
				s.foresee(legs[i:]...)
			}
			leg = []string{leg, leg, leg, "x", "y " + leg}[random.IntN(5)]
			s.run(leg)
			asked = append(asked, strings.Fields(leg)...)
		}
		if s.foresee(); !slices.Equal(s.performed, asked) {
			t.Errorf("seed %d: performed %q, asked for %q", seed, s.performed, asked)
		}
	}
}
