package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"oko/internal/excerpt"
	"oko/internal/lang"
)

type remedy int

const (
	stop remedy = iota
	retry
	// shorten means that the request may pass without its past screenshots.
	shorten
	// dropTemperature means that the model takes no temperature.
	dropTemperature
)

// failure is a request that brought no reply, in the server's own words where there are any.
type failure struct {
	remedy     remedy
	message    string
	retryAfter time.Duration
}

func (f *failure) Error() string { return f.message }

func classify(err error, timeout time.Duration) *failure {
	var known *failure
	var transport *url.Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.DeadlineExceeded):
		return &failure{remedy: retry, message: lang.Sprintf("no answer in %s (the provider's `timeout:` in oko.yaml allows more)", timeout)}
	case errors.As(err, &transport):
		// The URL is left out: it may hold a key.
		return &failure{remedy: retry, message: lang.Sprintf("the endpoint cannot be reached: %v", transport.Err)}
	default:
		return &failure{remedy: retry, message: lang.Sprintf("the response cannot be read: %v", err)}
	}
}

// Servers have no common code for these, so their wording is all there is to go by.
var (
	tooLong  = regexp.MustCompile(`(?i)context[ _](length|size|window)|too many (images|tokens)|at most \d+ image|(only|maximum of) (one|\d+) images?|(prompt|input) is too long`)
	noCredit = regexp.MustCompile(`insufficient_quota`)
	markup   = regexp.MustCompile(`(?s)<(style|script).*?</(style|script)>|<[^>]*>`)
)

// refusal returns the failure that a response stands for, or nil if it may hold a reply.
func refusal(response *http.Response, body []byte) *failure {
	status := response.StatusCode
	words, code, isError := serverWords(body)
	if status == http.StatusOK && !isError {
		return nil
	}
	f := &failure{message: fmt.Sprintf("HTTP %d: %s", status, words), retryAfter: retryAfter(response.Header)}
	if status == http.StatusOK {
		// Gateways report a failure that came after the headers in the body alone.
		status = cmp.Or(code, http.StatusBadGateway)
	}
	if f.retryAfter > 0 {
		f.message += fmt.Sprintf(" (Retry-After: %s)", f.retryAfter.Round(time.Second))
	}
	switch {
	case noCredit.Match(body):
	case status == http.StatusBadRequest && tooLong.Match(body):
		f.remedy = shorten
	case status == http.StatusBadRequest && bytes.Contains(body, []byte("temperature")):
		f.remedy = dropTemperature
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError,
		status == http.StatusPaymentRequired && f.retryAfter > 0:
		f.remedy = retry
	}
	return f
}

// serverWords finds the message of a body, its HTTP-like code if it has one, and whether it is an error.
func serverWords(body []byte) (words string, code int, isError bool) {
	const limit = 1000
	if !json.Valid(body) {
		return cmp.Or(excerpt.Line(markup.ReplaceAllString(string(body), " "), limit), lang.Text("an empty body")), 0, true
	}
	var envelope struct {
		Error json.RawMessage `json:"error"`
	}
	if json.Unmarshal(body, &envelope) != nil || len(envelope.Error) == 0 || string(envelope.Error) == "null" {
		return excerpt.Line(string(body), limit), 0, false
	}
	var detail struct {
		Message string          `json:"message"`
		Code    json.RawMessage `json:"code"`
	}
	if json.Unmarshal(envelope.Error, &detail) != nil {
		_ = json.Unmarshal(envelope.Error, &detail.Message) // a bare string, or else shown as it came
	}
	if code, _ = strconv.Atoi(string(detail.Code)); code < http.StatusBadRequest || code > 599 {
		code = 0
	}
	return excerpt.Line(cmp.Or(detail.Message, string(envelope.Error)), limit), code, true
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if pause, err := time.ParseDuration(value + "s"); err == nil {
		return pause
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}
