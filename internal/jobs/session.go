package jobs

// Session is an application that its caller drives step by step.
type Session struct{}
