package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"oko/internal/report"
	"oko/internal/verdict"
	"oko/scenarios"
)

const killed = "killed"

// ending is the run's status and the type of its error, such as "broken ModelFailure".
func (tr *trial) ending(summary report.Summary) string {
	code := tr.oko.ProcessState.ExitCode()
	switch {
	case code == -1:
		return killed
	case summary.Status.ExitCode() != code:
		return fmt.Sprintf("exit code %d with the status %s", code, summary.Status)
	case summary.Error == nil:
		return string(summary.Status)
	}
	return string(summary.Status) + " " + summary.Error.Type
}

// allowed lists the right endings.
func (tr *trial) allowed(landed, late, inReplay bool) []string {
	unharmed := []string{"passed"}
	if tr.buggy {
		unharmed = []string{"failed ScenarioFailure", "failed ReferenceNotChosen"}
	}
	if !landed || tr.heals {
		return unharmed
	}
	harmed := slices.Clone(tr.endings)
	if tr.fillsOut && tr.buggy {
		// A failure that was seen stands, stored or not.
		harmed = append(harmed, unharmed...)
	}
	if tr.work.name == "do --save" && (late || inReplay || tr.fillsOut) && !tr.endsOko {
		harmed = append(harmed, "broken NotSaved")
	}
	if late && !tr.needsModel || tr.mayMiss {
		return append(harmed, unharmed...)
	}
	return harmed
}

// requireNoFalsePass looks at every place where a program or a person would read a pass.
func (tr *trial) requireNoFalsePass(summary report.Summary) {
	passed := summary.Status == verdict.Passed
	if tr.buggy && (passed || tr.read(savedScenario) != "") {
		tr.Error("a false pass: the base has a bug")
	}
	if passed {
		var worker struct {
			ManagerResult struct {
				Steps []struct{ Action, Status string }
			}
		}
		tr.readJSON(faultsOut+"/worker.json", &worker)
		if steps := worker.ManagerResult.Steps; !slices.Contains(steps, struct{ Action, Status string }{"assertField", "passed"}) {
			tr.Errorf("a false pass: the check is not among %v", steps)
		}
		if (tr.read(savedScenario) != "") != (tr.work.name == "do --save") {
			tr.Error("it passed, and its scenario is not saved")
		}
	}
	if tr.oko.ProcessState.ExitCode() == -1 {
		// A run that is killed among its last files has had its verdict.
		return
	}
	for name, pass := range map[string]string{
		"worker.json": `\n  "ok": true`, "progress.json": `\n  "status": "passed"`, "junit.xml": `failures="0" errors="0"`,
		"allure-results/*-result.json": `^[^[]*"status":"passed"`, "report.html": `class="verdict passed"`,
	} {
		paths, _ := fs.Glob(os.DirFS(tr.dir), faultsOut+"/"+name)
		// A real pass must show in each, or the pattern has gone stale.
		if shown := slices.ContainsFunc(paths, func(path string) bool { return regexp.MustCompile(pass).MatchString(tr.read(path)) }); shown != passed {
			tr.Errorf("the run is %s, and whether %s has %s is %t", summary.Status, name, pass, shown)
		}
	}
}

func (tr *trial) requireNothingLeft() {
	if tr.oko.ProcessState.ExitCode() == -1 {
		// The supervisors clean up after Oko's death.
		tr.eventually("no process is left", func() bool { return len(tr.processes()) == 0 })
	}
	if left := tr.processes(); len(left) > 0 {
		tr.Errorf("still running: %q", left)
	}
	for pid, args := range tr.seen {
		if args[0] == "Xvfb" {
			number := strings.TrimPrefix(args[1], ":")
			for _, path := range []string{"/tmp/.X11-unix/X" + number, "/tmp/.X" + number + "-lock"} {
				if _, err := os.Lstat(path); err == nil {
					tr.Errorf("Xvfb %d left %s", pid, path)
				}
			}
		}
	}
	segments, _ := os.ReadFile("/proc/sysvipc/shm")
	for segment := range strings.Lines(string(segments)) {
		if creator, _ := strconv.Atoi(strings.Fields(segment)[4]); tr.seen[creator] != nil {
			tr.Errorf("%s left shared memory: %s", tr.seen[creator][0], segment)
		}
	}
	if left, _ := filepath.Glob(tr.path("tmp/*")); len(left) > 0 {
		tr.Errorf("left in the temporary folder: %q", left)
	}
	tr.requireWholeFiles()
	tr.requireNoSecrets()
}

func (tr *trial) requireWholeFiles() {
	tr.must(filepath.WalkDir(tr.path("disk"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if problem := checkWhole(path, content); problem != nil {
			tr.Errorf("%s, of %d bytes, is not whole: %v", path, len(content), problem)
		}
		return err
	}))
}

func checkWhole(path string, content []byte) (err error) {
	switch filepath.Ext(path) {
	case ".json":
		err = json.Unmarshal(content, new(any))
	case ".xml":
		err = xml.Unmarshal(content, new(struct{}))
	case ".png", ".bmp":
		_, _, err = image.Decode(bytes.NewReader(content))
	case ".yaml":
		_, err = scenarios.Parse(path, content)
	case ".html":
		if !bytes.HasSuffix(bytes.TrimSpace(content), []byte("</html>")) {
			err = errors.New("it has no end")
		}
	case ".properties", report.ManifestFile:
		if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
			err = errors.New("its last line is cut")
		}
	case ".log", ".oko-reserve":
	default:
		err = errors.New("no result has such a name")
	}
	return err
}

// requireNoSecrets searches all that is in the home, but for the settings, and all that the model was sent.
func (tr *trial) requireNoSecrets() {
	user, password := tr.base.Credentials()
	texts := map[string]string{}
	tr.must(fs.WalkDir(os.DirFS(tr.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		texts[name] = tr.read(name)
		return err
	}))
	delete(texts, "oko.yaml")
	for _, r := range tr.model.Requests() {
		texts[fmt.Sprint("request ", r.Number)] = r.Text
	}
	for place, text := range texts {
		for _, secret := range []string{receiptNumber, apiKey, user, password} {
			if strings.Contains(text, secret) {
				tr.Errorf("%s holds %q", place, secret)
			}
		}
	}
}
