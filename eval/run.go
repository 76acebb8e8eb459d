package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v4"

	"oko/internal/onec"
	"oko/internal/report"
)

// runner runs tasks through the binary, each on fresh data.
type runner struct {
	binary, out string
	providers   []provider
	stepBack    bool
	timeout     time.Duration
	maxSteps    int
}

// provider is an entry of oko.yaml's `providers`, which Oko itself checks.
type provider map[string]any

// loadProviders takes the models from a file in oko.yaml's form, or else from the environment.
func loadProviders(path string, timeout time.Duration) ([]provider, error) {
	var file struct{ Providers []provider }
	if path != "" {
		content, err := os.ReadFile(path)
		if err == nil {
			err = yaml.Unmarshal(content, &file)
		}
		if err != nil {
			return nil, fmt.Errorf("-providers: %w", err)
		}
	} else if model := os.Getenv("OPENAI_MODEL"); model != "" && os.Getenv("OPENAI_BASE_URL") != "" {
		// Oko takes the address and the key from the environment; this entry lends it the timeout.
		file.Providers = []provider{{"model": model, "baseUrl": "${env:OPENAI_BASE_URL}"}}
	}
	if len(file.Providers) == 0 || slices.ContainsFunc(file.Providers, func(p provider) bool { return p["model"] == nil }) {
		return nil, errors.New("no model: set OPENAI_BASE_URL and OPENAI_MODEL, or give -providers a file that lists `providers`, each with a model")
	}
	for _, p := range file.Providers {
		if p["timeout"] == nil {
			p["timeout"] = timeout.String()
		}
	}
	return file.Providers, nil
}

func (r runner) model() string {
	return cmp.Or(os.Getenv("OPENAI_MODEL"), fmt.Sprint(r.providers[0]["model"]))
}

// run gives an error only where there is nothing to judge.
func (r runner) run(ctx context.Context, t task) (result, error) {
	folder := filepath.Join(r.out, t.name)
	if err := os.Mkdir(folder, 0o755); err != nil {
		return result{}, err
	}
	// Programs show their paths, and the task's name would give the answer away.
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		return result{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	s, err := t.on.prepare(ctx, home, r.binary)
	if err != nil {
		return result{}, err
	}
	defer s.close()
	before, err := s.read(ctx)
	if err != nil {
		return result{}, err
	}
	summary, err := r.do(ctx, t, s, folder, home)
	if err != nil {
		return result{}, err
	}
	after, err := s.read(ctx)
	if err := errors.Join(err, os.CopyFS(filepath.Join(folder, "home"), os.DirFS(home))); err != nil {
		return result{}, err
	}
	found := judge(t.want, changes(before, after))
	return result{
		Task: t.name, Kind: t.kind, Outcome: outcomeOf(t.kind, summary.Status, found), Status: summary.Status, Error: summary.Error, Judge: found,
		Steps: summary.Steps, Calls: summary.ModelCalls, Tokens: summary.Tokens, DurationMs: summary.DurationMs, Model: r.model(), Folder: folder,
	}, nil
}

func (r runner) do(ctx context.Context, t task, s stage, folder, home string) (summary report.Summary, err error) {
	settings, err := r.writeSettings(s)
	if err != nil {
		return summary, err
	}
	defer func() { _ = os.Remove(settings) }()
	console, err := os.Create(filepath.Join(folder, "console.log"))
	if err != nil {
		return summary, err
	}
	defer func() { _ = console.Close() }() // only the child has written to it

	out := filepath.Join(folder, "run")
	cmd := exec.CommandContext(ctx, r.binary, slices.Concat([]string{
		"do", t.text, "--config", settings, "--out", out, "--timeout", r.timeout.String(), "--max-steps", strconv.Itoa(r.maxSteps),
	}, s.target, t.flags)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = home, console, console
	// An interrupted Oko takes its desktop down.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
	ended := cmd.Run()
	if ctx.Err() != nil {
		return summary, context.Cause(ctx)
	}
	content, err := os.ReadFile(filepath.Join(out, "summary.json"))
	if err != nil {
		printed, _ := os.ReadFile(console.Name()) // only for the message
		return summary, fmt.Errorf("oko do left no summary: %w\n%s", cmp.Or(ended, err), printed)
	}
	return summary, json.Unmarshal(content, &summary)
}

// writeSettings keeps the file out of the run's folder, since it may hold a key.
func (r runner) writeSettings(s stage) (string, error) {
	content, err := json.Marshal(struct {
		Providers []provider           `json:"providers"`
		StepBack  bool                 `json:"stepBack"`
		Waits     map[string]string    `json:"waits"`
		Bases     map[string]onec.Base `json:"bases,omitempty"`
		Env       map[string]string    `json:"env,omitempty"`
	}{r.providers, r.stepBack, map[string]string{"startup": "2m"}, s.bases, s.env})
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "oko-eval-*.yaml")
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return file.Name(), errors.Join(err, file.Close())
}
