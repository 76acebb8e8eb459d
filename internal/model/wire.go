package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strconv"

	"oko/internal/lang"
)

// MaxResponseBytes is the largest response body that is read.
const MaxResponseBytes = 4 << 20

// OpenAI's reasoning models refuse max_tokens and a temperature; many other servers know only max_tokens.
var reasoningModel = regexp.MustCompile(`(^|/)(o[134](-|$)|gpt-[5-9])`)

// wire sits under go-openai for what that library cannot do: extra request fields, a temperature of zero,
// a limit on the body, and errors or replies in shapes that it drops.
type wire struct {
	provider      Provider
	maxTokens     int
	noTemperature bool
}

func newWire(p Provider) *wire {
	return &wire{provider: p, maxTokens: cmp.Or(p.MaxTokens, defaultMaxTokens)}
}

// Do implements openai.HTTPDoer. Anything but a usable response is a *failure.
func (w *wire) Do(request *http.Request) (*http.Response, error) {
	body, err := w.amend(request.Body)
	if err != nil {
		return nil, err
	}
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	received, err := io.ReadAll(io.LimitReader(response.Body, MaxResponseBytes+1))
	_ = response.Body.Close() // only read from
	if err != nil {
		return nil, err
	}
	if len(received) > MaxResponseBytes {
		return nil, &failure{remedy: stop, message: lang.Sprintf("the response is larger than the limit of %d MiB", MaxResponseBytes>>20)}
	}
	if failed := refusal(response, received); failed != nil {
		return nil, failed
	}
	response.Body = io.NopCloser(bytes.NewReader(plainReply(received)))
	return response, nil
}

func (w *wire) amend(body io.Reader) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&fields); err != nil {
		return nil, err
	}
	limit := json.RawMessage(strconv.Itoa(w.maxTokens))
	if reasoningModel.MatchString(w.provider.Model) {
		fields["max_completion_tokens"] = limit
	} else {
		fields["max_tokens"], fields["temperature"] = limit, json.RawMessage("0")
	}
	if w.noTemperature {
		delete(fields, "temperature")
	}
	maps.Copy(fields, w.provider.Body)
	// A null in the provider's body removes a field that its server rejects.
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return json.Marshal(fields)
}

// looseText is a string that some servers send as something else: content as a list of parts, of which
// those marked as thoughts are no part of the reply, or a call's arguments as an object.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*t = looseText(data)
		return nil
	}
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var parts []struct {
		Type    string `json:"type"`
		Text    string `json:"text"`
		Thought bool   `json:"thought"`
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		if !part.Thought && (part.Type == "text" || part.Type == "") {
			*t += looseText(part.Text)
		}
	}
	return nil
}

// plainReply rewrites a response with only the fields that Oko reads, each in its standard shape.
func plainReply(body []byte) []byte {
	var reply struct {
		Choices []struct {
			FinishReason string `json:"finish_reason"`
			Message      struct {
				Content   looseText `json:"content"`
				Refusal   string    `json:"refusal"`
				ToolCalls []struct {
					Function struct {
						Name      string    `json:"name"`
						Arguments looseText `json:"arguments"`
					} `json:"function"`
				} `json:"tool_calls"`
			} `json:"message"`
		} `json:"choices"`
		Usage struct {
			PromptTokens     int `json:"prompt_tokens"`
			CompletionTokens int `json:"completion_tokens"`
		} `json:"usage"`
	}
	if json.Unmarshal(body, &reply) != nil {
		return body
	}
	plain, _ := json.Marshal(reply) // it was just decoded
	return plain
}
