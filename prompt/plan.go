package prompt

import "strings"

// Plan is a request to turn a requirement into test cases.
type Plan struct {
	Requirement string
	// Given are the names of the cases that the requirement lists itself.
	Given    []string
	MaxCases int
	// Bridge says that TestClient and server commands are at hand, and Writes that the latter may write.
	OneC, Bridge, Writes bool
	// Sections, Objects and Described are what the bridge tells of the application, an entry a line.
	Sections, Objects, Described []string
	// Reply is the last reply, and Complaints say why it could not be used.
	Reply      string
	Complaints []string
	// Frame is the first screen, as PNG.
	Frame []byte
}

// BuildPlan returns the messages of the request.
func BuildPlan(p Plan) ([]Message, error) {
	var b builder
	b.text("system", b.execute("plan-system.txt", p))
	b.text("user", b.execute("plan-task.txt", p))
	b.image(p.Frame)
	if len(p.Complaints) > 0 {
		b.text("assistant", p.Reply)
		b.text("user", b.execute("plan-again.txt", p))
	}
	return b.messages, b.err
}

// Case is a planned case, as the model that acts may know it: without its checks, at which it could aim.
type Case struct {
	Name     string
	Steps    []string
	Negative bool
}

// Acting returns the task of carrying out a case.
func Acting(c Case) (string, error) {
	var b builder
	text := b.execute("plan-case.txt", c)
	return text, b.err
}

func (b *builder) execute(name string, data any) string {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, data); err != nil {
		b.err = err
	}
	return strings.TrimSpace(out.String())
}
