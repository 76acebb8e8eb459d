package supervise

import (
	"errors"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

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

// watch holds a handle to each process, since only that keeps its exit code. The job's own notices may be lost.
func (j *Job) watch(first windows.Handle) {
	running := map[uint32]windows.Handle{j.first: first}
	finish := sync.OnceFunc(func() { close(j.done) })
	for failed := false; ; time.Sleep(lookInterval) {
		members := j.members()
		for _, id := range members {
			if _, known := running[id]; !known {
				running[id] = follow(id)
			}
		}
		// The first process comes first: of two that end together, the descendant's code counts.
		for _, id := range slices.AppendSeq([]uint32{j.first}, maps.Keys(running)) {
			if code, ended := reap(running[id]); ended {
				running[id] = 0
				if !failed {
					j.code, failed = code, id == j.first && code != 0
				}
			}
			if running[id] == 0 && !slices.Contains(members, id) {
				delete(running, id)
			}
		}
		j.output.drain()
		if len(running) == 0 && len(j.members()) == 0 {
			break
		}
		if failed {
			finish()
		}
	}
	j.release()
	finish()
	close(j.empty)
}

// follow returns zero for a process that has gone, and for a console's host, whose exit code says nothing of the program.
func follow(id uint32) windows.Handle {
	if win32.ProgramName(id) == "conhost.exe" {
		return 0
	}
	handle, _ := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	return handle
}

// reap closes the handle if its process has ended.
func reap(process windows.Handle) (code uint32, ended bool) {
	if process == 0 {
		return 0, false
	}
	if event, _ := windows.WaitForSingleObject(process, 0); event == uint32(windows.WAIT_TIMEOUT) {
		return 0, false
	}
	if windows.GetExitCodeProcess(process, &code) != nil {
		code = killedCode
	}
	_ = windows.CloseHandle(process)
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
		return errors.Join(errors.New("a process is still there after being killed"), err)
	}
}
