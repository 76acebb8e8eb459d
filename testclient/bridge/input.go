package bridge

import (
	"context"
	"encoding/json"
	"time"

	"oko/internal/lang"
)

// InputAction is a kind of real input that the manager asks for.
type InputAction string

// The input actions, each with the fields of InputRequest that it uses.
const (
	PressKey               InputAction = "pressKey"               // Key
	InvokeElement          InputAction = "invokeElement"          // Title, ElementName
	ExpandElement          InputAction = "expandElement"          // Title and ElementName of a table
	TypeActiveFieldText    InputAction = "typeActiveFieldText"    // Value, Replace, the field and its table
	WaitForTarget          InputAction = "waitForTarget"          // Title, Timeout
	ClickActiveFieldButton InputAction = "clickActiveFieldButton" // ButtonKind, the field and its table
)

// InputRequest is the manager's request for something that the testing objects cannot do.
type InputRequest struct {
	Action InputAction `json:"action"`
	// Key is a step's key as written, or a name in any case, such as "ENTER".
	Key         string `json:"key"`
	Title       string `json:"title"`
	ElementName string `json:"elementName"`
	Value       string `json:"value"`
	Replace     bool   `json:"replace"`
	FieldName   string `json:"fieldName"`
	FieldTitle  string `json:"fieldTitle"`
	TableName   string `json:"tableName"`
	TableTitle  string `json:"tableTitle"`
	ButtonKind  string `json:"buttonKind"`
	// Timeout is in seconds.
	Timeout float64 `json:"timeout"`
}

const keyPolls = 10

// polls is how many times the manager looks for an answer, and whether the action is one that we know.
func (r InputRequest) polls() (count float64, known bool) {
	switch r.Action {
	case PressKey:
		return keyPolls, true
	case InvokeElement:
		return 35, true
	case ExpandElement:
		return 20, true
	case TypeActiveFieldText, ClickActiveFieldButton:
		return 30, true
	case WaitForTarget:
		return min(max(r.Timeout, 0), 3600) + 5, true
	}
	return 10, false
}

// answer is our reply to one request, kept until it is written or too late.
type answer struct {
	Status    string `json:"status"`
	RequestID string `json:"requestId"`
	OK        bool   `json:"ok"`
	Error     string `json:"error,omitempty"`

	// The manager's wait began no earlier than since.
	since   time.Time
	wait    time.Duration
	written bool
}

// newAnswer starts the answer to a request that has just been seen. The manager's window opened no earlier
// than the last look that did not show it.
func (w *watch) newAnswer(id string, polls float64) *answer {
	return &answer{Status: "uia-response", RequestID: id, since: w.looked, wait: time.Duration(polls * float64(w.client.inputPoll))}
}

func (a *answer) decideBy() time.Time { return a.since.Add(a.wait * 65 / 100) }

func (a *answer) writeBy() time.Time { return a.since.Add(a.wait * 85 / 100) }

// serveInput performs a request when it is first seen, and answers when the next look still shows it. The
// slot has no compare-and-set: an answer written after the manager moved on would destroy its result.
func (w *watch) serveInput(ctx context.Context, id string) {
	reply, seen := w.requests[id]
	if !seen {
		w.requests[id] = w.performInput(ctx, id)
		return
	}
	w.write(ctx, reply)
}

// write stores an answer whose request the latest look has shown, unless it is too late.
func (w *watch) write(ctx context.Context, reply *answer) {
	if reply.written || time.Now().After(reply.writeBy()) {
		return
	}
	ctx, cancel := context.WithDeadline(ctx, reply.writeBy())
	defer cancel()
	// Strings and a boolean always encode.
	text, _ := json.Marshal(reply)
	options := w.client.options
	reply.written = options.Jobs.call(ctx, jobRequest{Command: "uiJobSet", JobID: options.JobID, Status: reply.Status, Result: string(text)}, nil) == nil
}

func (w *watch) performInput(ctx context.Context, id string) *answer {
	var request InputRequest
	err := json.Unmarshal([]byte(w.last.Result), &request)
	polls, known := request.polls()
	reply := w.newAnswer(id, polls)
	ctx, cancel := context.WithDeadline(ctx, reply.decideBy())
	defer cancel()
	switch {
	case err != nil:
	case !known || w.client.options.Input == nil:
		err = lang.Errorf("the input action %q is not supported", request.Action)
	case ctx.Err() != nil:
		err = lang.Errorf("the request was seen too late to act on")
	default:
		err = w.client.options.Input(ctx, request)
	}
	if reply.OK = err == nil; err != nil {
		reply.Error = err.Error()
	}
	return reply
}

// serveRestart writes no acknowledgement: the manager reads none, and it could overwrite the result.
func (w *watch) serveRestart(ctx context.Context, id string) error {
	restart := w.client.options.RestartClient
	if _, seen := w.requests[id]; seen || restart == nil {
		return nil
	}
	w.requests[id] = &answer{written: true}
	if err := restart(ctx); err != nil {
		return lang.Errorf("%w: restarting it: %w", ErrClientLost, err)
	}
	return nil
}
