// Package model asks vision models through OpenAI-compatible endpoints, with retries and failover.
package model

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"oko/internal/lang"
	"oko/prompt"
)

const (
	maxTries = 4
	// A server that asks for a longer pause is treated as unavailable.
	maxRetryAfter = 2 * time.Minute
)

// Usage counts what a run has spent.
type Usage struct {
	// Calls is the number of requests sent, retries included.
	Calls            int
	PromptTokens     int
	CompletionTokens int
	// Estimated is set when a server did not report its tokens.
	Estimated bool
}

// Tokens is the total of both directions.
func (u Usage) Tokens() int { return u.PromptTokens + u.CompletionTokens }

// Answer is a model's reply.
type Answer struct {
	Provider Provider
	Text     string
	// Unusable, when set, says why nothing in Text may be executed.
	Unusable string
	// Cut is set when that is because the reply reached the token limit.
	Cut bool
}

// Compose builds the messages for a provider, whose family may differ from the last one's. With lean it
// leaves out past screenshots.
type Compose func(p Provider, lean bool) ([]prompt.Message, error)

// Client asks the first provider that still works. It serves one task at a time.
type Client struct {
	endpoints []*endpoint
	given     []error
	usage     Usage
	notify    func(message string)
	// firstPause is the wait before the first retry.
	firstPause time.Duration
}

// New returns a client for providers in order of preference. It reports retries and failovers to notify.
func New(providers []Provider, notify func(message string)) *Client {
	c := &Client{notify: notify, firstPause: 500 * time.Millisecond}
	for _, p := range providers {
		c.endpoints = append(c.endpoints, newEndpoint(p))
	}
	return c
}

// Usage returns the totals so far.
func (c *Client) Usage() Usage { return c.usage }

// UnavailableError means that no provider can answer. It holds each one's last failure.
type UnavailableError struct {
	Causes []error
}

func (e *UnavailableError) Error() string { return errors.Join(e.Causes...).Error() }

// Unwrap returns the providers' failures.
func (e *UnavailableError) Unwrap() []error { return e.Causes }

// Ask sends one request. A provider that fails for good is dropped for the rest of the task.
func (c *Client) Ask(ctx context.Context, compose Compose) (Answer, error) {
	for len(c.endpoints) > 0 {
		answer, err := c.askWithRetries(ctx, c.endpoints[0], compose)
		var failed *failure
		if !errors.As(err, &failed) {
			return answer, err
		}
		if ctx.Err() != nil {
			return Answer{}, &UnavailableError{Causes: append(c.given, c.endpoints[0].blame(err))}
		}
		if c.Abandon(err) != nil {
			break
		}
	}
	return Answer{}, &UnavailableError{Causes: c.given}
}

// Abandon drops the current provider for a reason. It returns an *UnavailableError if that was the last.
func (c *Client) Abandon(reason error) error {
	blamed := c.endpoints[0].blame(reason)
	c.given = append(c.given, blamed)
	c.endpoints = c.endpoints[1:]
	if len(c.endpoints) == 0 {
		return &UnavailableError{Causes: c.given}
	}
	c.notify(lang.Sprintf("%v; going on with %s", blamed, c.endpoints[0].Model))
	return nil
}

// askWithRetries returns a *failure when the provider is at fault, also if time ran out while it was failing.
func (c *Client) askWithRetries(ctx context.Context, e *endpoint, compose Compose) (Answer, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = c.firstPause, 2
	var last *failure
	for try := 1; ; try++ {
		messages, err := compose(e.Provider, e.lean)
		if err != nil {
			return Answer{}, err
		}
		answer, failed := e.send(ctx, messages, &c.usage)
		switch {
		case failed == nil:
			return answer, nil
		case ctx.Err() != nil:
			return Answer{}, endedBy(ctx, last)
		case failed.remedy == shorten && !e.lean:
			e.lean = true
			c.notify(lang.Sprintf("%v; leaving out past screenshots", e.blame(failed)))
			continue
		case failed.remedy == dropTemperature && !e.wire.noTemperature:
			e.wire.noTemperature = true
			continue
		case failed.remedy != retry || try >= maxTries || failed.retryAfter > maxRetryAfter:
			return Answer{}, failed
		}
		last = failed
		pause := max(pauses.NextBackOff(), failed.retryAfter)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
			return Answer{}, failed
		}
		c.notify(lang.Sprintf("%v; trying again in %s", e.blame(failed), pause.Round(100*time.Millisecond)))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return Answer{}, endedBy(ctx, last)
		}
	}
}

func endedBy(ctx context.Context, last *failure) error {
	if last != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return last
	}
	return ctx.Err()
}
