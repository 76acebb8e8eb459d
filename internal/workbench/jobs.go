package workbench

import (
	"net/http"
	"slices"

	"oko/internal/config"
	"oko/internal/jobs"
)

// pageSize is how many jobs one request lists.
const pageSize = 30

// target describes one without its command or its address, which may hold a secret.
type target struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

type profile struct {
	Name     string   `json:"name"`
	Targets  []target `json:"targets"`
	Folder   string   `json:"folder"`
	Secrets  []string `json:"secrets"`
	Allow    string   `json:"allow"`
	Attended bool     `json:"attended"`
	// Model is empty if there is none, and NoModel then says how to set one.
	Model   string `json:"model"`
	NoModel string `json:"no_model"`
	MaxBody int64  `json:"max_body"`
}

func (b *bench) me(w http.ResponseWriter, _ *http.Request, c *jobs.Caller) error {
	p := profile{
		Name: c.Name, Folder: c.Folder, Targets: []target{}, Secrets: append([]string{}, c.Secrets...),
		Allow: config.Allow{Risk: c.Allowed}.String(), Attended: c.Attended, MaxBody: b.limits.Body,
	}
	for _, t := range c.Targets {
		kind := "base"
		if t.App != "" {
			kind = "app"
		} else if t.Practice != "" {
			kind = "practice"
		}
		p.Targets = append(p.Targets, target{t.Name, kind})
	}
	var err error
	if p.Model, err = b.queue.Model(); err != nil {
		p.NoModel = err.Error()
	}
	return reply(w, p)
}

func (b *bench) problems(w http.ResponseWriter, r *http.Request, _ *jobs.Caller) error {
	return reply(w, append([]string{}, b.queue.Problems(r.Context())...))
}

// list gives the newest jobs of the kinds that are asked for, or of any.
func (b *bench) list(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	kinds, before := r.URL.Query()["kind"], r.URL.Query().Get("before")
	found := []jobs.Job{}
	for len(found) <= pageSize {
		page := b.queue.List(c, before, 10*pageSize)
		if len(page) == 0 {
			break
		}
		before = page[len(page)-1].ID
		found = append(found, slices.DeleteFunc(page, func(j jobs.Job) bool { return kinds != nil && !slices.Contains(kinds, string(j.Kind)) })...)
	}
	return reply(w, struct {
		Jobs []jobs.Job `json:"jobs"`
		More bool       `json:"more"`
	}{found[:min(len(found), pageSize)], len(found) > pageSize})
}

func (b *bench) submit(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	request, err := decode[jobs.Request](r)
	if err != nil {
		return err
	}
	request.Attended = c.Attended
	j, err := b.queue.Submit(c, request)
	if err != nil {
		return err
	}
	return reply(w, j)
}

func (b *bench) get(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	j, err := b.queue.Get(c, r.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, j)
}

func (b *bench) stop(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	j, err := b.queue.Cancel(r.Context(), c, r.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, j)
}

func (b *bench) answer(_ http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	answer, err := decode[jobs.Reply](r)
	if err != nil {
		return err
	}
	return b.queue.Answer(c, r.PathValue("id"), answer)
}

func (b *bench) hold(_ http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	body, err := decode[struct{ Held bool }](r)
	if err != nil {
		return err
	}
	return b.queue.Hold(c, r.PathValue("id"), body.Held)
}

func (b *bench) accept(_ http.ResponseWriter, r *http.Request, c *jobs.Caller) error {
	body, err := decode[struct{ Case, Path string }](r)
	if err != nil {
		return err
	}
	return b.queue.AcceptHeal(c, r.PathValue("id"), body.Case, body.Path)
}
