package workbench

import (
	"net/http"
	"os"
	"path"
	"strconv"
	"time"

	"oko/internal/jobs"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/scenarios"
)

var errNoFile = lang.Errorf("there is no such file")

// reportPolicy lets the workbench frame a report, in which only the report's own filter can run.
var reportPolicy = "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; script-src " + report.ScriptSource() +
	"; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

// file serves a case's folder, so that the links of its report work. A case goes by its number, since an id may be any text.
func (b *bench) file(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	j, err := b.queue.Get(c, r.PathValue("id"))
	if err != nil {
		return err
	}
	ids := j.CaseIDs()
	number, err := strconv.Atoi(r.PathValue("case"))
	if err != nil || number < 1 || number > len(ids) {
		return errNoFile
	}
	root, err := b.queue.Files(c, j.ID, ids[number-1])
	if err != nil {
		return errNoFile
	}
	defer root.Close() //nolint:errcheck // it was only read
	name := r.PathValue("name")
	file, err := root.Open(name)
	if err != nil {
		return errNoFile
	}
	defer file.Close() //nolint:errcheck // as above
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return errNoFile
	}
	contentType := "text/plain; charset=utf-8"
	if ext := path.Ext(name); ext == ".png" || ext == ".json" || path.Base(name) == report.PageFile {
		contentType = contentTypes[ext]
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Security-Policy", reportPolicy)
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

// scenario is a file of the caller's folder. One that does not load has only its Path and its Problem.
type scenario struct {
	Path    string   `json:"path"`
	Problem string   `json:"problem,omitempty"`
	Name    string   `json:"name,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Steps   int      `json:"steps"`
	Checks  int      `json:"checks"`
	Text    string   `json:"text,omitempty"`
}

func listScenarios(w http.ResponseWriter, _ *http.Request, c *jobs.Caller) error {
	list := []scenario{}
	for _, name := range c.Scenarios() {
		if file, err := c.Path(name); err == nil {
			list = append(list, describe(name, file))
		}
	}
	return reply(w, list)
}

func describe(name, filename string) scenario {
	file, err := scenarios.Load(filename)
	var text []byte
	if err == nil {
		text, err = os.ReadFile(filename)
	}
	if err != nil {
		return scenario{Path: name, Problem: err.Error()}
	}
	s, ui := scenario{Path: name, Text: string(text)}, file.UI
	if file.Hybrid != nil {
		ui = file.Hybrid.UI
	}
	if ui != nil {
		s.Name, s.Tags, s.Steps = ui.Name, ui.Tags, len(ui.Steps)
		for _, step := range ui.Steps {
			if step.Action.IsCheck() {
				s.Checks++
			}
		}
	}
	return s
}
