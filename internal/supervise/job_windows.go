package supervise

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"oko/internal/lang"
	"oko/internal/win32"
)

const (
	lookInterval = 20 * time.Millisecond
	killPatience = 10 * time.Second
	killedCode   = 1
)

// Job is a program with all its descendants.
type Job struct {
	first       uint32
	output      output
	done, empty chan struct{}
	code        uint32 // set before done is closed

	mu     sync.Mutex
	handle windows.Handle // zero once the job is empty
}

// StartJob starts a program in a job of its own.
func StartJob(c Command) (_ *Job, err error) {
	j := &Job{done: make(chan struct{}), empty: make(chan struct{})}
	if j.handle, err = windows.CreateJobObject(nil, nil); err != nil {
		return nil, os.NewSyscallError("CreateJobObject", err)
	}
	defer func() {
		if err != nil {
			j.release()
		}
	}()
	// The second limit ends a crashed program at once, which would otherwise wait behind an error report.
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	var pinned runtime.Pinner // x/sys takes the address as a number
	pinned.Pin(&limits)
	defer pinned.Unpin()
	if _, err := windows.SetInformationJobObject(j.handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return nil, os.NewSyscallError("SetInformationJobObject", err)
	}
	var out windows.Handle
	if err := windows.CreatePipe(&j.output.pipe, &out, nil, pipeCapacity); err != nil {
		return nil, os.NewSyscallError("CreatePipe", err)
	}
	defer func() { _ = windows.CloseHandle(out) }()
	process, err := spawn(c, j.handle, out)
	if err != nil {
		return nil, err
	}
	_ = windows.CloseHandle(process.Thread)
	j.first = process.ProcessId
	go j.watch(process.Process)
	return j, nil
}

// member is a process of the job. Only an open handle keeps its exit code, and the job's own notices may be lost.
type member struct {
	id     uint32
	handle windows.Handle // zero if it could not be opened, or once it has ended
	name   string
}

func (j *Job) watch(first windows.Handle) {
	known := []*member{{id: j.first, handle: first}} // in the order of start: of two that end together, the later counts
	finish := sync.OnceFunc(func() { close(j.done) })
	// A console's host and the shell are the system's helpers: their life says nothing of the program's.
	counts := func(m *member) bool { return m.id == j.first || m.name != "conhost.exe" && m.name != "explorer.exe" }
	for over := false; ; time.Sleep(lookInterval) {
		ids := j.members()
		for _, id := range ids {
			if !slices.ContainsFunc(known, func(m *member) bool { return m.id == id }) {
				handle, _ := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
				known = append(known, &member{id: id, handle: handle})
			}
		}
		for _, m := range known {
			if code, ended := m.reap(); ended && !over && counts(m) {
				j.code, over = code, m.id == j.first && code != 0
			}
		}
		known = slices.DeleteFunc(known, func(m *member) bool { return m.handle == 0 && !slices.Contains(ids, m.id) })
		j.output.drain()
		if len(known) == 0 && len(j.members()) == 0 {
			break
		}
		if over || !slices.ContainsFunc(known, counts) && slices.Equal(ids, j.members()) {
			over = true
			finish()
		}
	}
	j.release()
	finish()
	close(j.empty)
}

// reap reports the end of the process once.
func (m *member) reap() (code uint32, ended bool) {
	if m.handle == 0 {
		return 0, false
	}
	if m.name == "" { // a process that is still starting may not tell
		m.name = strings.ToLower(win32.ProgramName(m.id))
	}
	if event, _ := windows.WaitForSingleObject(m.handle, 0); event == uint32(windows.WAIT_TIMEOUT) {
		return 0, false
	}
	if windows.GetExitCodeProcess(m.handle, &code) != nil {
		code = killedCode
	}
	_ = windows.CloseHandle(m.handle)
	m.handle = 0
	return code, true
}

func (j *Job) release() {
	if j.output.pipe != 0 {
		j.output.close()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = windows.CloseHandle(j.handle)
	j.handle = 0
}

// members lists the ids of the job's processes, or of the first thousand.
func (j *Job) members() []uint32 {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.handle == 0 {
		return nil // a zero handle would mean the job that Oko itself is in
	}
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		ids              [1000]uintptr
	}
	var pinned runtime.Pinner
	pinned.Pin(&list)
	defer pinned.Unpin()
	// With more processes it fails, and fills the list all the same.
	_ = windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	ids := make([]uint32, list.listed)
	for i := range ids {
		ids[i] = uint32(list.ids[i])
	}
	return ids
}

// Has reports whether a process is in the job.
func (j *Job) Has(process uint32) bool { return slices.Contains(j.members(), process) }

// PID returns the id of the first process.
func (j *Job) PID() int { return int(j.first) }

// Done is closed when the first process fails, or else when the last one has ended.
func (j *Job) Done() <-chan struct{} { return j.done }

// Empty is closed when no process is left, and the job holds no handle.
func (j *Job) Empty() <-chan struct{} { return j.empty }

// Code returns the exit code of the process whose end closed Done.
func (j *Job) Code() uint32 { return j.code }

// Output returns the end of what the processes have printed.
func (j *Job) Output() string { return j.output.String() }

// Kill ends every process, and returns when they are gone.
func (j *Job) Kill() (err error) {
	j.mu.Lock()
	if j.handle != 0 {
		err = os.NewSyscallError("TerminateJobObject", windows.TerminateJobObject(j.handle, killedCode))
	}
	j.mu.Unlock()
	select {
	case <-j.empty:
		return nil
	case <-time.After(killPatience):
		return errors.Join(lang.Errorf("a process is still there after being killed"), err)
	}
}
