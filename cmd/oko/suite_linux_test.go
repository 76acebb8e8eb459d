package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"oko/internal/report"
)

// health is a server scenario, which needs no desktop. It passes if the service is the expected one.
func health(tags, expected string) string {
	return fmt.Sprintf("oko: 1\ntags: [%s]\nsteps: [{request: {command: Health}, assert: [{path: service, expected: %s}]}]\n", tags, expected)
}

const bridgeName = "CodexTestBridge"

// requireOutcomes takes each scenario as "file:outcome", and requires junit.xml to agree.
func (h *home) requireOutcomes(s report.Summary, want string) {
	h.Helper()
	var got []string
	for _, scenario := range s.Scenarios {
		got = append(got, strings.TrimSuffix(filepath.Base(scenario.File), ".yaml")+":"+scenario.Outcome()+map[bool]string{true: "+warm"}[scenario.Warm])
	}
	if strings.Join(got, " ") != want {
		h.Errorf("outcomes %q, want %q:\n%s", got, want, h.read("console.txt"))
	}
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	err := xml.Unmarshal([]byte(h.read("out/junit.xml")), &junit)
	if err != nil || junit.Tests != len(s.Scenarios)+len(s.Problems) || (junit.Failures+junit.Errors == 0) != (s.Error == nil) {
		h.Errorf("junit.xml counts %+v for a run that is %s: %v", junit, s.Status, err)
	}
}

// refuses requires exit code 2, with the results of the last run untouched.
func (h *home) refuses(words string, args ...string) {
	h.Helper()
	before := h.read("out/summary.json")
	p := h.start(args...)
	_ = p.Wait()
	if p.ProcessState.ExitCode() != 2 || h.read("out/summary.json") != before {
		h.Errorf("%q: exit code %d:\n%s", args, p.ProcessState.ExitCode(), &p.output)
	}
	h.contains(p.output.String(), words)
}

func TestChoosingScenarios(t *testing.T) {
	h := newHome(t)
	h.write("t/a.yaml", health("smoke", bridgeName))
	h.write("t/b.yaml", health("smoke, slow", "other"))
	h.write("t/deep/c.yaml", health("", bridgeName))
	run := func(args ...string) []string { return append([]string{"run", "t", "--practice"}, args...) }

	h.requireOutcomes(h.start(run("--tag", "smoke", "--skip-tag", "slow")...).ends(0, "only 1 of 3 scenarios, tagged smoke and not tagged slow"), "a:passed")
	h.contains(h.read("out/report.html"), "the others were not run")
	h.contains(h.read("out/001-a.yaml/report.html"), "expected: service eq")
	h.refuses("no scenario failed in that run", run("--rerun-failed")...)
	h.refuses(`no scenario has the tag "smok"`, run("--tag", "slow,smok")...)
	h.refuses("none of the 3 is tagged slow and not tagged smoke", run("--tag", "slow", "--skip-tag", "smoke")...)
	h.refuses("cannot be empty", run("--tag", "")...)
	h.refuses("would leave one empty", run("--shard", "1/4")...)
	for _, shard := range []string{"", "0/2", "3/2", "1", "a/b"} {
		h.refuses("write I/N", run("--shard", shard)...)
	}
	for flag, value := range map[string]string{"--workers": "0", "--retries": "99", "--max-failures": "-1"} {
		h.refuses(flag, run(flag, value)...)
	}

	h.requireOutcomes(h.start(run("--max-failures", "1")...).ends(1, "1 failed, 1 skipped, 1 passed"), "a:passed b:failed c:skipped")
	h.requireOutcomes(h.start(run("--rerun-failed", "--retries", "1")...).ends(1, "attempt 1 failed"), "b:failed c:passed")
	h.refuses("not at these paths: 1", "run", "t/deep", "--practice", "--rerun-failed")
	h.write("t/b.yaml", health("", bridgeName))
	h.requireOutcomes(h.start(run("--rerun-failed")...).ends(0, "only 1 of 3"), "b:passed")

	h.write("t/deep/z.yaml", "oko: 1\nsteps: [{action: clik}]\n")
	h.refuses("z.yaml:2", run("--tag", "smoke")...)
}

func TestShardsAndTheirMerge(t *testing.T) {
	h := newHome(t)
	for _, name := range []string{"a", "b", "c"} {
		h.write("t/"+name+".yaml", health("", bridgeName))
	}
	shard := func(part, want, keep string, paths ...string) {
		h.requireOutcomes(h.start(append([]string{"run", "--practice", "--shard", part, "--workers", "2"}, paths...)...).ends(0, "of 3 scenarios, shard"), want)
		if err := os.Rename(filepath.Join(h.dir, "out"), filepath.Join(h.dir, keep)); err != nil {
			t.Fatal(err)
		}
	}
	shard("1/2", "a:passed c:passed", "one", "t")
	shard("2/2", "b:passed", "two", "t/c.yaml", filepath.Join(h.dir, "t/b.yaml"), "./t/a.yaml")
	h.write("t/a.yaml", health("changed", bridgeName))
	shard("2/2", "b:passed", "later", "t")

	h.requireOutcomes(h.start("report", "two", "one").ends(0, "3 passed"), "a:passed c:passed b:passed")
	h.requireOutcomes(h.start("report", "one").ends(3, "no results of shard 2 of 2"), "a:passed c:passed")
	h.refuses("lack a shard", "run", "t", "--practice", "--rerun-failed=out")
	h.refuses("not shards of one run", "report", "one", "later")
}

const (
	// leavesClean opens a list and closes it.
	leavesClean = `oko: 1
steps:
  - {action: openNavigationLink, link: e1cib/list/Справочник.Склады}
  - {action: assertText, text: Розничный склад}
  - {action: closeForm}
`
	// leavesADialog ends on the question whether to save.
	leavesADialog = `oko: 1
steps:
  - {action: openNavigationLink, link: e1cib/list/Справочник.Склады}
  - {action: click, button: {title: Создать}}
  - {action: inputText, field: {title: Наименование}, value: Новый}
  - {action: pressKey, key: tab}
  - {action: pressKey, key: escape}
  - {action: assertText, text: Сохранить изменения}
`
)

func TestEachScenarioStartsClean(t *testing.T) {
	h := newHome(t)
	h.write("t/a.yaml", leavesClean)
	h.write("t/b.yaml", leavesADialog)
	h.write("t/c.yaml", leavesClean)
	h.requireOutcomes(h.start("run", "t", "--practice").ends(0), "a:passed b:passed+warm c:passed")
}

// window is a program whose n-th start shows "Start n".
const window = `sh -c 'echo >> starts; exec zenity --info --text "Start $(wc -l < starts)"'`

func shows(text, timeout string) string {
	return fmt.Sprintf("oko: 1\nsteps: [{action: assertText, text: %s, timeout: %s}]\n", text, timeout)
}

func TestAPassOnRetryIsFlaky(t *testing.T) {
	h := newHome(t)
	h.write("a.yaml", shows("Start 2", "1"))
	s := h.start("run", "a.yaml", "--app", window, "--retries", "2", "--fail-on-flaky").ends(1, "passed only at attempt 2", "--fail-on-flaky is set")
	h.requireOutcomes(s, "a:passed (flaky)")
	h.contains(h.read("out/001-a.yaml/summary.json"), `"status": "failed"`)
}

// descendant finds a process with that name among those that a process has started.
func descendant(pid int, name string) int {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(word)
			if command, _ := os.ReadFile("/proc/" + word + "/comm"); string(command) == name+"\n" {
				return child
			}
			if found := descendant(child, name); found > 0 {
				return found
			}
		}
	}
	return 0
}

func TestADeadWorkerThenCtrlC(t *testing.T) {
	h := newHome(t)
	for name, text := range map[string]string{"a": "Never", "b": "Start", "c": "Never", "d": "Start"} {
		h.write("t/"+name+".yaml", shows(text, "600"))
	}
	p := h.start("run", "t", "--app", window)
	waiting := func(folder string) {
		h.eventually(folder+" waits", func() bool { return strings.Contains(h.read("out/"+folder+"/progress.json"), "step 1") })
	}
	waiting("001-a.yaml")
	if display := descendant(p.Process.Pid, "Xvfb"); display == 0 || syscall.Kill(display, syscall.SIGKILL) != nil {
		t.Fatal("the run's display was not found")
	}
	waiting("003-c.yaml")
	_ = p.Process.Signal(os.Interrupt)
	h.requireOutcomes(p.ends(130, "1 of 4 scenarios passed"), "a:broken b:passed c:interrupted d:skipped")
}

func TestFilesThatDoNotFit(t *testing.T) {
	h := newHome(t)
	h.write("t/a.yaml", health("", bridgeName))
	h.write("t/b.yaml", "oko: 1\nsteps:\n"+strings.Repeat("  - request: {command: Health}\n", 400))
	h.write("t/c.yaml", health("", bridgeName))
	// A limit on a file's size stands in for a full disk: 128 KiB, in blocks of 512 bytes.
	p := &process{Cmd: exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 256; exec "$0" run t --practice --out out`, binary), h: h}
	p.Dir, p.Env, p.Stdout, p.Stderr = h.dir, h.env, &p.output, &p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	h.requireOutcomes(p.ends(3, "could not be stored", "file too large"), "a:passed b:broken c:passed")
}

// measured runs scenarios on the practice base, and returns their summary, its folder, the time, and the peak
// memory of Oko's own process in kilobytes.
func measured(b testing.TB, count int, scenario string, args ...string) (s report.Summary, out string, seconds, peak float64) {
	b.Helper()
	dir := b.TempDir()
	for i := range count {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.yaml", i)), []byte(scenario), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	var stdout, stderr bytes.Buffer
	out = b.TempDir()
	run := exec.CommandContext(b.Context(), binary, append([]string{"run", dir, "--practice", "--json", "--out", out}, args...)...)
	run.Stdout, run.Stderr = &stdout, &stderr
	began := time.Now()
	if err := run.Start(); err != nil {
		b.Fatal(err)
	}
	// The usage that Wait reports would be that of the largest child. A process that has ended shows no peak.
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", run.Process.Pid))
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		if _, err := fmt.Sscan(rest, &peak); err != nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	if err := run.Wait(); err != nil || json.Unmarshal(stdout.Bytes(), &s) != nil {
		b.Fatalf("%v\n%s", err, &stderr)
	}
	return s, out, time.Since(began).Seconds(), peak
}

func BenchmarkTwoWorkers(b *testing.B) {
	for b.Loop() {
		_, _, one, _ := measured(b, 12, leavesADialog)
		_, _, two, _ := measured(b, 12, leavesADialog, "--workers", "2")
		b.ReportMetric(one, "s/one")
		b.ReportMetric(one/two, "times-faster")
	}
}

func BenchmarkWarmClient(b *testing.B) {
	for b.Loop() {
		_, _, fresh, _ := measured(b, 10, leavesClean, "--fresh")
		_, _, warm, _ := measured(b, 10, leavesClean)
		b.ReportMetric(fresh/warm, "times-faster")
	}
}

// Server scenarios take so little time that they show the runner's own growth.
func BenchmarkTenTimesTheScenarios(b *testing.B) {
	for name, scenario := range map[string]string{"ui": leavesClean, "server": health("", bridgeName)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _, fewSeconds, fewPeak := measured(b, 20, scenario)
				_, _, seconds, peak := measured(b, 200, scenario)
				b.ReportMetric(seconds, "s/200")
				b.ReportMetric(peak/1024, "MiB/200")
				b.ReportMetric(seconds/fewSeconds, "times-the-time")
				b.ReportMetric(peak/fewPeak, "times-the-memory")
			}
		})
	}
}

func TestAReportOf200StepsIsUnder20MB(t *testing.T) {
	long(t)
	// Each step but the checks changes the screen to one not seen before.
	scenario := "oko: 1\nsteps:\n  - {action: openNavigationLink, link: e1cib/list/Документ.ПоступлениеТоваровУслуг}\n  - {action: click, button: {title: Создать}}\n"
	for i := range 198 {
		if i%6 == 5 {
			scenario += fmt.Sprintf("  - {action: assertField, field: {title: Накладная №}, expected: '%d'}\n", 1000+i-1)
		} else {
			scenario += fmt.Sprintf("  - {action: inputText, field: {title: Накладная №}, value: '%d'}\n", 1000+i)
		}
	}
	s, out, _, _ := measured(t, 1, scenario)
	var size int64
	_ = filepath.Walk(out, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return err
	})
	frames, _ := filepath.Glob(filepath.Join(out, "frames", "*"))
	t.Logf("%d steps, %d frames, %.1f MB", s.Steps, len(frames), float64(size)/1e6)
	if s.Steps != 200 || len(frames) < 160 || size > 20e6 {
		t.Fail()
	}
}
