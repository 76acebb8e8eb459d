package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/serverrun"
	"oko/internal/strictyaml"
	"oko/scenarios"
)

const maxInlineBytes = 1 << 20

// stored loads the scenarios at a path in the caller's folder.
func (q *Queue) stored(o *order, name string) ([]*scenarios.File, error) {
	path, err := q.path(o.caller, name)
	if err != nil {
		return nil, err
	}
	paths, err := scenarios.Find([]string{path})
	problems := []error{err}
	files := make([]*scenarios.File, len(paths))
	for i, path := range paths {
		if _, err = q.path(o.caller, path); err == nil {
			files[i], err = scenarios.Load(path)
		}
		if err == nil {
			err = o.vet(files[i], false)
		}
		problems = append(problems, err)
	}
	return files, errors.Join(problems...)
}

// inline loads a scenario that a caller has sent as text.
func (o *order) inline(name, text string) (*scenarios.File, error) {
	if len(text) > maxInlineBytes {
		return nil, lang.Errorf("%s is longer than %d bytes", name, maxInlineBytes)
	}
	// Loading would read the files that stages name.
	if root, _ := strictyaml.Parse(name, []byte(text)); root != nil { // Parse reports the same problems
		for _, parent := range append([]*strictyaml.Node{root}, root.Get("scenarios").Items()...) {
			for _, key := range []string{"arrange", "ui", "assert", "cleanup", "before", "scenario", "after", "finally"} {
				if parent.Get(key).IsScalar() && (key != "cleanup" || parent.Get(key).Kind != strictyaml.Bool) {
					return nil, lang.Errorf("%w: in a scenario sent as text, %q must be written out, not named by a path", ErrForbidden, key)
				}
			}
		}
	}
	file, err := scenarios.Parse(name, []byte(text))
	if err != nil {
		return nil, err
	}
	return file, o.vet(file, true)
}

// vet refuses what the guard, which judges steps on the screen as they come, would not see.
func (o *order) vet(file *scenarios.File, sent bool) error {
	uis, servers := []*scenarios.Scenario{file.UI}, []*scenarios.ServerScenario{file.Server}
	if h := file.Hybrid; h != nil {
		uis, servers = append(uis, h.UI), append(servers, h.Arrange, h.Assert, h.Cleanup)
	}
	if file.Suite != nil {
		for _, item := range file.Suite.Items {
			uis, servers = append(uis, item.UI), append(servers, item.Before, item.After, item.Finally)
		}
	}
	written, err := json.Marshal(file)
	problems := []error{err, o.vault.Admit(string(written))}
	for _, ui := range uis {
		if ui != nil && sent {
			problems = append(problems, o.vetUI(ui))
		}
	}
	for _, server := range servers {
		if server == nil {
			continue
		}
		for _, step := range server.Steps {
			problems = append(problems, o.vetCommand(step.ServerCommand, sent))
		}
		for _, command := range server.Finally {
			problems = append(problems, o.vetCommand(command, sent))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	return nil
}

func (o *order) vetUI(ui *scenarios.Scenario) error {
	switch {
	case o.allowed == meaning.Deletes:
	case ui.Oko == 0:
		// In the bridge's format a step may leave its button to chance.
		return lang.Errorf("a scenario sent as text must begin with `oko: 1`")
	case len(ui.StartupDialogButtons) > 0:
		return lang.Errorf("%w: startupDialogButtons would be pressed past the write guard", ErrForbidden)
	}
	return vetSteps(ui.Steps)
}

func vetSteps(steps []scenarios.Step) error {
	for i, step := range steps {
		if step.Baseline != "" {
			return lang.Errorf("%w: step %d: a baseline lies beside a scenario's file, so only a file can name one", ErrForbidden, i+1)
		}
		// 1C hands any other link to the system, which may start a program.
		link := step.Link
		if step.Action == scenarios.ExecuteCommand {
			link = step.Command
		}
		if link != "" && !strings.HasPrefix(link, "e1cib/") {
			return lang.Errorf("%w: step %d: a link must begin with e1cib/", ErrForbidden, i+1)
		}
	}
	return nil
}

func (o *order) vetCommand(c scenarios.ServerCommand, sent bool) error {
	command, err := serverrun.ReadCommand(c.Request)
	if err != nil {
		return err
	}
	name := command.Name()
	risk, known := command.Risk()
	if !known && sent {
		return lang.Errorf("%w: the server command %.40q could run code, so it is taken only from a file in the caller's folder", ErrForbidden, name)
	}
	if risk > o.allowed {
		return lang.Errorf("%w: the server command %.40s needs the allowance %s, and this job has %s",
			ErrForbidden, name, config.Allow{Risk: risk}, config.Allow{Risk: o.allowed})
	}
	return nil
}
