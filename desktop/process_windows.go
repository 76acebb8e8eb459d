package desktop

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/windows"

	"oko/internal/lang"
	"oko/internal/supervise"
	"oko/internal/win32"
)

// stopGrace is the time that a program gets to close its windows before it is killed.
const stopGrace = 2 * time.Second

// inherited names the caller's variables that programs see: those that Windows gives every process.
// The rest may hold secrets.
var inherited = strings.Fields(`ALLUSERSPROFILE APPDATA CLIENTNAME COMMONPROGRAMFILES COMMONPROGRAMFILES(X86) COMMONPROGRAMW6432
	COMPUTERNAME COMSPEC HOMEDRIVE HOMEPATH HOMESHARE LOCALAPPDATA LOGONSERVER NUMBER_OF_PROCESSORS OS PATH PATHEXT
	PROCESSOR_ARCHITECTURE PROCESSOR_IDENTIFIER PROCESSOR_LEVEL PROCESSOR_REVISION PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)
	PROGRAMW6432 PUBLIC SESSIONNAME SYSTEMDRIVE SYSTEMROOT TEMP TMP USERDNSDOMAIN USERDOMAIN USERNAME USERPROFILE WINDIR`)

func environment(overrides []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	})
	return (&exec.Cmd{Env: append(env, overrides...)}).Environ() // keeps the last value of each name, whatever its case
}

type winProgram struct {
	job *supervise.Job
	on  *winDesktop
}

func (p winProgram) pid() int              { return p.job.PID() }
func (p winProgram) done() <-chan struct{} { return p.job.Done() }
func (p winProgram) exit() Exit            { return Exit{Code: int(p.job.Code())} }
func (p winProgram) output() string        { return p.job.Output() }

// stop has no signal to send, so only a program with a window gets the grace.
func (p winProgram) stop() error {
	asked, _ := win32.On(context.Background(), p.on.desk, func() (bool, error) { return p.on.askToClose(p.job.Has) })
	if asked {
		select {
		case <-p.job.Empty():
		case <-time.After(stopGrace):
		}
	}
	return p.job.Kill()
}

func (w *winDesktop) launch(ctx context.Context, c Command) (program, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(cmp.Or(c.Dir, ".")); err != nil || !info.IsDir() {
		return nil, lang.Errorf("its working folder: %w", cmp.Or(err, error(windows.ERROR_DIRECTORY)))
	}
	if strings.ContainsRune(strings.Join(slices.Concat(c.Args, c.Env), "")+c.Line, 0) {
		return nil, lang.Errorf("its command or environment holds a NUL character")
	}
	path, err := findProgram(c.Args[0], c.Dir)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.life.Err() != nil {
		return nil, ErrGone
	}
	job, err := supervise.StartJob(supervise.Command{
		Path: path, Line: cmp.Or(c.Line, windows.ComposeCommandLine(c.Args)), Dir: c.Dir, Env: environment(c.Env), Desktop: w.desk.Path,
	})
	if err != nil {
		return nil, err
	}
	w.jobs[job] = struct{}{}
	go func() {
		<-job.Empty()
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.jobs, job)
	}()
	return winProgram{job, w}, nil
}

// findProgram takes a relative path from the working folder, as Linux does.
func findProgram(name, dir string) (string, error) {
	if filepath.Base(name) != name && filepath.VolumeName(name) == "" && !os.IsPathSeparator(name[0]) && dir != "" {
		name = filepath.Join(dir, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".bat" || extension == ".cmd" {
		return "", lang.Errorf("a batch file would hand its arguments to a shell; name a program, which may be cmd /c")
	}
	return filepath.Abs(path)
}

func (w *winDesktop) running() []*supervise.Job {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.jobs))
}

func (w *winDesktop) owns(process uint32) bool {
	return slices.ContainsFunc(w.running(), func(job *supervise.Job) bool { return job.Has(process) })
}

// stopPrograms stops them all at once, so that their grace periods do not add up.
func (w *winDesktop) stopPrograms() (err error) {
	jobs, results := w.running(), make(chan error)
	for _, job := range jobs {
		go func() { results <- winProgram{job, w}.stop() }()
	}
	for range jobs {
		err = errors.Join(err, <-results)
	}
	return err
}
