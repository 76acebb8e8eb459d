package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/picture"
	"oko/internal/secret"
	"oko/parser"
	"oko/prompt"
	"oko/scenarios"
)

// maxRefusals is how many replies in a row may be unusable before their model is given up.
const maxRefusals = 3

// turn is one reply of the model and what came of it.
type turn struct {
	parser.Reply
	answer model.Answer
	// seen is the frame that the model was shown, and png is what it was sent.
	seen *image.RGBA
	png  []byte
	// refusal, when set, says why nothing in the reply may be executed.
	refusal error

	did, facts []string
	recorded   bool
}

func (t *turn) notef(format string, args ...any) {
	t.facts = append(t.facts, fmt.Sprintf(format, args...))
}

// english is an error as the model is told it, whatever the user's language.
func english(err error) string { return lang.English.Sprintf("%v", err) }

// think makes the step's one model request.
func (a *agent) think(ctx context.Context) (*turn, error) {
	// A listener may hold the run here, while a person uses the desktop.
	a.Journal.Thinking()
	var err error
	if a.Touched != nil && a.Touched().After(a.touched) && !a.closed {
		a.touched, a.stepBack = a.Touched(), "A person has just used the mouse and keyboard."
		if a.frame, err = a.Executor.Look(ctx); err != nil {
			return nil, err
		}
	}
	t := &turn{seen: a.frame}
	screen := t.seen.Bounds().Size()
	t.answer, err = a.Model.Ask(ctx, func(p model.Provider, lean bool) ([]prompt.Message, error) {
		request, err := a.request(p, lean)
		if err != nil {
			return nil, err
		}
		t.png = request.Frame
		return prompt.Build(request)
	})
	if err != nil {
		return nil, err
	}
	if t.answer.Unusable != "" {
		t.refusal = errors.New(t.answer.Unusable)
	} else {
		sent, space := t.answer.Provider.Geometry(screen)
		t.Reply, err = parser.Parse(t.answer.Text, parser.Options{
			Family: string(t.answer.Provider.Family), Screen: screen, Sent: sent, Space: space, Pointer: a.pointer,
		})
		if err == nil {
			err = a.checkPlaceholders(t.Steps)
		}
		t.refusal = err
	}
	if t.refusal == nil {
		a.stepBack, a.zoom = "", nil
	}
	if thought := strings.TrimSpace(t.StepBack + " " + t.Thought); thought != "" {
		a.Journal.Notef(journal.Thinking, "%s", excerpt.Line(a.Vault.MaskReading(thought), 400))
	}
	return t, nil
}

func (a *agent) request(p model.Provider, lean bool) (prompt.Request, error) {
	screen := a.frame.Bounds().Size()
	sent, space := p.Geometry(screen)
	request := prompt.Request{
		Family: string(p.Family), Task: a.Vault.Mask(a.task.Text), Space: space, OneC: a.OneC, TestClient: a.Forms != nil, ReadOnly: a.ReadOnly,
		History: &a.history, Proof: a.Vault.Mask(a.proof.status()), StepBack: a.stepBack, NoStepBack: p.NoStepBack, Lean: lean,
	}
	if a.task.JudgedLater && len(a.proof.unchosen) == 0 {
		request.Proof = "Proof: not needed in this task."
	}
	var err error
	if request.Frame, err = picture.PNG(picture.Resize(a.frame, sent)); err != nil || a.zoom == nil {
		return request, err
	}

	// Beyond four times an enlargement shows nothing more.
	area := *a.zoom
	scale := min(4, float64(sent.X)/float64(area.Dx()), float64(sent.Y)/float64(area.Dy()))
	size := image.Pt(int(float64(area.Dx())*scale), int(float64(area.Dy())*scale))
	inSpace := func(p image.Point) image.Point { return image.Pt(p.X*space.X/screen.X, p.Y*space.Y/screen.Y) }
	request.Zoom = &prompt.Zoom{Area: image.Rectangle{inSpace(area.Min), inSpace(area.Max)}}
	request.Zoom.PNG, err = picture.PNG(picture.Resize(a.frame.SubImage(area), size))
	return request, err
}

// checkPlaceholders keeps the model to the secrets that the task gave it.
func (a *agent) checkPlaceholders(steps []scenarios.Step) error {
	given := secret.Names(a.task.Text)
	for _, step := range steps {
		for _, name := range secret.NamesIn(step) {
			if !slices.Contains(given, name) {
				return lang.Errorf("the task holds no placeholder ${env:%s}", name)
			}
		}
	}
	return nil
}

// refuse sends an unusable reply back, and gives up on a model that keeps writing them.
func (a *agent) refuse(t *turn) error {
	a.record(t, journal.Entry{
		Description: lang.Sprintf("unusable reply: %s", excerpt.Line(t.answer.Text, 300)),
		Evidence:    executor.Evidence{Step: scenarios.Step{Action: "reply"}, Before: t.seen, Failure: t.refusal},
	})
	t.did = []string{"an unusable reply"}
	t.notef("Your reply was refused and nothing was executed: %s. Answer again in the required form.", strings.TrimRight(english(t.refusal), "."))
	if a.refusals++; a.refusals <= maxRefusals {
		return nil
	}
	a.refusals = 0
	return a.Model.Abandon(lang.Errorf("%d replies in a row were unusable, the last because %s", maxRefusals+1, t.refusal))
}

// record puts a step in the journal. The turn's thought goes with its first.
func (a *agent) record(t *turn, entry journal.Entry) {
	if entry.Author == "" {
		entry.Author = journal.ByModel
	}
	if !t.recorded {
		entry.StepBack, entry.Thought, t.recorded = t.StepBack, t.Thought, true
	}
	a.Journal.Add(entry)
}

func (a *agent) remember(t *turn) {
	observation := a.Vault.Mask(strings.Join(t.facts, " "))
	if t.recorded {
		a.Journal.Observe(observation)
	}
	past := prompt.Turn{
		Family: string(t.answer.Provider.Family), Frame: t.png, StepBack: a.Vault.MaskReading(t.StepBack),
		Did: a.Vault.Mask(cmp.Or(strings.Join(t.did, "; "), "nothing")), Observation: observation,
	}
	if t.refusal == nil {
		// A malformed reply is left out: a model that sees it tends to write it again.
		past.Reply = a.Vault.MaskReading(withoutReasoning(t.answer.Text))
	}
	a.history.Add(past)
}

// withoutReasoning drops a thinking block, which models are not trained to see in their history, and an
// observation that the model invented.
func withoutReasoning(reply string) string {
	if _, answer, found := strings.Cut(reply, "</think>"); found {
		reply = answer
	}
	reply, _, _ = strings.Cut(reply, "\nObservation:")
	return strings.TrimSpace(reply)
}
