package serverrun

import (
	"context"
	"slices"

	"oko/internal/strictyaml"
	"oko/scenarios"
)

// teardown is what remains to do after a stage.
type teardown struct {
	deletions []request
	finally   []scenarios.ServerCommand
	// answers are the aliases as the stage left them. A later stage may give a name to another object.
	answers answers
}

func (o Object) deletion() *node {
	command := mapping("command", "DeleteObject", "kind", o.Kind, "name", o.Name, "uuid", o.UUID)
	command.Children = append(command.Children, &node{Kind: strictyaml.Bool, Key: "deletionMark", Text: "true"})
	return command
}

// tearDown tries every command, whatever became of the ones before it.
func (s *Session) tearDown(ctx context.Context, stages ...teardown) []CleanupReport {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	reports := []CleanupReport{}
	for _, stage := range slices.Backward(stages) {
		for _, deletion := range slices.Backward(stage.deletions) {
			reports = append(reports, s.cleanUp(ctx, deletion))
		}
		for _, written := range slices.Backward(stage.finally) {
			if command, err := s.prepare(written, stage.answers); err != nil {
				reports = append(reports, cleanupReport(command, err))
			} else {
				reports = append(reports, s.cleanUp(ctx, command))
			}
		}
	}
	return reports
}

func (s *Session) cleanUp(ctx context.Context, command request) CleanupReport {
	ctx, cancel := context.WithTimeout(ctx, cleanupCommandTimeout)
	defer cancel()
	answer, err := s.send(ctx, command)
	report := cleanupReport(command, err)
	if err == nil {
		report.Response = answer.JSON()
	}
	return report
}

func cleanupReport(command request, err error) CleanupReport {
	return CleanupReport{Request: command.shown.JSON(), OK: err == nil, Error: errorText(err), Err: err}
}
