package onec

import (
	"maps"
	"slices"
	"strings"

	"oko/internal/lang"
)

const executableVariable = "CODEX_1C_EXECUTABLE"

var (
	serverVariables = []string{"CODEX_1C_CLIENT_SERVER_CONNECTION", "CODEX_1C_MANAGER_SERVER_CONNECTION"}
	placeVariables  = append([]string{"CODEX_1C_CONNECTION_STRING"}, serverVariables...)
	bridgeVariables = []string{"CODEX_1C_BRIDGE_URL", "CODEX_1C_MANAGER_BRIDGE_URL"}
)

// NeedsPlatform reports whether PlanFor has to be given a platform, which is when the file takes the
// executable from a variable that is not set.
func (w *Worker) NeedsPlatform(lookup LookupEnv) bool {
	executable, _ := lookup(executableVariable)
	return executable == "" && w.reads(executableVariable)
}

// PlanFor is Plan with the CODEX_1C_* variables taken from a base. The rest come from lookup, and so does
// the executable when platform is the zero value.
func (w *Worker) PlanFor(b Base, platform Platform, run Run, lookup LookupEnv) (Plan, error) {
	if err := b.Check(); err != nil {
		return Plan{}, err
	}
	// A variable left over in the environment must not send the run to another base than the one named.
	switch {
	case !w.reads(placeVariables...):
		return Plan{}, lang.Errorf("%s: the file names its own base; leave --base out, or take the address from one of %s",
			w.path, strings.Join(placeVariables, ", "))
	case b.Server == "" && w.reads(serverVariables...):
		return Plan{}, lang.Errorf("%s: the file is for a server base, and the chosen base is not one", w.path)
	case b.Bridge == nil && w.reads(bridgeVariables...):
		return Plan{}, lang.Errorf("%s: the file takes the bridge's address from the base, and the chosen base has none", w.path)
	}
	variables := b.variables()
	if platform.Executable != "" {
		variables[executableVariable] = platform.Executable
	}
	return w.Plan(run, func(name string) (string, bool) {
		if value, ok := variables[name]; ok {
			return value, true
		}
		return lookup(name)
	})
}

// reads reports whether the file uses any of the environment variables.
func (w *Worker) reads(variables ...string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(w.used)), func(name string) bool {
		return slices.Contains(variables, w.file.Placeholders[name])
	})
}

// variables gives a base the names that CodexTestBridge's worker templates use.
func (b Base) variables() map[string]string {
	variables := map[string]string{}
	set := func(value string, names ...string) {
		for _, name := range names {
			variables[name] = value
		}
	}
	set(b.connection().name, "CODEX_1C_CONNECTION_FLAG")
	set(b.connection().value, placeVariables...)
	set(b.User, "CODEX_1C_USERNAME", "CODEX_1C_CLIENT_USERNAME", "CODEX_1C_MANAGER_USERNAME")
	set(b.Password, "CODEX_1C_PASSWORD", "CODEX_1C_CLIENT_PASSWORD", "CODEX_1C_MANAGER_PASSWORD")
	if e := b.Endpoint(); e != nil {
		set(e.URL, bridgeVariables...)
		set(e.User, "CODEX_1C_MANAGER_BRIDGE_USERNAME")
		set(e.Password, "CODEX_1C_MANAGER_BRIDGE_PASSWORD")
	}
	return variables
}
