package supervise

import (
	"syscall"
	"time"
)

// supervisorName is the argv[0] that makes a binary act as a supervisor.
const supervisorName = "oko-supervisor"

// The supervisor reads requests from its standard input and writes reports to reportsFD.
// It has extraFD only if extraVariable is set.
const (
	reportsFD     = 3
	extraFD       = 4
	extraVariable = "OKO_SUPERVISOR_EXTRA"
)

// grace is how long processes get between SIGTERM and SIGKILL.
const grace = 2 * time.Second

// Command is a program to start. It travels by pipe, so the supervisor's command line shows none of it.
type Command struct {
	Path string
	Args []string
	Dir  string
	Env  []string
}

// request has exactly one field set.
type request struct {
	Start  *Command
	Own    string
	Disown bool
}

type reportKind int

const (
	started reportKind = iota // PID or Errno answers a Start request
	ended                     // Status says how
	emptied                   // no process is left
)

type report struct {
	Kind   reportKind
	PID    int
	Errno  syscall.Errno
	Status syscall.WaitStatus
}
