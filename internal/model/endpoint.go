package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"image/png"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"oko/internal/lang"
	"oko/prompt"
)

const (
	defaultTimeout   = 3 * time.Minute
	defaultMaxTokens = 2048
	// ceilingMaxTokens is how far the default limit is raised for a model that reasons its budget away.
	ceilingMaxTokens = 16384
)

// endpoint is a provider and what the task has learnt about it.
type endpoint struct {
	Provider
	wire *wire
	api  *openai.Client
	lean bool
}

func newEndpoint(p Provider) *endpoint {
	w := newWire(p)
	config := openai.DefaultConfig(p.APIKey)
	config.BaseURL, config.HTTPClient = strings.TrimRight(p.BaseURL, "/"), w
	return &endpoint{Provider: p, wire: w, api: openai.NewClientWithConfig(config)}
}

func (e *endpoint) blame(err error) error { return lang.Errorf("model %s: %w", e.Model, err) }

func (e *endpoint) send(ctx context.Context, messages []prompt.Message, usage *Usage) (Answer, *failure) {
	timeout := cmp.Or(e.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	usage.Calls++
	response, err := e.api.CreateChatCompletion(ctx, openai.ChatCompletionRequest{Model: e.Model, Messages: chat(messages)})
	if err != nil {
		return Answer{}, classify(err, timeout)
	}
	if len(response.Choices) == 0 {
		return Answer{}, &failure{remedy: retry, message: lang.Text("the response has no choices")}
	}
	choice := response.Choices[0]
	answer := Answer{Provider: e.Provider, Text: textOf(choice.Message)}
	usage.add(response.Usage, messages, answer.Text)

	switch {
	case choice.FinishReason == openai.FinishReasonLength:
		answer.Cut, answer.Unusable = true, "it was cut off at the token limit; think more briefly"
		if e.MaxTokens == 0 {
			e.wire.maxTokens = min(2*e.wire.maxTokens, ceilingMaxTokens)
		}
	case choice.FinishReason == openai.FinishReasonContentFilter:
		answer.Unusable = "the provider's content filter stopped it"
	case choice.Message.Refusal != "":
		answer.Unusable = "the model refused: " + choice.Message.Refusal
	case strings.TrimSpace(answer.Text) == "":
		return Answer{}, &failure{remedy: retry, message: lang.Text("the reply is empty")}
	}
	return answer, nil
}

func chat(messages []prompt.Message) []openai.ChatCompletionMessage {
	var converted []openai.ChatCompletionMessage
	for _, m := range messages {
		message := openai.ChatCompletionMessage{Role: m.Role}
		for _, part := range m.Parts {
			switch {
			case m.Role != openai.ChatMessageRoleUser:
				// Several servers take lists of parts from the user only.
				message.Content += part.Text
			case part.PNG != nil:
				url := "data:image/png;base64," + base64.StdEncoding.EncodeToString(part.PNG)
				message.MultiContent = append(message.MultiContent,
					openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: url}})
			default:
				message.MultiContent = append(message.MultiContent,
					openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: part.Text + "\n"})
			}
		}
		converted = append(converted, message)
	}
	return converted
}

// textOf puts back into the text the calls that a server's tool parser took out of it.
func textOf(message openai.ChatCompletionMessage) string {
	text := message.Content
	for _, call := range message.ToolCalls {
		text += fmt.Sprintf("\n<tool_call>\n{\"name\": %q, \"arguments\": %s}\n</tool_call>", call.Function.Name, cmp.Or(call.Function.Arguments, "{}"))
	}
	return text
}

// add estimates the tokens that a server does not report, so that a budget still ends a runaway task.
func (u *Usage) add(reported openai.Usage, messages []prompt.Message, reply string) {
	if reported.PromptTokens+reported.CompletionTokens > 0 {
		u.PromptTokens += max(0, reported.PromptTokens)
		u.CompletionTokens += max(0, reported.CompletionTokens)
		return
	}
	const bytesPerToken, pixelsPerToken = 4, 28 * 28
	u.Estimated = true
	u.CompletionTokens += len(reply) / bytesPerToken
	for _, m := range messages {
		for _, part := range m.Parts {
			u.PromptTokens += len(part.Text) / bytesPerToken
			if size, err := png.DecodeConfig(bytes.NewReader(part.PNG)); err == nil {
				u.PromptTokens += size.Width * size.Height / pixelsPerToken
			}
		}
	}
}
