package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// otherPrograms are known, but their arguments are not checked.
var otherPrograms = []string{
	"allure", "apt-get", "cd", "claude", "command", "eval", "install", "llama-server", "mkdir", "npx", "ollama", "powershell",
	"sha256sum", "source", "tar", "wait", "Expand-Archive", "Out-String", "Invoke-Expression",
}

func (r *exampleReader) checkShell(source string) error {
	script, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return err
	}
	// Nothing is executed: a variable is 1, and a substitution is empty, though its own commands are checked too.
	settings := &expand.Config{
		Env:       expand.FuncEnviron(anyVariable),
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return os.DevNull, nil },
	}
	var problems []error
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok {
			words, err := expand.Fields(settings, call.Args...)
			line := strings.Split(source, "\n")[call.End().Line()-1]
			if err = errors.Join(err, r.checkCommand(words, line)); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", strings.Join(words, " "), err))
			}
		}
	}
	return errors.Join(problems...)
}

func anyVariable(name string) string {
	if name == "IFS" {
		return " "
	}
	return "1"
}

func (r *exampleReader) checkCommand(words []string, line string) error {
	if len(words) == 0 {
		return nil
	}
	program, args := strings.TrimSuffix(filepath.Base(words[0]), ".exe"), words[1:]
	for _, word := range words {
		if strings.HasPrefix(word, "scripts/") {
			return inRepository(word)
		}
	}
	switch {
	case program == "oko":
		return r.checkOko(args, line)
	case program == "make":
		return checkTargets(args)
	case program == "go":
		return checkGo(args)
	case program == "sudo":
		return r.checkCommand(args, line)
	case program == "sh" && len(args) == 2 && args[0] == "-c":
		return r.checkShell(args[1])
	case slices.Contains(otherPrograms, program):
		return nil
	}
	return fmt.Errorf("unknown program %q: if it is right, add it to otherPrograms", program)
}

func findCommand(args []string) (*cobra.Command, []string, error) {
	root := newCLI(nil, io.Discard, io.Discard, func(string) (string, bool) { return "", false }).root()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	cmd, rest, err := root.Find(args)
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	return cmd, rest, err
}

// checkOko does all that the command does before its own work starts.
func (r *exampleReader) checkOko(args []string, line string) error {
	cmd, rest, err := findCommand(args)
	if err != nil {
		return err
	}
	if err := errors.Join(cmd.ParseFlags(rest), cmd.ValidateArgs(cmd.Flags().Args())); err != nil {
		return err
	}
	for name, choices := range flagChoices() {
		for _, value := range flagValues(cmd, name) {
			if !slices.Contains(choices, value) {
				return fmt.Errorf("--%s has no value %q", name, value)
			}
		}
	}
	if call, ok := runnableCall(cmd, args, line); ok && !r.elsewhere {
		r.toRun = append(r.toRun, call)
	}
	return nil
}

func flagValues(cmd *cobra.Command, name string) []string {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	if values, err := cmd.Flags().GetStringArray(name); err == nil {
		return values
	}
	return []string{cmd.Flag(name).Value.String()}
}

var flagName = regexp.MustCompile(`^\[?--([a-z-]+)`)

// checkMention checks the names in a command that a sentence cites, which may be partial and have placeholders.
func checkMention(words []string) error {
	switch {
	case len(words) < 2 || words[1] == "ENTERPRISE":
		return nil
	case words[0] == "make":
		return checkTargets(words[1:])
	case slices.Contains(words, "go") && !slices.Contains(words, "NAME"):
		return checkGo(words)
	case words[0] != "oko":
		return nil
	}
	cmd, _, err := findCommand(words[1:2])
	for _, word := range words[1:] {
		if name := flagName.FindStringSubmatch(word); name != nil && cmd.Flag(name[1]) == nil {
			err = errors.Join(err, fmt.Errorf("unknown flag %s", word))
		}
	}
	return err
}

func checkTargets(args []string) error {
	makefile, err := os.ReadFile(filepath.Join(repository, "Makefile"))
	for _, arg := range args {
		if !strings.Contains(arg, "=") && !strings.Contains(string(makefile), "\n"+arg+":") {
			err = errors.Join(err, fmt.Errorf("the Makefile has no target %s", arg))
		}
	}
	return err
}

var testFunction = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz)\w*)`)

// checkGo requires that the packages exist, and the tests too: `go test` passes when its pattern matches nothing.
func checkGo(args []string) error {
	var problems []error
	var patterns, tests []string
	for i, arg := range args {
		switch {
		case strings.HasPrefix(arg, "./"):
			folder := strings.TrimSuffix(arg, "...")
			problems = append(problems, inRepository(folder))
			files, _ := filepath.Glob(filepath.Join(repository, folder, "*_test.go"))
			for _, file := range files {
				source, _ := os.ReadFile(file)
				for _, match := range testFunction.FindAllSubmatch(source, -1) {
					tests = append(tests, string(match[1]))
				}
			}
		case i > 0 && slices.Contains([]string{"-run", "-bench", "-fuzz"}, args[i-1]) && !strings.Contains(arg, "^$"):
			top, _, _ := strings.Cut(strings.Trim(arg, `'"`), "/")
			patterns = append(patterns, strings.Split(top, "|")...)
		}
	}
	for _, pattern := range patterns {
		matcher, err := regexp.Compile(pattern)
		if err != nil || !slices.ContainsFunc(tests, matcher.MatchString) {
			problems = append(problems, fmt.Errorf("no test matches %s", pattern))
		}
	}
	return errors.Join(problems...)
}
