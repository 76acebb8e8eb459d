package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/picture"
	"oko/internal/runner"
	"oko/internal/verdict"
	"oko/prompt"
	"oko/scenarios"
)

// mostReplies is how often the model is asked for a plan.
const mostReplies = 3

// draft looks at the running application and has the model plan the cases.
func draft(ctx context.Context, w *runner.Work, o Options) ([]*testCase, error) {
	frame, err := w.Executor(nil).Look(ctx)
	if err != nil {
		return nil, err
	}
	j := judge{
		requirement: o.Requirement, given: givenCases(o.Requirement), vault: w.Vault,
		bridge: w.Session.TestClient != nil && w.Target.Bridge() != nil, writes: o.Allowed > meaning.Harmless,
		try: func(c *testCase) []error {
			problems := alreadySo(ctx, w, frame, c.Checks)
			if len(c.Server) > 0 {
				return c.tryServer(ctx, w.Target.Bridge(), problems == nil)
			}
			return problems
		},
	}
	request := prompt.Plan{Requirement: o.Requirement, MaxCases: maxCases, OneC: w.Session.OneC, Bridge: j.bridge, Writes: j.writes}
	for _, g := range j.given {
		request.Given = append(request.Given, g.name)
	}
	if j.bridge {
		survey(ctx, w, &request)
	}
	client := model.New(roomy(o.Providers), func(message string) { w.Journal.Notef(journal.Warning, "%s", message) })
	defer func() { w.Spent(client.Usage()) }()
	return negotiate(j, func(reply string, complaints []error) (model.Answer, error) {
		for _, complaint := range j.worded(complaints, lang.Current()) {
			w.Journal.Notef(journal.Warning, "the plan goes back to the model: %s", complaint)
		}
		if limit := w.Config.Limits.Tokens; limit > 0 && client.Usage().Tokens() >= limit {
			return model.Answer{}, verdict.Errorf(verdict.Failed, "TokenLimit", "planning has used its %d tokens and is not finished", limit)
		}
		w.Journal.Doingf(journal.Running, "asking the model for a plan")
		request.Reply, request.Complaints = w.Vault.Mask(reply), j.worded(complaints, lang.English)
		answer, err := client.Ask(ctx, func(p model.Provider, _ bool) (_ []prompt.Message, err error) {
			sent, _ := p.Geometry(frame.Rect.Size())
			if request.Frame, err = picture.PNG(picture.Resize(frame, sent)); err != nil {
				return nil, err
			}
			return prompt.BuildPlan(request)
		})
		if unavailable, ok := errors.AsType[*model.UnavailableError](err); ok {
			return answer, verdict.Errorf(verdict.Broken, modelFailure, "%v", unavailable)
		}
		if err == nil {
			err = w.Folder.Write(fmt.Sprintf("reply-%d.txt", client.Usage().Calls), []byte(w.Vault.Mask(answer.Text)))
		}
		return answer, err
	})
}

// roomy lets a reply be a whole plan, where the user has set no limit. The default suits one step.
func roomy(providers []model.Provider) []model.Provider {
	providers = slices.Clone(providers)
	for i := range providers {
		providers[i].MaxTokens = cmp.Or(providers[i].MaxTokens, 8192)
	}
	return providers
}

// negotiate asks until a reply has no fault, or settles for the one with the most usable cases. A case that a
// later reply leaves out stays in the plan as it was, so that a rule is not dropped in silence.
func negotiate(j judge, ask func(lastReply string, complaints []error) (model.Answer, error)) ([]*testCase, error) {
	var best []*testCase
	var reply string
	var complaints []error
	for round := range mostReplies {
		answer, err := ask(reply, complaints)
		if err != nil {
			return nil, err
		}
		var cases []*testCase
		if reply = cmp.Or(strings.TrimSpace(answer.Text), "(nothing)"); answer.Unusable != "" {
			err = errors.New(answer.Unusable)
		} else {
			cases, err = j.read(reply)
		}
		if complaints = complaintsOf(cases); err != nil {
			complaints = []error{err}
			continue
		}
		if usable(cases) >= usable(best) {
			best = withDropped(cases, best)
		}
		// Asked once only: some requirements forbid nothing.
		if round == 0 && j.given == nil && len(cases) > 1 && !slices.ContainsFunc(cases, isNegative) {
			complaints = append(complaints, lang.Errorf("no case is negative; add one for each thing that the requirement forbids or demands, if there is any"))
		}
		if complaints == nil {
			break
		}
	}
	if usable(best) == 0 {
		return nil, verdict.Errorf(verdict.Broken, "NoPlan", "none of the model's %d replies had a case that can be used: %s",
			mostReplies, excerpt.Line(strings.Join(j.worded(complaints, lang.Current()), "; "), 2000))
	}
	return best, nil
}

// withDropped adds to a reply's cases the earlier ones that it lacks. A case may have been renamed, so only as many
// are added as are missing, those first whose basis has gone too.
func withDropped(cases, earlier []*testCase) []*testCase {
	missing := len(earlier) - len(cases)
	if !slices.ContainsFunc(earlier, isNegative) {
		// Those were asked for, and replace nothing.
		missing += len(slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool { return !c.Negative || hasName(earlier, c.Name) }))
	}
	reply := cases
	for _, basisGone := range []bool{true, false} {
		for _, old := range earlier {
			if missing > 0 && !hasName(cases, old.Name) && basisGone != slices.ContainsFunc(reply, func(c *testCase) bool { return c.Basis == old.Basis }) {
				cases, missing = append(cases, old), missing-1
			}
		}
	}
	return cases
}

func isNegative(c *testCase) bool { return c.Negative }

func hasName(cases []*testCase, name string) bool {
	return slices.ContainsFunc(cases, func(c *testCase) bool { return strings.EqualFold(c.Name, name) })
}

func complaintsOf(cases []*testCase) (complaints []error) {
	for i, c := range cases {
		for _, fault := range c.faults {
			complaints = append(complaints, lang.Errorf("case %d, «%s»: %w", i+1, c.Name, fault))
		}
	}
	return complaints
}

func (j judge) worded(complaints []error, l lang.Language) (lines []string) {
	for _, complaint := range complaints {
		lines = append(lines, excerpt.Line(j.vault.Mask(l.Sprintf("%v", complaint)), 1000))
	}
	return lines
}

func usable(cases []*testCase) (count int) {
	for _, c := range cases {
		if c.Refused == nil {
			count++
		}
	}
	return count
}

// alreadySo refuses checks that only look for what the first screen shows.
func alreadySo(ctx context.Context, w *runner.Work, first *image.RGBA, checks []scenarios.Step) []error {
	for _, check := range checks {
		if wantsAbsence(check) {
			continue
		}
		text, err := w.Vault.Fill(check.Text)
		if check.Action != scenarios.AssertText || err != nil {
			return nil
		}
		if match, err := w.Reader.Find(ctx, first, text); err != nil {
			return []error{err}
		} else if !match.Found {
			return nil
		}
	}
	return []error{lang.Errorf("the first screen already shows all that its checks expect, so they would prove nothing")}
}
