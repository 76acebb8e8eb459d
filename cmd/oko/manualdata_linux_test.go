package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"oko/internal/config"
	"oko/internal/practice"
	"oko/internal/review"
	"oko/parser"
	"oko/scenarios"
)

// exampleReader tries one example in a folder of its own.
type exampleReader struct {
	*home
	// toRun gathers the example's commands that can really be run.
	toRun []okoCall
	// elsewhere is set for commands that are meant for another system.
	elsewhere bool
}

var jenkinsStep = regexp.MustCompile(`\bsh '([^']*)'`)

func (r *exampleReader) check(e example) error {
	switch e.sort {
	case "sh":
		return r.checkShell(e.text)
	case "powershell":
		// The little that the manual writes in PowerShell reads as sh does, but for its backslashes.
		r.elsewhere = true
		return r.checkShell(strings.ReplaceAll(e.text, `\`, "/"))
	case "groovy":
		var commands []string
		for _, match := range jenkinsStep.FindAllStringSubmatch(e.text, -1) {
			commands = append(commands, match[1])
		}
		return r.checkPipeline(commands)
	case "yaml":
		return r.checkYAML(e.text)
	case "json":
		return r.checkJSON(e.text)
	case "text reply":
		screen := image.Pt(1280, 768)
		_, err := parser.Parse(e.text, parser.Options{Family: "native", Screen: screen, Sent: screen})
		return err
	case "text rules":
		_, err := review.LoadRules(r.file("rules.txt", e.text))
		return err
	case "text catalogue":
		return inCatalogue(e.text)
	case "markdown", "text diagram", "text output":
		return nil // no program reads these
	}
	return fmt.Errorf("an example of the unknown sort %q: give its fence one that exampleReader.check has", e.sort)
}

func inCatalogue(entry string) error {
	files, _ := filepath.Glob(filepath.Join(repository, "internal/lang/russian/*"))
	for _, file := range files {
		if entries, _ := os.ReadFile(file); strings.Contains(string(entries), entry) {
			return nil
		}
	}
	return errors.New("the Russian catalogue has no such entry")
}

func (r *exampleReader) file(name, content string) (path string) {
	r.write(name, content)
	return filepath.Join(r.dir, name)
}

func (r *exampleReader) checkYAML(source string) error {
	var value any
	if err := yaml.Unmarshal([]byte(source), &value); err != nil {
		return err
	}
	fields, _ := value.(map[string]any)
	_, isList := value.([]any)
	var err error
	switch {
	case fields["oko"] != nil:
		_, err = scenarios.Load(r.file("example.yaml", source))
		r.toRun = append(r.toRun, okoCall{args: []string{"run", "example.yaml", "--practice"}})
	case isList:
		_, err = scenarios.Load(r.file("steps.yaml", "oko: 1\nsteps:\n"+source))
	case fields["sections"] != nil:
		err = practice.Validate(practice.Options{ConfigFile: r.file("practice.yaml", source)})
	case fields["jobs"] != nil, fields["stages"] != nil:
		err = r.checkPipeline(jobCommands(value, false))
	default:
		_, err = config.Load(r.file(config.FileName, source))
	}
	return err
}

// checkJSON loads the steps of a call over MCP as a scenario.
func (r *exampleReader) checkJSON(source string) error {
	var value any
	if err := json.Unmarshal([]byte(source), &value); err != nil {
		return err
	}
	fields, _ := value.(map[string]any)
	if fields["oko"] != nil {
		return r.checkYAML(source)
	}
	if steps, ok := fields["steps"].([]any); ok {
		whole, _ := json.Marshal(map[string]any{"oko": 1, "steps": steps})
		_, err := scenarios.Parse("steps.json", whole)
		return err
	}
	return nil
}

// jobCommands lists what a pipeline of GitHub or GitLab runs.
func jobCommands(value any, inScript bool) (commands []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			commands = append(commands, jobCommands(inner, key == "run" || key == "script")...)
		}
	case []any:
		for _, inner := range value {
			commands = append(commands, jobCommands(inner, inScript)...)
		}
	case string:
		if inScript {
			commands = []string{value}
		}
	}
	return commands
}

var githubExpression = regexp.MustCompile(`\$\{\{.*?\}\}`)

func (r *exampleReader) checkPipeline(commands []string) error {
	if len(commands) == 0 {
		return errors.New("the pipeline runs no command")
	}
	r.elsewhere = true
	return r.checkShell(githubExpression.ReplaceAllString(strings.Join(commands, "\n"), "1"))
}
