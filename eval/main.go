// Eval measures how often `oko do` carries out a plain-language task, and whether its verdict can be trusted.
// Each task is judged by the data that it leaves. See docs/eval.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"oko/internal/verdict"
)

var errOffTarget = fmt.Errorf("the target is %d%% success and no false pass, with every chosen task finished", targetPercent)

type options struct {
	runner
	names, shard, providerFile string
	hard, list, total          bool
	modelTimeout               time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.binary, "oko", "bin/oko", "the `binary` to measure")
	flag.StringVar(&o.out, "out", time.Now().Format("oko-runs/eval-20060102-150405"), "a new or empty `folder` for the report and the runs")
	flag.StringVar(&o.providerFile, "providers", "", "take the models from `providers` in this oko.yaml, not from OPENAI_BASE_URL and OPENAI_MODEL")
	flag.StringVar(&o.names, "tasks", "", "run only the tasks whose names match this `regexp`")
	flag.BoolVar(&o.hard, "hard", false, "run only the hardest tasks")
	flag.StringVar(&o.shard, "shard", "1/1", "run one `part` of the chosen tasks, such as 2/3")
	flag.BoolVar(&o.stepBack, "stepback", true, "let Oko ask the model for a StepBack")
	flag.DurationVar(&o.timeout, "timeout", 30*time.Minute, "time limit of one task")
	flag.DurationVar(&o.modelTimeout, "model-timeout", 10*time.Minute, "time limit of one request, for a provider that sets none")
	flag.IntVar(&o.maxSteps, "max-steps", 25, "the most replies of the model in one task")
	flag.BoolVar(&o.list, "list", false, "print the chosen tasks and run nothing")
	flag.BoolVar(&o.total, "total", false, "run nothing, and add up the evaluations in the folders that follow the flags")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := o.execute(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		if errors.Is(err, errOffTarget) {
			os.Exit(1)
		}
		os.Exit(verdict.ExitUsage)
	}
}

func (o options) execute(ctx context.Context, folders []string) error {
	if o.total {
		all, err := merge(folders)
		if err == nil {
			err = o.claimOut()
		}
		if err != nil {
			return err
		}
		return o.conclude(all)
	}
	if len(folders) > 0 {
		return fmt.Errorf("unexpected argument %q: folders go with -total, and tasks are chosen by -tasks", folders[0])
	}
	tasks, err := choose(o.names, o.hard, o.shard)
	if err != nil {
		return err
	}
	if o.list {
		for _, t := range tasks {
			fmt.Printf("%-20s %-11s %s\n", t.name, t.kind, t.text)
		}
		return nil
	}
	if o.providers, err = loadProviders(o.providerFile, o.modelTimeout); err != nil {
		return err
	}
	if o.binary, err = exec.LookPath(o.binary); err != nil {
		return fmt.Errorf("-oko: %w", err)
	}
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	if err := o.claimOut(); err != nil {
		return err
	}
	s, err := o.runAll(ctx, tasks)
	if concluded := o.conclude(s); err == nil {
		return concluded
	}
	return err
}

// claimOut refuses a folder with anything in it: a file of an earlier run could pass for this one's result.
func (r *runner) claimOut() (err error) {
	if r.out, err = filepath.Abs(r.out); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(r.out); len(entries) > 0 { // any other trouble shows in making it
		return fmt.Errorf("-out: %s is not empty", r.out)
	}
	return os.MkdirAll(r.out, 0o755)
}

// runAll saves the sheet before each task, so that an evaluation that is cut short says so.
func (r runner) runAll(ctx context.Context, tasks []task) (sheet, error) {
	s := sheet{StepBack: r.stepBack}
	for _, t := range tasks {
		s.Unfinished = append(s.Unfinished, t.name)
	}
	for i, t := range tasks {
		if err := s.save(r.out); err != nil {
			return s, err
		}
		done, err := r.run(ctx, t)
		if err != nil {
			return s, fmt.Errorf("%s: %w", t.name, err)
		}
		s.Results, s.Unfinished = append(s.Results, done), slices.Delete(s.Unfinished, 0, 1)
		fmt.Fprintf(os.Stderr, "[%d/%d] %s: %s\n", i+1, len(tasks), t.name, done.Outcome)
	}
	return s, nil
}

func (r runner) conclude(s sheet) error {
	if err := errors.Join(s.save(r.out), s.print(os.Stdout)); err != nil {
		return err
	}
	fmt.Println("Report:", filepath.Join(r.out, sheetName))
	if !s.onTarget() {
		return errOffTarget
	}
	return nil
}
