package practice

import (
	"errors"
	"slices"
	"strings"
)

// commandLine maps each switch, in lower case, to its value.
type commandLine map[string]string

var (
	// plainSwitches take no value. Those that the base has no use for are listed
	// so that /NoProxy is not read as /N with its value attached.
	plainSwitches = []string{"/testclient", "/testmanager", "/noproxy", "/clearcache", "/slev0", "/slev1", "/slev2"}
	// valueSwitches are in the order of matching: the longer before its prefix.
	valueSwitches = []string{"-tport", "/out", "/url", "/s", "/f", "/n", "/p", "/c"}
)

// parseArgs reads 1C's command line. A value is attached or is the next argument,
// and unknown switches are ignored, as they are by 1C.
func parseArgs(args []string) (commandLine, error) {
	if len(args) == 0 || !strings.EqualFold(args[0], "ENTERPRISE") {
		return nil, errors.New("the first argument must be ENTERPRISE")
	}
	line := commandLine{}
	for i := 1; i < len(args); i++ {
		arg := args[i]
		if lower := strings.ToLower(arg); slices.Contains(plainSwitches, lower) {
			line[lower] = "on"
			continue
		}
		known := slices.IndexFunc(valueSwitches, func(name string) bool {
			return len(arg) >= len(name) && strings.EqualFold(arg[:len(name)], name)
		})
		if known < 0 {
			continue
		}
		name := valueSwitches[known]
		value := arg[len(name):]
		if value == "" && i+1 < len(args) {
			i++
			value = args[i]
		}
		if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
			value = strings.ReplaceAll(value[1:len(value)-1], `""`, `"`)
		}
		line[name] = value
	}
	return line, nil
}

// setting reads a key of the /C value, wherever it stands, and reports whether it is there.
func (l commandLine) setting(key string) (string, bool) {
	for part := range strings.SplitSeq(l["/c"], ";") {
		if name, value, _ := strings.Cut(part, "="); strings.EqualFold(name, key) {
			return value, true
		}
	}
	return "", false
}

// parameter reads a key of the /C value, if that starts with prefix.
func (l commandLine) parameter(prefix, key string) string {
	parts := strings.Split(l["/c"], ";")
	for _, part := range parts[1:] {
		if name, value, _ := strings.Cut(part, "="); strings.EqualFold(parts[0], prefix) && strings.EqualFold(name, key) {
			return value
		}
	}
	return ""
}
