package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/scenarios"
)

type doFlags struct {
	runFlags
	model               config.ModelFlags
	expect              []string
	check               string
	maxSteps, maxTokens int
	save                runner.Saving
	writes, deletes     bool
}

func (c *cli) doCommand() *cobra.Command {
	var f doFlags
	cmd := &cobra.Command{
		Use:     lang.Text("do TASK"),
		Short:   lang.Text("Carry out a plain-language task with a vision model"),
		Example: `  oko do "Напиши «Привет, мир» и сохрани файл как привет.txt" --app mousepad --expect "Привет, мир" --expect "привет.txt - Mousepad"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return lang.Errorf("do takes the task as one argument, in quotes; it got %d", len(args))
			}
			return c.execute(cmd, &f.runFlags, func(setup runner.Setup, console *report.Console) (report.Summary, error) {
				task, err := c.task(cmd, &f, &setup.Config)
				if err != nil {
					return report.Summary{}, runner.UsageError{Cause: err}
				}
				task.Text, task.Answer = args[0], c.answerer(console)
				return runner.Do(cmd.Context(), setup, task)
			})
		},
	}
	f.add(cmd)
	f.addAll(cmd)
	addModelFlags(cmd, &f.model)
	cmd.Flags().StringArrayVar(&f.expect, "expect", nil, lang.Text("`TEXT` that the final screen must show; may repeat"))
	cmd.Flags().StringVar(&f.check, "check", "", lang.Text("run the scenario `FILE` as the final check"))
	cmd.Flags().IntVar(&f.maxSteps, "max-steps", 0, lang.Text("fail after `N` replies of the model (default 50)"))
	cmd.Flags().IntVar(&f.maxTokens, "max-tokens", 0, lang.Text("fail once `N` tokens are spent (default: no limit)"))
	cmd.Flags().StringVar(&f.save.Path, "save", "", lang.Text("keep a run that passes as the scenario `FILE`"))
	cmd.Flags().BoolVar(&f.save.Overwrite, "force", false, lang.Text("let --save replace a file"))
	cmd.Flags().BoolVar(&f.save.Prove, "prove", false, lang.Text("replay the saved scenario even if that does the work twice"))
	cmd.Flags().BoolVar(&f.writes, "allow-writes", false, lang.Text("let the model save and post in 1C"))
	cmd.Flags().BoolVar(&f.deletes, "allow-deletes", false, lang.Text("with --allow-writes, let it delete and mark for deletion too"))
	return cmd
}

func (c *cli) task(cmd *cobra.Command, f *doFlags, settings *config.Config) (runner.Task, error) {
	if cmd.Flags().Changed("max-steps") {
		settings.Limits.Steps = f.maxSteps
	}
	if cmd.Flags().Changed("max-tokens") {
		settings.Limits.Tokens = f.maxTokens
	}
	if settings.Limits.Steps < 1 || settings.Limits.Tokens < 0 {
		return runner.Task{}, lang.Errorf("--max-steps must be above zero, and --max-tokens not below it")
	}
	task := runner.Task{Expect: f.expect}
	switch {
	case f.deletes && !f.writes:
		return task, lang.Errorf("--allow-deletes goes with --allow-writes")
	case f.deletes:
		task.Allowed = meaning.Deletes
	case f.writes:
		task.Allowed = meaning.Writes
	}
	if cmd.Flags().Changed("save") {
		task.Save = &f.save
	} else if f.save.Overwrite || f.save.Prove {
		return task, lang.Errorf("--force and --prove go with --save")
	}
	var modelErr, checkErr error
	task.Providers, modelErr = settings.Models(f.model, c.getenv, c.vault)
	if cmd.Flags().Changed("check") {
		task.Check, checkErr = scenarios.Load(f.check)
	}
	return task, errors.Join(modelErr, checkErr)
}

// answerer puts the model's questions to the person at the terminal. It is nil when there is none.
func (c *cli) answerer(console *report.Console) func(context.Context, string) (string, error) {
	if in, ok := c.stdin.(*os.File); !ok || !term.IsTerminal(int(in.Fd())) || c.getenv("CI") != "" {
		return nil
	}
	lines := bufio.NewReader(c.stdin)
	return func(ctx context.Context, question string) (string, error) {
		console.Prompt(lang.Sprintf("The model asks: %s", question))
		answer := make(chan string, 1)
		go func() {
			line, _ := lines.ReadString('\n') // the end of input is no answer
			answer <- strings.TrimSpace(line)
		}()
		select {
		case line := <-answer:
			return line, nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
