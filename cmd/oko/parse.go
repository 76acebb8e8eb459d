package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"oko/internal/family"
	"oko/internal/lang"
	"oko/internal/picture"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/parser"
	"oko/scenarios"
)

func (c *cli) parseCommand() *cobra.Command {
	var name, screenSize, sentSize string
	cmd := &cobra.Command{
		Use:   "parse",
		Short: lang.Text("Turn a model's reply on standard input into actions in screen pixels"),
		Args:  noArgs,
		RunE: func(*cobra.Command, []string) error {
			var screen, sent picture.Size
			f, err := family.Parse(name)
			if err != nil {
				return err
			}
			if err := screen.UnmarshalText([]byte(screenSize)); err != nil {
				return fmt.Errorf("--screen: %w", err)
			}
			if err := sent.UnmarshalText([]byte(cmp.Or(sentSize, screenSize))); err != nil {
				return fmt.Errorf("--sent: %w", err)
			}
			return c.parse(parser.Options{Family: string(f), Screen: image.Point(screen), Sent: image.Point(sent)})
		},
	}
	cmd.Flags().StringVar(&name, "family", string(family.Native), lang.Text("the reply's action language `F`"))
	cmd.Flags().StringVar(&screenSize, "screen", "1280x768", lang.Text("size of the screen, as `WxH`"))
	cmd.Flags().StringVar(&sentSize, "sent", "", lang.Text("size of the image that the model was sent, as `WxH` (default: the screen's)"))
	return cmd
}

func (c *cli) parse(options parser.Options) error {
	text, err := io.ReadAll(io.LimitReader(c.stdin, parser.MaxReplyBytes+1))
	if err != nil {
		return err
	}
	reply, err := parser.Parse(string(text), options)
	if rejected, ok := errors.AsType[*parser.Error](err); ok {
		return verdict.Errorf(verdict.Failed, "Rejected", "%v", rejected)
	}
	if err != nil {
		return err
	}
	actions := make([]action, len(reply.Steps))
	for i, step := range reply.Steps {
		actions[i] = actionOf(step)
	}
	written, err := report.JSON(actions)
	c.printf("%s", written)
	return err
}

// action is a step as `oko parse` prints it.
type action struct {
	Kind string `json:"kind"`
	*scenarios.Point
	X2        *int                `json:"x2,omitempty"`
	Y2        *int                `json:"y2,omitempty"`
	Text      *string             `json:"text,omitempty"`
	Submit    bool                `json:"submit,omitempty"`
	Keys      []string            `json:"keys,omitempty"`
	Direction scenarios.Direction `json:"direction,omitempty"`
	// Step is the whole of a step that names its target.
	Step *scenarios.Step `json:"step,omitempty"`
}

var wordStart = regexp.MustCompile(`[A-Z]`)

func actionOf(step scenarios.Step) action {
	a := action{Kind: strings.ToLower(wordStart.ReplaceAllString(string(step.Action), "_$0")), Point: step.At, Direction: step.Direction}
	if step.To != nil {
		a.X2, a.Y2 = &step.To.X, &step.To.Y
	}
	switch {
	case step.Action == scenarios.TypeText:
		a.Kind, a.Text, a.Submit = "type", step.Value, step.Submit
	case step.Action == scenarios.PressKey:
		a.Kind = "key"
		a.Keys, _ = scenarios.ParseChord(step.Key) // the parser gives canonical chords
	case step.Action == scenarios.AssertText:
		if a.Text = &step.Text; step.Exists != nil {
			a.Kind = "assert_no_text"
		}
	case step.Action.InBridge() && step.At == nil, step.Element != nil:
		a.Step = &step
	}
	return a
}
