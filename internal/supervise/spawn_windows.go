package supervise

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"oko/internal/lang"
)

// Command is a program to start. os/exec will not do, as it cannot name a desktop. No field may hold a NUL.
type Command struct {
	Path, Line string
	// Dir is the working folder, or empty for the caller's.
	Dir string
	// Env is all of the environment, with each name once.
	Env     []string
	Desktop string
}

// spawn starts a process that is in the job from its first instruction, with no console and with only its
// standard handles inherited.
func spawn(c Command, job, out windows.Handle) (process windows.ProcessInformation, err error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return process, err
	}
	defer func() { _ = nothing.Close() }()
	inherited := []windows.Handle{windows.Handle(nothing.Fd()), out}
	for _, handle := range inherited {
		if err := windows.SetHandleInformation(handle, windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
			return process, os.NewSyscallError("SetHandleInformation", err)
		}
	}

	attributes, err := windows.NewProcThreadAttributeList(2)
	if err != nil {
		return process, os.NewSyscallError("InitializeProcThreadAttributeList", err)
	}
	defer attributes.Delete()
	const jobList = 0x0002000d // PROC_THREAD_ATTRIBUTE_JOB_LIST
	if err := errors.Join(
		attributes.Update(windows.PROC_THREAD_ATTRIBUTE_HANDLE_LIST, unsafe.Pointer(&inherited[0]), uintptr(len(inherited))*unsafe.Sizeof(out)),
		attributes.Update(jobList, unsafe.Pointer(&job), unsafe.Sizeof(job)),
	); err != nil {
		return process, os.NewSyscallError("UpdateProcThreadAttribute", err)
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List(), StartupInfo: windows.StartupInfo{
		Cb: uint32(unsafe.Sizeof(windows.StartupInfoEx{})), Desktop: windows.StringToUTF16Ptr(c.Desktop),
		Flags: windows.STARTF_USESTDHANDLES, StdInput: inherited[0], StdOutput: out, StdErr: out,
	}}
	var dir *uint16
	if c.Dir != "" {
		dir = windows.StringToUTF16Ptr(c.Dir)
	}
	const flags = windows.EXTENDED_STARTUPINFO_PRESENT | windows.CREATE_UNICODE_ENVIRONMENT | windows.DETACHED_PROCESS
	err = windows.CreateProcess(windows.StringToUTF16Ptr(c.Path), windows.StringToUTF16Ptr(c.Line), nil, nil, true, flags,
		&environmentBlock(c.Env)[0], dir, &startup.StartupInfo, &process)
	if errors.Is(err, windows.ERROR_ELEVATION_REQUIRED) {
		return process, lang.Errorf("it asks for administrator's rights, which Oko does not have: %w", err)
	}
	return process, os.NewSyscallError("CreateProcess", err)
}

// environmentBlock is sorted by name, as Windows expects.
func environmentBlock(env []string) []uint16 {
	name := func(entry string) string { return strings.ToUpper(strings.SplitN(entry, "=", 2)[0]) }
	env = slices.SortedFunc(slices.Values(env), func(a, b string) int { return cmp.Compare(name(a), name(b)) })
	return utf16.Encode([]rune(strings.Join(env, "\x00") + "\x00\x00"))
}
