package bridge

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

func TestInputRequestsAreAnsweredOnce(t *testing.T) {
	var served []InputRequest
	r := connected(t, func(o *Options) {
		o.Input = func(ctx context.Context, request InputRequest) error {
			served = append(served, request)
			if deadline, _ := ctx.Deadline(); request.Action == PressKey && time.Until(deadline) > 7*time.Second {
				t.Errorf("a key has until %s", deadline)
			}
			if request.Action == TypeActiveFieldText {
				return errors.New("no focus")
			}
			return nil
		}
	})
	r.script = func(p *player) {
		for _, request := range []object{
			{"requestId": "a", "action": "pressKey", "key": "ENTER"},
			{"requestId": "b", "action": "typeActiveFieldText", "value": "2", "replace": true, "fieldName": "Цена"},
			{"requestId": "c", "action": "shake"},
		} {
			request["status"] = "uia-request"
			p.write("uia-request", request)
			p.until(func() bool { return p.status == "uia-response" })
			p.write("uia-request", request)
			time.Sleep(30 * time.Millisecond)
		}
		p.write("client-form-request", object{"formName": "Ф"})
		time.Sleep(30 * time.Millisecond)
		p.perform(nil)
	}
	if _, err := r.client.Run(t.Context(), parseSteps(t, twoSteps)); err != nil {
		t.Fatal(err)
	}
	if len(served) != 2 || served[0].Key != "ENTER" || served[1] != (InputRequest{Action: TypeActiveFieldText, Value: "2", Replace: true, FieldName: "Цена"}) {
		t.Errorf("served %+v", served)
	}
	const set = `{"command":"uiJobSet","jobId":"J","status":"uia-response","result":"{\"status\":\"uia-response\",\"requestId\":`
	assertJSON(t, "["+strings.Join(r.others, ",")+"]", `[`+set+`\"a\",\"ok\":true}"},`+set+`\"b\",\"ok\":false,\"error\":\"no focus\"}"},`+
		set+`\"c\",\"ok\":false,\"error\":\"the input action \\\"shake\\\" is not supported\"}"}]`)
}

func TestLateAnswerIsNeverWritten(t *testing.T) {
	key := object{"status": "uia-request", "requestId": "a", "action": "pressKey", "key": "down"}
	t.Run("past the window", func(t *testing.T) {
		r := connected(t, nil)
		r.client.inputPoll = 10 * time.Millisecond
		r.client.options.Input = func(context.Context, InputRequest) error { time.Sleep(110 * time.Millisecond); return nil }
		r.script = func(p *player) { p.write("uia-request", key); time.Sleep(300 * time.Millisecond); p.perform(nil) }
		if _, err := r.client.Run(t.Context(), parseSteps(t, twoSteps)); err != nil || strings.Contains(strings.Join(r.others, ""), `ok\":true`) {
			t.Errorf("%v, %v", err, r.others)
		}
	})
	t.Run("after the manager has moved on", func(t *testing.T) {
		r := connected(t, nil)
		asked, finished := make(chan struct{}), make(chan struct{})
		r.client.options.Input = func(context.Context, InputRequest) error { close(asked); <-finished; return nil }
		r.script = func(p *player) { p.write("uia-request", key); <-asked; p.perform(nil); close(finished) }
		if _, err := r.client.Run(t.Context(), parseSteps(t, twoSteps)); err != nil || len(r.others) != 0 {
			t.Errorf("%v, %v", err, r.others)
		}
	})
}

func TestRestartRequest(t *testing.T) {
	restarts := make(chan struct{}, 100)
	r := newRegister(t, func(o *Options) {
		o.RestartClient = func(context.Context) error { restarts <- struct{}{}; return nil }
	})
	r.script = func(p *player) {
		p.write("client-restart-request", object{"ok": true, "status": "client-restart-request", "requestId": "a"})
		<-restarts
		time.Sleep(30 * time.Millisecond)
		p.perform(nil)
	}
	if err := r.client.Connect(t.Context(), Startup{Restart: true}); err != nil || len(restarts) != 0 {
		t.Errorf("%v, %d more restarts", err, len(restarts))
	}
}
