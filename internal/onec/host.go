// Package onec works out how to start 1C:Enterprise: which base, which platform and which command lines.
// It also reads what a failed start leaves behind, and keeps temporary users. It starts no process.
package onec

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"oko/internal/lang"
	"oko/internal/textfile"
)

// maxFileSize bounds every file of settings that this package reads.
const maxFileSize = 8 << 20

// LookupEnv reads an environment variable, as os.LookupEnv does.
type LookupEnv = func(name string) (value string, set bool)

// Host is the machine on which bases and platforms are looked for.
type Host struct {
	// LookupEnv may be nil, for an empty environment.
	LookupEnv     LookupEnv
	Home, WorkDir string
	GOOS          string
	// InstallRoots hold a folder for each version, or the programs themselves. The earlier root wins a tie.
	InstallRoots []string
}

// ThisHost describes the machine that Oko runs on.
func ThisHost(lookup LookupEnv) Host {
	h := Host{LookupEnv: lookup, GOOS: runtime.GOOS}
	h.WorkDir, _ = os.Getwd() // Without it, relative paths stay relative.
	h.Home = h.getenv("HOME")
	if h.windows() {
		h.Home = h.getenv("USERPROFILE")
	}
	h.InstallRoots = h.usualInstallRoots()
	return h
}

func (h Host) usualInstallRoots() []string {
	if !h.windows() {
		return []string{
			"/opt/1cv8/x86_64", "/opt/1cv8/arm64", "/opt/1cv8/i386", "/opt/1cv8", "/opt/1cv8/current",
			"/opt/1C/v8.3/x86_64", "/opt/1C/v8.3/i386",
		}
	}
	roots := within([]string{h.getenv("ProgramFiles"), h.getenv("ProgramFiles(x86)")}, "1cv8")
	for _, name := range []string{"1cv8_x64", "1cv8", "1cv8_x86"} {
		roots = append(roots, within([]string{h.getenv("LOCALAPPDATA")}, "Programs", name)...)
	}
	return roots
}

func (h Host) windows() bool { return h.GOOS == "windows" }

func (h Host) getenv(name string) string {
	if h.LookupEnv == nil {
		return ""
	}
	value, _ := h.LookupEnv(name)
	return value
}

// within joins a path to each of the folders that is known.
func within(folders []string, path ...string) []string {
	var joined []string
	for _, folder := range folders {
		if folder != "" {
			joined = append(joined, filepath.Join(folder, filepath.Join(path...)))
		}
	}
	return joined
}

var rooted = regexp.MustCompile(`^([A-Za-z]:)?[/\\]`)

// resolve makes a path absolute, starting from the folder dir or, after "~/", from the home folder.
func (h Host) resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && h.Home != "" {
		return filepath.Join(h.Home, rest)
	}
	if rooted.MatchString(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// starterFiles lists the places of one of the 1C launcher's files, the user's own first.
func (h Host) starterFiles(name string) []string {
	if h.windows() {
		return within([]string{h.getenv("APPDATA"), h.getenv("ALLUSERSPROFILE")}, "1C", "1CEStart", name)
	}
	return within([]string{h.Home}, ".1C", "1cestart", name)
}

// starterPaths returns the paths that the 1cestart.cfg files give for a key, which may be repeated.
func (h Host) starterPaths(key string) ([]string, error) {
	var paths []string
	for _, file := range h.starterFiles("1cestart.cfg") {
		text, err := textfile.Read(file, maxFileSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, lang.Errorf("read the 1C launcher's settings: %w", err)
		}
		for line := range strings.Lines(string(text)) {
			name, value, _ := strings.Cut(line, "=")
			if value = unquote(strings.TrimSpace(value)); value != "" && strings.EqualFold(strings.TrimSpace(name), key) {
				paths = append(paths, h.resolve(filepath.Dir(file), value))
			}
		}
	}
	return paths, nil
}
