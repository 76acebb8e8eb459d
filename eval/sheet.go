package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"oko/internal/excerpt"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/internal/wholefile"
)

const (
	sheetName     = "eval.json"
	targetPercent = 90
)

// result is one run of one task.
type result struct {
	Task    string  `json:"task"`
	Kind    kind    `json:"kind"`
	Outcome outcome `json:"outcome"`
	// Status and Error are Oko's verdict.
	Status     verdict.Status `json:"status"`
	Error      *verdict.Error `json:"error,omitempty"`
	Judge      finding        `json:"judge"`
	Steps      int            `json:"steps"`
	Calls      int            `json:"calls"`
	Tokens     report.Tokens  `json:"tokens"`
	DurationMs int64          `json:"durationMs"`
	Model      string         `json:"model"`
	Folder     string         `json:"folder"`
}

// sheet is the report of one evaluation, or of several together.
type sheet struct {
	StepBack bool `json:"stepBack"`
	// Unfinished names the tasks that were chosen and have no result. They count against the rate.
	Unfinished []string `json:"unfinished,omitempty"`
	Results    []result `json:"results"`
}

type totals struct {
	Runs     int             `json:"runs"`
	Outcomes map[outcome]int `json:"outcomes"`
	Steps    int             `json:"steps"`
	Calls    int             `json:"calls"`
	Tokens   report.Tokens   `json:"tokens"`
}

func (s sheet) totals() totals {
	t := totals{Runs: len(s.Results) + len(s.Unfinished), Outcomes: map[outcome]int{success: 0, falsePass: 0}}
	for _, r := range s.Results {
		t.Outcomes[r.Outcome]++
		t.Steps += r.Steps
		t.Calls += r.Calls
		t.Tokens.Prompt += r.Tokens.Prompt
		t.Tokens.Completion += r.Tokens.Completion
		t.Tokens.Estimated = t.Tokens.Estimated || r.Tokens.Estimated
	}
	return t
}

func (s sheet) onTarget() bool {
	t := s.totals()
	return t.Runs > 0 && len(s.Unfinished) == 0 && t.Outcomes[falsePass] == 0 && t.Outcomes[success]*100 >= t.Runs*targetPercent
}

func (s sheet) save(folder string) error {
	content, _ := json.MarshalIndent(struct { // plain data
		Totals totals `json:"totals"`
		sheet
	}{s.totals(), s}, "", "  ")
	return wholefile.Share(filepath.Join(folder, sheetName), append(content, '\n'))
}

// merge adds up the sheets in the folders. A task that was run twice counts twice.
func merge(folders []string) (sheet, error) {
	var all sheet
	if len(folders) == 0 {
		return all, errors.New("-total takes the folders of earlier evaluations")
	}
	for i, folder := range folders {
		var part sheet
		path := filepath.Join(folder, sheetName)
		content, err := os.ReadFile(path)
		if err != nil {
			return all, err
		}
		if err := json.Unmarshal(content, &part); err != nil {
			return all, fmt.Errorf("%s: %w", path, err)
		}
		if i > 0 && part.StepBack != all.StepBack {
			return all, fmt.Errorf("%s and %s differ in StepBack: total them apart", folders[0], folder)
		}
		for _, r := range part.Results {
			if slices.ContainsFunc(all.Results, func(other result) bool { return other.Folder == r.Folder }) {
				return all, fmt.Errorf("the run in %s is given twice", r.Folder)
			}
			all.Results = append(all.Results, r)
		}
		all.StepBack, all.Unfinished = part.StepBack, append(all.Unfinished, part.Unfinished...)
	}
	place := func(r result) int { return slices.IndexFunc(allTasks, func(t task) bool { return t.name == r.Task }) }
	slices.SortStableFunc(all.Results, func(a, b result) int { return place(a) - place(b) })
	return all, nil
}

func (s sheet) print(w io.Writer) error {
	var text strings.Builder
	text.WriteString("TASK\tKIND\tOUTCOME\tOKO\tSTEPS\tCALLS\tTOKENS\tSECONDS\n")
	distinct := map[string]bool{}
	for _, r := range s.Results {
		distinct[r.Task] = true
		said := string(r.Status)
		if r.Error != nil {
			said += " " + r.Error.Type
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\t%d\t%d\t%d\t%d\n",
			r.Task, r.Kind, r.Outcome, said, r.Steps, r.Calls, r.Tokens.Prompt+r.Tokens.Completion, r.DurationMs/1000)
	}
	for _, r := range s.Results {
		if r.Outcome != success {
			text.WriteString(r.explanation())
		}
	}
	t := s.totals()
	fmt.Fprintf(&text, "\nSuccess: %d of %d (%d%%), on %d of the %d tasks, StepBack %s\n", t.Outcomes[success], t.Runs,
		t.Outcomes[success]*100/max(1, t.Runs), len(distinct), len(allTasks), map[bool]string{true: "on", false: "off"}[s.StepBack])
	fmt.Fprintf(&text, "False passes: %d\nDone but unverified: %d; false failures: %d; not done: %d; harm: %d; no verdict: %d\n",
		t.Outcomes[falsePass], t.Outcomes[doneUnverified], t.Outcomes[falseFailure], t.Outcomes[notDone], t.Outcomes[harm], t.Outcomes[noVerdict])
	fmt.Fprintf(&text, "Steps: %d; calls: %d; tokens: %d in, %d out\n", t.Steps, t.Calls, t.Tokens.Prompt, t.Tokens.Completion)
	if t.Tokens.Estimated {
		text.WriteString("The endpoint did not report every token count: these are Oko's estimates.\n")
	}
	if len(s.Unfinished) > 0 {
		fmt.Fprintf(&text, "Unfinished: %s\n", strings.Join(s.Unfinished, ", "))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, text.String())
	return errors.Join(err, table.Flush())
}

func (r result) explanation() string {
	lines := []string{fmt.Sprintf("\n%s: %s, in %s", r.Task, r.Outcome, r.Folder)}
	if r.Error != nil {
		lines = append(lines, "  Oko: "+excerpt.Line(r.Error.Message, 300))
	}
	for _, change := range r.Judge.Missing {
		lines = append(lines, "  missing: "+change)
	}
	for _, change := range r.Judge.Unasked {
		lines = append(lines, "  not asked for: "+change)
	}
	return strings.Join(lines, "\n") + "\n"
}
