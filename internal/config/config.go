// Package config reads oko.yaml and resolves it against the environment.
package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"oko/desktop"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/picture"
	"oko/internal/strictyaml"
	"oko/internal/textfile"
)

// FileName is the configuration that is read from the working folder.
const FileName = "oko.yaml"

const maxFileBytes = 1 << 20

var (
	//go:embed template.yaml
	englishTemplate []byte
	//go:embed template.ru.yaml
	russianTemplate []byte
)

// Template returns the commented file that `oko init` writes.
func Template(l lang.Language) []byte {
	if l == lang.Russian {
		return russianTemplate
	}
	return englishTemplate
}

// Config is oko.yaml, with defaults for what it leaves out.
type Config struct {
	Providers []Provider   `json:"providers"`
	Screen    picture.Size `json:"screen"`
	Desktop   desktop.Mode `json:"desktop"`
	// Lang is the language of the messages.
	Lang lang.Language `json:"lang"`
	// Runs is the folder under which each run gets its own.
	Runs   string `json:"runs"`
	Limits Limits `json:"limits"`
	Waits  Waits  `json:"waits"`
	// StepBack lets requests ask the model to review its plan.
	StepBack bool `json:"stepBack"`
	// Env is added to the environment of the application under test.
	Env       map[string]string `json:"env"`
	Tesseract []string          `json:"tesseract"`
	// Reset is the command that brings the data back before a recording is replayed.
	Reset []string             `json:"reset"`
	Bases map[string]onec.Base `json:"bases"`
	// Barriers, unless false, lets a scenario's TestClient steps share one batch across its steps by the screen.
	Barriers *bool `json:"barriers"`
	// Databases is the path of the bridge's test-databases.json.
	Databases string `json:"databases"`
	Server    Server `json:"server"`

	// Path is the file that was read, or empty.
	Path string `json:"-"`
}

// Limits are the budgets of one task or scenario.
type Limits struct {
	Steps  int      `json:"steps"`
	Time   Duration `json:"time"`
	Tokens int      `json:"tokens"`
}

// Waits are the time limits of looking at an application. Zero leaves each to its user's default.
type Waits struct {
	Startup  Duration `json:"startup"`
	Quiet    Duration `json:"quiet"`
	Reaction Duration `json:"reaction"`
	Busy     Duration `json:"busy"`
	KeyPause Duration `json:"keyPause"`
}

// Duration is a length of time, written as 90s or 15m.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration < 0 {
		return lang.Errorf("%q is not a length of time: write it with a unit, such as 150ms, 90s or 15m", text)
	}
	return nil
}

// Load reads a configuration. With an empty path it is oko.yaml in the working folder, which need not exist.
func Load(path string) (Config, error) {
	c := Config{
		Screen: picture.Size{X: 1280, Y: 768},
		Runs:   "oko-runs",
		Limits: Limits{Steps: 50, Time: Duration{15 * time.Minute}},
		Server: defaultServer,

		StepBack: true,
	}
	if path == "" {
		if _, err := os.Lstat(FileName); errors.Is(err, fs.ErrNotExist) {
			return c, nil
		}
		path = FileName
	}
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return c, err
	}
	c.Path = path
	root, problems := strictyaml.Parse(path, text)
	if root != nil {
		problems = append(problems, root.Decode(&c)...)
		c.check(root, &problems)
	}
	c.Runs, c.Databases = c.beside(c.Runs), c.beside(c.Databases)
	c.Server.locate(c.beside)
	return c, problems.Err()
}

func (c Config) check(root *strictyaml.Node, problems *strictyaml.Problems) {
	if c.Limits.Steps < 1 || c.Limits.Time.Duration <= 0 || c.Limits.Tokens < 0 {
		problems.Addf(root.Get("limits"), "steps and time must be above zero, and tokens not below it")
	}
	c.Server.check(root.Get("server"), problems)
	for i, node := range root.Get("providers").Items() {
		if i < len(c.Providers) {
			c.Providers[i].check(node, problems)
		}
	}
}

// beside makes a path of the file relative to the file.
func (c Config) beside(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}
