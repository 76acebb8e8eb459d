package onec

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"oko/internal/lang"
)

// Platform is an installed client of 1C:Enterprise.
type Platform struct {
	Executable string
	// Version is empty when the executable's folder does not tell it.
	Version string
}

var (
	versionPrefix = regexp.MustCompile(`^\d{1,9}(\.\d{1,9}){0,3}$`)
	fullVersion   = regexp.MustCompile(`^\d{1,9}(\.\d{1,9}){3}$`)
)

// FindPlatform picks the newest installed platform that fits wanted: nothing, a version or its first
// numbers, a folder, or an executable. The client is Thin, Thick, or empty to prefer the thin one.
func FindPlatform(wanted, client string, h Host) (Platform, error) {
	programs, known := map[string][]string{"": {"1cv8c", "1cv8"}, Thin: {"1cv8c"}, Thick: {"1cv8"}}[client]
	if !known {
		return Platform{}, lang.Errorf("the client must be thin or thick, not %q", client)
	}
	if wanted != "" && !versionPrefix.MatchString(wanted) {
		return h.platformAt(h.resolve(h.WorkDir, wanted), programs)
	}
	further, err := h.starterPaths("InstalledLocation")
	if err != nil {
		return Platform{}, err
	}
	return h.newest(wanted, slices.Concat(h.InstallRoots, further), programs)
}

func (h Host) platformAt(path string, programs []string) (Platform, error) {
	if name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe"); name == "1cestart" || name == "1cv8s" {
		return Platform{}, lang.Errorf("%s is a launcher, and Oko would lose the client that it starts; name 1cv8c or 1cv8, or a version", path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Platform{}, lang.Errorf("the platform %s does not exist; give a version such as 8.3.27, a folder or an executable", path)
	case err != nil:
		return Platform{}, lang.Errorf("find the platform: %w", err)
	case info.IsDir():
		return h.newest("", []string{path}, programs)
	case !h.canRun(path):
		return Platform{}, lang.Errorf("the platform %s is not an executable file", path)
	}
	return Platform{path, versionOf(path)}, nil
}

func (h Host) newest(wanted string, roots, programs []string) (Platform, error) {
	installed := h.installed(roots, programs)
	prefix := versionNumbers(wanted)
	var versions []string
	for _, platform := range installed {
		if numbers := versionNumbers(platform.Version); len(numbers) >= len(prefix) && slices.Equal(numbers[:len(prefix)], prefix) {
			return platform, nil
		}
		if platform.Version == "" {
			versions = append(versions, lang.Sprintf("%s (version unknown)", platform.Executable))
		} else {
			versions = append(versions, platform.Version)
		}
	}
	program := strings.Join(programs, " or ")
	if len(installed) == 0 {
		return Platform{}, lang.Errorf(`1C:Enterprise was not found: no %s under %s; install it, or set "platform" to its folder`,
			program, strings.Join(roots, ", "))
	}
	return Platform{}, lang.Errorf("no %s of version %s is installed; found %s", program, wanted, strings.Join(slices.Compact(versions), ", "))
}

// installed lists the programs under the roots, the newest first.
func (h Host) installed(roots, programs []string) []Platform {
	var found []Platform
	for _, root := range roots {
		for _, folder := range programFolders(root) {
			for _, program := range programs {
				if h.windows() {
					program += ".exe"
				}
				if path := filepath.Join(folder, program); h.canRun(path) {
					found = append(found, Platform{path, versionOf(path)})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Platform) int {
		return slices.Compare(versionNumbers(b.Version), versionNumbers(a.Version))
	})
	return found
}

// programFolders lists where a root may keep programs: in itself or in a version's folder, which on Linux
// may lie in an architecture's and on Windows has a bin.
func programFolders(root string) []string {
	folders := []string{root}
	for _, parent := range []string{root, filepath.Join(root, "x86_64")} {
		entries, _ := os.ReadDir(parent) // Most of the usual roots are absent.
		for _, entry := range entries {
			if fullVersion.MatchString(entry.Name()) {
				folders = append(folders, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return append(folders, within(folders, "bin")...)
}

func (h Host) canRun(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (h.windows() || info.Mode()&0o111 != 0)
}

// versionOf reads the version from the name of an executable's folder, behind any links.
func versionOf(executable string) string {
	target, _ := filepath.EvalSymlinks(executable) // On failure the path as given still counts.
	for _, path := range []string{target, executable} {
		folder := filepath.Dir(path)
		if strings.EqualFold(filepath.Base(folder), "bin") {
			folder = filepath.Dir(folder)
		}
		if name := filepath.Base(folder); fullVersion.MatchString(name) {
			return name
		}
	}
	return ""
}

func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		if number, err := strconv.Atoi(part); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
