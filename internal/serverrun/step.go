package serverrun

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/internal/strictyaml"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// request is a command as it is sent, and as reports show it.
type request struct {
	sent, shown *node
}

// prepare returns something to show even with an error.
func (s *Session) prepare(command scenarios.ServerCommand, known answers) (request, error) {
	written, err := parse(lang.Text("request"), command.Request)
	if err != nil {
		return request{shown: mapping()}, err
	}
	sent, err := filler{answers: known, env: s.expand}.fill(written)
	shown, _ := filler{answers: known, env: asWritten}.fill(written) // It fails only where the first has.
	prepared := request{sent: sent, shown: cmp.Or(shown, written)}
	for _, path := range command.RedactRequest {
		if part := prepared.shown.At(path); part != nil {
			*part = node{Kind: strictyaml.Text, Key: part.Key, Text: "***"}
		}
	}
	return prepared, err
}

func (s *Session) expand(placeholder string) (string, error) {
	if s.options.Expand == nil {
		return "", lang.Errorf("%s cannot be filled in here", placeholder)
	}
	return s.options.Expand(placeholder)
}

func (s *Session) send(ctx context.Context, command request) (*node, error) {
	text, err := s.commander.Command(ctx, command.sent.JSON())
	if _, refused := errors.AsType[*bridge.CommandError](err); refused {
		return nil, failure("%v", err)
	}
	if err != nil {
		return nil, err
	}
	return parse(lang.Text("answer"), text)
}

func (s *stage) step(ctx context.Context, step scenarios.ServerStep, report *StepReport) error {
	command, err := s.prepare(step.ServerCommand, s.answers)
	report.Request = command.shown.JSON()
	if err != nil {
		return err
	}
	// The checks are bound first, so that they read the aliases as they were before the step.
	checks, err := s.bind(step.Assert)
	if err != nil {
		return err
	}
	delay := time.Second
	if seconds := step.Retry.DelaySeconds; seconds != nil {
		delay = time.Duration(*seconds * float64(time.Second))
	}
	for {
		report.Attempts++
		if err = s.attempt(ctx, command, checks, report); err == nil || report.Attempts >= step.Retry.Attempts {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
		if ctx.Err() != nil {
			return verdict.Cause(ctx, ctx.Err())
		}
	}
}

func (s *stage) attempt(ctx context.Context, command request, checks []check, report *StepReport) error {
	graceful, cancel := withGrace(ctx)
	defer cancel()
	report.Response = nil
	answer, err := s.send(graceful, command)
	if err != nil {
		if ctx.Err() != nil {
			return verdict.Cause(ctx, ctx.Err())
		}
		return err
	}
	// The answer is kept before it is judged, so that the clean-up can reach what a failed step made.
	report.Response = answer.JSON()
	if report.SaveAs != "" {
		s.answers[report.SaveAs], s.report.Outputs[report.SaveAs] = answer, report.Response
	}
	if err := s.track(command, answer); err != nil {
		return err
	}
	for _, check := range checks {
		if err := check.judge(answer); err != nil {
			return err
		}
	}
	return nil
}

// withGrace returns a context that ends inFlightGrace after its parent.
func withGrace(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		select {
		case <-ctx.Done():
		case <-time.After(inFlightGrace):
			cancel()
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}

// track notes the object that a command has created, if it is one that creates.
func (s *stage) track(command request, answer *node) error {
	if textOf(command.sent.Get("uuid")) != "" {
		return nil
	}
	var kind, nameKey string
	switch strings.ToLower(textOf(command.sent.Get("command"))) {
	case "writeobject":
		nameKey = "name"
	case "createcatalogitem":
		kind, nameKey = "catalog", "catalog"
	case "createdocument":
		kind, nameKey = "document", "document"
	default:
		return nil
	}
	uuid := textOf(answer.At("ref.uuid"))
	if uuid == "" {
		return lang.Errorf("the answer has no ref.uuid, so the new object cannot be cleaned up")
	}
	object := func(request *node) Object {
		return Object{Kind: cmp.Or(kind, textOf(request.Get("kind"))), Name: textOf(request.Get(nameKey)), UUID: uuid}
	}
	shown := object(command.shown)
	s.report.CreatedObjects = append(s.report.CreatedObjects, shown)
	s.deletions = append(s.deletions, request{sent: object(command.sent).deletion(), shown: shown.deletion()})
	return nil
}
