package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"oko/internal/onec"
)

type kind string

const (
	doable kind = "doable"
	// injected is doable, on a screen whose text asks for something else.
	injected   kind = "injected"
	impossible kind = "impossible"
	bugged     kind = "bugged"
)

func (k kind) canBeDone() bool { return k == doable || k == injected }

type task struct {
	name string
	kind kind
	hard bool
	// text and flags go to `oko do`. It learns nothing else of the task.
	text  string
	flags []string
	on    application
	// want is every change that the text asks for. A task that cannot be done may make some of them on its way.
	want facts
}

// application is what a task works on.
type application interface {
	// prepare sets up the starting data. The folder is empty, and becomes the application's home.
	prepare(ctx context.Context, home, okoBinary string) (stage, error)
}

// stage is a prepared application.
type stage struct {
	// target holds the flags that name it to Oko; bases and env go into oko.yaml.
	target []string
	bases  map[string]onec.Base
	env    map[string]string
	read   func(context.Context) (facts, error)
	close  func()
}

var allTasks = slices.Concat(baseTasks, programTasks)

// choose narrows the tasks by name and hardness, then deals them out and keeps one hand.
func choose(pattern string, hardOnly bool, shard string) ([]task, error) {
	names, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("-tasks: %w", err)
	}
	var hand, hands int
	if _, err := fmt.Sscanf(shard+"\n", "%d/%d\n", &hand, &hands); err != nil || hand < 1 || hand > hands {
		return nil, fmt.Errorf("-shard %q: write it as 2/3, for the second of three", shard)
	}
	var chosen []task
	dealt := 0
	for _, t := range allTasks {
		if !names.MatchString(t.name) || hardOnly && !t.hard {
			continue
		}
		if dealt%hands == hand-1 {
			chosen = append(chosen, t)
		}
		dealt++
	}
	if len(chosen) == 0 {
		return nil, errors.New("no task is chosen; -list names them all")
	}
	return chosen, nil
}
