package report

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"oko/internal/allure"
	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/verdict"
)

type allureExport struct {
	*Folder
	out        *allure.Writer
	categories []string
	// err is the first failure to write. The rest is still tried.
	err error
}

func (f *Folder) writeAllure(total Summary) error {
	if f.inner {
		return nil
	}
	e := &allureExport{Folder: f, out: allure.NewWriter(func(name string, content []byte) error { return f.Write(allure.Dir+"/"+name, content) })}
	taken := map[string]int{}
	for _, test := range total.tests() {
		name := cmp.Or(test.File, test.Name)
		if test.Item != "" {
			name += "#" + test.Item
		}
		// Namesakes would fold into retries, and a pass could then hide a failure.
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, taken[name])
		}
		for _, attempt := range append(slices.Clone(test.Attempts), test) {
			e.keep(e.out.Add(e.result(name, attempt)))
		}
	}
	e.keep(e.out.Categories(e.categories))
	e.keep(e.out.Environment(map[string]string{"Target": total.Target, "Run": total.RunID, "Scope": total.Scope()}))
	return e.err
}

func (e *allureExport) keep(err error) { e.err = cmp.Or(e.err, err) }

func (e *allureExport) result(fullName string, test Summary) allure.Result {
	start := test.StartedAt.UnixMilli()
	r := allure.Result{FullName: fullName, Labels: labels(test), Step: allure.Step{
		Name: excerpt.Line(test.Name, 200), Status: allure.StatusOf(test.Status), Start: start, Stop: start + test.DurationMs,
		// The trace is shown as text, where a description would be read as Markdown.
		Details: allure.Details{Message: e.message(test), Trace: test.Account(), Flaky: test.Flaky},
	}}
	if test.Target != "" {
		r.Parameters = []allure.Pair{{Name: "target", Value: test.Target}}
	}
	r.Attachments = e.picture(test, lang.Text("The screen"), test.Picture)
	if h := test.Healing; h != nil && h.Diff != "" {
		r.Attachments = append(r.Attachments, e.attach(lang.Text("The repair"), allure.Text, []byte(h.Diff))...)
	}
	test = test.decisive()
	record := e.recordOf(test)
	ended := map[int]int64{}
	for _, event := range record.Events {
		if event.Step != nil {
			ended[event.Step.Index] = event.At.UnixMilli()
		}
	}
	for _, step := range record.Steps {
		r.Steps = append(r.Steps, e.step(test, step, cmp.Or(ended[step.Index], r.Stop)))
	}
	return r
}

// message begins with the test's category.
func (e *allureExport) message(test Summary) string {
	if test.Error == nil {
		return strings.Join(test.Marks(), ", ")
	}
	category := test.Error.Type
	if test.Triage != nil {
		category = test.Triage.Title
	}
	if !slices.Contains(e.categories, category) {
		e.categories = append(e.categories, category)
	}
	return category + ": " + test.Error.Message
}

func labels(test Summary) []allure.Pair {
	list := []allure.Pair{{Name: "framework", Value: "oko"}, {Name: "package", Value: test.class()}}
	if test.File != "" {
		if dir := path.Dir(test.File); dir != "." {
			list = append(list, allure.Pair{Name: "parentSuite", Value: dir})
		}
		if test.Item != "" {
			list = append(list, allure.Pair{Name: "suite", Value: path.Base(test.File)})
		}
	}
	if test.Worker > 0 {
		list = append(list, allure.Pair{Name: "thread", Value: "worker " + strconv.Itoa(test.Worker)})
	}
	for _, tag := range slices.Concat(test.Tags, test.Marks()) {
		list = append(list, allure.Pair{Name: "tag", Value: tag})
	}
	return list
}

func (e *allureExport) step(test Summary, step journal.Step, stop int64) allure.Step {
	s := allure.Step{
		Name: step.Description, Status: allure.StatusOf(step.Status), Start: stop - step.DurationMs, Stop: stop,
		Details: allure.Details{Message: step.Error},
	}
	seen := ""
	if step.Check && step.Error == "" {
		seen = evidence(step)
	}
	for _, p := range [][2]string{{"route", routeName(step.Route)}, {"seen", seen}, {"note", step.Note}, {"thought", step.Thought}} {
		if p[1] != "" {
			s.Parameters = append(s.Parameters, allure.Pair{Name: p[0], Value: p[1]})
		}
	}
	// Allure needs copies, so it gets only the frames that decide.
	if step.Check || step.Status == verdict.Failed {
		s.Attachments = e.picture(test, lang.Text("The screen"), cmp.Or(step.After, step.Before))
	}
	return s
}

func (e *allureExport) picture(test Summary, caption, frame string) []allure.Attachment {
	if !frameName.MatchString(frame) {
		return nil
	}
	content, err := os.ReadFile(e.fileOf(test, frame))
	if e.keep(err); err != nil {
		return nil
	}
	return e.attach(caption, allure.PNG, content)
}

func (e *allureExport) attach(caption string, kind allure.Kind, content []byte) []allure.Attachment {
	attachment, err := e.out.Attach(caption, kind, content)
	if e.keep(err); err != nil {
		return nil
	}
	return []allure.Attachment{attachment}
}
