package jobs

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"oko/internal/lang"
)

const (
	postTimeout = 10 * time.Second
	// retryFor is how long one case is tried before it is given up.
	retryFor = time.Hour
	// lastPosts is how long a server that is stopping goes on posting.
	lastPosts = 2 * time.Second
)

// notice is the body of a callback.
type notice struct {
	JobID  string `json:"job_id"`
	Kind   Kind   `json:"kind"`
	Target string `json:"target,omitempty"`
	// Number counts the job's cases from 1, up to Total.
	Number int    `json:"number"`
	Total  int    `json:"total"`
	Case   Result `json:"case"`
}

// outbox posts a caller's ended cases, one at a time. They wait in files, so a restart loses none.
type outbox struct {
	caller *Caller
	dir    string
	warn   func(error)
	wake   chan struct{}
	// closing asks for a last round, and abort ends it.
	closing, abort context.CancelFunc
	done           chan struct{}
}

func (q *Queue) openOutbox(c *Caller) *outbox {
	b := &outbox{
		caller: c, dir: filepath.Join(q.dir, c.Name, "outbox"), warn: q.o.Warn,
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	var ctx, open context.Context
	ctx, b.abort = context.WithCancel(context.Background())
	open, b.closing = context.WithCancel(ctx)
	go func() {
		defer close(b.done)
		for {
			b.drain(ctx)
			select {
			case <-b.wake:
			case <-open.Done():
				b.drain(ctx)
				return
			}
		}
	}()
	return b
}

func (b *outbox) close() {
	b.closing()
	timer := time.AfterFunc(lastPosts, b.abort)
	<-b.done
	timer.Stop()
	b.abort()
}

func (b *outbox) add(j Job, index int) {
	n := notice{JobID: j.ID, Kind: j.Kind, Target: j.Target, Number: index + 1, Total: len(j.Cases) + len(j.Pending), Case: j.Cases[index]}
	err := os.MkdirAll(b.dir, 0o755)
	if err == nil {
		err = writeJSON(filepath.Join(b.dir, j.ID+"-"+caseFolder(index)+".json"), n)
	}
	if err != nil {
		b.warn(lang.Errorf("the callback for job %s could not be stored: %w", j.ID, err))
	}
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

func (b *outbox) drain(ctx context.Context) {
	names, _ := fs.Glob(os.DirFS(b.dir), "*.json") // the pattern is well-formed
	for _, name := range names {
		path, key := filepath.Join(b.dir, name), strings.TrimSuffix(name, ".json")
		body, err := os.ReadFile(path)
		if err == nil {
			_, err = backoff.Retry(ctx, func() (any, error) { return nil, b.post(ctx, key, body) }, backoff.WithMaxElapsedTime(retryFor))
		}
		if ctx.Err() != nil {
			return
		}
		if err = errors.Join(err, os.Remove(path)); err != nil {
			b.warn(lang.Errorf("the callback %s of token %s is given up: %w", key, b.caller.Name, err))
		}
	}
}

// A redirect would take the results to an address that the configuration does not name.
var poster = &http.Client{Timeout: postTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (b *outbox) post(ctx context.Context, key string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.caller.Callback, bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(lang.Errorf("its address is not valid"))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	if b.caller.CallbackToken != "" {
		request.Header.Set("Authorization", "Bearer "+b.caller.CallbackToken)
	}
	response, err := poster.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The address may hold a secret.
		return failure.Err
	}
	_ = response.Body.Close() // only the status matters
	switch code := response.StatusCode; {
	case code/100 == 2:
		return nil
	case code >= 500, code == http.StatusRequestTimeout, code == http.StatusTooManyRequests:
		return lang.Errorf("it answered %s", response.Status)
	}
	return backoff.Permanent(lang.Errorf("it answered %s", response.Status))
}
