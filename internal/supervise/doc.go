// Package supervise runs programs so that none of their descendants outlives the calling process.
//
// On Linux each Tree has a supervisor: the calling binary started again, which this package's init function takes over.
// The supervisor has a session of its own, adopts every orphan below it, and holds one end of a pipe. When the pipe
// closes, on purpose or because the caller died, it ends all processes below it.
//
// On Windows each Job is a job object, whose processes the system ends when the caller's handle to it closes.
package supervise
