package jobs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/strictyaml"
	"oko/scenarios"
)

// Caller is whoever sends requests, with all that the user lets it do.
type Caller struct {
	// Name is also the folder of its jobs.
	Name string
	// Targets are those that it may start. The first is the default.
	Targets []Target
	// Secrets are the variables that its texts may refer to.
	Secrets []string
	// Folder is an absolute path. It holds the only files that the caller can name, and need not exist yet.
	Folder  string
	Allowed meaning.Risk
	// Attended says that it is a person, who may allow a single write and take over a desktop.
	Attended bool
	// Callback, if set, is where each ended case is posted.
	Callback, CallbackToken string
}

// Target is a description under the name by which callers ask for it.
type Target struct {
	Name string
	config.Target
}

// TargetNames lists the caller's targets, the default first.
func (c *Caller) TargetNames() []string {
	names := make([]string, len(c.Targets))
	for i, t := range c.Targets {
		names[i] = t.Name
	}
	return names
}

// target takes an empty name only where there is no choice: a guess could start the wrong base.
func (c *Caller) target(name string) (Target, error) {
	names := c.TargetNames()
	switch i := slices.Index(names, name); {
	case i >= 0:
		return c.Targets[i], nil
	case name == "" && len(names) == 1:
		return c.Targets[0], nil
	case name == "":
		return Target{}, lang.Errorf("name a target: %s", strings.Join(names, ", "))
	}
	return Target{}, lang.Errorf("%w: %.60q is not among this caller's targets (%s)%s",
		ErrForbidden, name, strings.Join(names, ", "), strictyaml.DidYouMean(name, names))
}

// allowance lets a request ask for less than the caller has, never for more. Empty is all that it has.
func (c *Caller) allowance(asked string) (meaning.Risk, error) {
	if asked == "" {
		return c.Allowed, nil
	}
	var allow config.Allow
	if err := allow.UnmarshalText([]byte(asked)); err != nil {
		return 0, err
	}
	if allow.Risk > c.Allowed {
		return 0, lang.Errorf("%w: this caller is allowed %s, not %s; only the user who starts Oko can change that",
			ErrForbidden, config.Allow{Risk: c.Allowed}, allow)
	}
	return allow.Risk, nil
}

// Path returns the absolute path of a name in the caller's folder. The file need not exist.
func (c *Caller) Path(name string) (string, error) {
	path := filepath.FromSlash(name)
	if filepath.IsAbs(path) {
		// Results give absolute paths, and callers send them back.
		path, _ = filepath.Rel(c.Folder, path)
	}
	if !filepath.IsLocal(path) || !within(resolved(c.Folder), resolved(filepath.Join(c.Folder, path))) {
		return "", lang.Errorf("%w: %.200q is outside this caller's folder %s", ErrForbidden, name, c.Folder)
	}
	return filepath.Join(c.Folder, path), nil
}

// resolved follows the links in as much of a path as exists. It is empty for a link that leads nowhere.
func resolved(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		return actual
	}
	parent := filepath.Dir(path)
	if _, err := os.Lstat(path); err == nil || parent == path {
		return ""
	}
	if parent = resolved(parent); parent == "" {
		return ""
	}
	return filepath.Join(parent, filepath.Base(path))
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && dir != "" && filepath.IsLocal(rel)
}

// Scenarios lists the scenario files of the caller's folder, by the names that a Case takes.
func (c *Caller) Scenarios() []string {
	paths, _ := scenarios.Find([]string{c.Folder}) // a folder that is missing or holds none has none to list
	var names []string
	for _, path := range paths {
		// The search follows links, which may lead out of the folder.
		_, outside := c.Path(path)
		if name, err := filepath.Rel(c.Folder, path); err == nil && outside == nil && name != "." {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}

// path is Caller.Path that also keeps a caller out of the queue's files, should its folder hold them.
func (q *Queue) path(c *Caller, name string) (string, error) {
	path, err := c.Path(name)
	if err == nil && within(resolved(q.dir), resolved(path)) {
		return "", lang.Errorf("%w: %.200q is among the server's own files", ErrForbidden, name)
	}
	return path, err
}

// writable is path without the places from which programs take their settings.
func (q *Queue) writable(c *Caller, name string) (string, error) {
	path, err := q.path(c, name)
	if err != nil {
		return "", err
	}
	rel, _ := filepath.Rel(c.Folder, path) // it is inside
	if rel != "." && strings.Contains("/"+filepath.ToSlash(rel), "/.") || strings.EqualFold(filepath.Base(path), config.FileName) {
		return "", lang.Errorf("%w: a scenario cannot be hidden, or be named %s", ErrForbidden, config.FileName)
	}
	return path, nil
}

// savePath is where a scenario may be written. Only a scenario is ever replaced.
func (q *Queue) savePath(c *Caller, name string, overwrite bool) (string, error) {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) {
		return "", lang.Errorf("%.200q: a scenario's name must end in .yaml, .yml or .json", name)
	}
	path, err := q.writable(c, name)
	if err != nil {
		return "", err
	}
	switch _, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil
	case err != nil:
		return "", err
	case !overwrite:
		return "", lang.Errorf("%s already exists; choose another name, or set overwrite", name)
	}
	if _, err := scenarios.Load(path); err != nil {
		return "", lang.Errorf("%w: %s is not a scenario, so it is not replaced", ErrForbidden, name)
	}
	return path, nil
}
