package prompt

import (
	"fmt"
	"strings"

	"oko/internal/excerpt"
)

// The bounds that keep a request at step 100 as large as one at step 10.
const (
	recentTurns      = 2
	olderLines       = 10
	lineRunes        = 220
	replyRunes       = 1500
	observationRunes = 3000
	planRunes        = 900
)

// Turn is one finished step.
type Turn struct {
	// Family is the dialect of Reply.
	Family string
	// Frame is the PNG that the model saw.
	Frame []byte
	// Reply is the model's text. It is empty when the reply is not worth showing again.
	Reply string
	// StepBack is the model's review of its plan, if it wrote one.
	StepBack string
	// Did says in a few words, free of any dialect, what was done.
	Did string
	// Observation is what code saw come of it.
	Observation string
}

// History is the bounded memory of a task: the last turns whole, a line for each of some before them, and
// the latest plan. The zero value is empty.
type History struct {
	turns []Turn
	count int
	plan  string
}

// Add records a turn and forgets what no request will show again.
func (h *History) Add(t Turn) {
	if t.StepBack != "" {
		h.plan = fmt.Sprintf("(at step %d) %s", h.count+1, excerpt.Head(t.StepBack, planRunes))
	}
	t.Reply = excerpt.Tail(t.Reply, replyRunes)
	t.Observation = excerpt.Head(t.Observation, observationRunes)
	h.count++
	h.turns = append(h.turns, t)
	if len(h.turns) > recentTurns+olderLines {
		h.turns = h.turns[1:]
	}
	if old := len(h.turns) - recentTurns - 1; old >= 0 {
		h.turns[old].Frame = nil
	}
}

func (h *History) last() (Turn, bool) {
	if len(h.turns) == 0 {
		return Turn{}, false
	}
	return h.turns[len(h.turns)-1], true
}

// split divides the turns into lines and whole turns. A reply in another family's language is only ever a
// line: after a failover the new model would copy its syntax and its coordinates.
func (h *History) split(family string, lean bool) (lines []string, recent []Turn) {
	from := len(h.turns)
	for !lean && from > 0 {
		t := h.turns[from-1]
		if t.Frame == nil || t.Family != family || strings.TrimSpace(t.Reply) == "" {
			break
		}
		from--
	}
	for i, t := range h.turns[:from] {
		number := h.count - len(h.turns) + i + 1
		lines = append(lines, excerpt.Line(fmt.Sprintf("%d. %s → %s", number, t.Did, t.Observation), lineRunes))
	}
	return lines, h.turns[from:]
}
