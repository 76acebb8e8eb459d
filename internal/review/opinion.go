package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"strconv"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/findings"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/picture"
	"oko/prompt"
)

// The kinds of finding that a model gives.
const (
	Opinion findings.Kind = "opinion"
	Answer  findings.Kind = "answer"
)

const (
	// mostReplies is how often a model is asked about one picture until its reply can be used.
	mostReplies    = 2
	longestOpinion = 1000
)

// Critic asks a model what it thinks of pictures.
type Critic struct {
	Model *model.Client
	// Checklist asks about 1C's interface conventions.
	Checklist bool
	Rules     []Rule
	Question  string
	// Strict makes an error of every opinion whose rule has no severity of its own.
	Strict bool
	Lang   lang.Language
}

// Judgement is what a model said of one picture.
type Judgement struct {
	// Findings each have a box and no Image.
	Findings []findings.Finding
	// Remarks hold what is no finding: an answer that points at nothing, and word of opinions that were dropped.
	Remarks []string
}

// ReplyError means that the model answered, but not in a way that can be used.
type ReplyError struct{ Cause error }

func (e *ReplyError) Error() string {
	return lang.Sprintf("the model's reply cannot be used: %s", e.Cause.Error())
}

func (e *ReplyError) Unwrap() error { return e.Cause }

// Judge makes one request, and a second if the reply is at fault. Known findings must have been masked.
func (c Critic) Judge(ctx context.Context, frame *image.RGBA, known []findings.Finding) (judgement Judgement, err error) {
	// A second request is for what was wrong with the first reply, and no chance to take an error back.
	var binding []findings.Finding
	defer func() {
		if findings.Count(judgement.Findings, findings.Error) == 0 {
			judgement.Findings = append(judgement.Findings, binding...)
		}
	}()
	request := prompt.Review{Checklist: c.Checklist, Question: c.Question, Russian: c.Lang == lang.Russian}
	for _, rule := range c.Rules {
		request.Rules = append(request.Rules, rule.Text)
	}
	for _, f := range known {
		request.Known = append(request.Known, f.Message)
	}
	for range mostReplies {
		answer, askErr := c.Model.Ask(ctx, func(p model.Provider, _ bool) (_ []prompt.Message, err error) {
			var sent image.Point
			sent, request.Space = p.Geometry(frame.Rect.Size())
			if request.Frame, err = picture.PNG(picture.Resize(frame, sent)); err != nil {
				return nil, err
			}
			return prompt.BuildReview(request)
		})
		if askErr != nil {
			return judgement, askErr
		}
		if answer.Unusable != "" {
			judgement, err = Judgement{}, errors.New(answer.Unusable)
		} else if judgement, err = c.read(answer.Text, request.Space, frame.Rect.Size()); err == nil && judgement.Remarks == nil {
			return judgement, nil
		}
		if binding == nil {
			binding = slices.DeleteFunc(slices.Clone(judgement.Findings), func(f findings.Finding) bool { return f.Severity != findings.Error })
		}
		request.Complaint = lang.English.Sprintf("%v", cmp.Or(err, lang.Errorf("every finding, and the answer, needs a box inside the picture")))
	}
	if err != nil {
		return judgement, &ReplyError{err}
	}
	return judgement, nil
}

type claim struct {
	Rule, Message, Text string
	Box                 json.RawMessage
}

func (c Critic) read(text string, space, size image.Point) (j Judgement, err error) {
	var reply struct {
		Answer   *claim
		Findings *[]claim
	}
	if err := model.DecodeObject(text, &reply); err != nil || reply.Findings == nil {
		return j, lang.Errorf(`it is not a JSON object with a list of "findings": %q`, excerpt.Line(text, 200))
	}
	add := func(kind findings.Kind, severity findings.Severity, box image.Rectangle, message string) {
		j.Findings = append(j.Findings, findings.Finding{Kind: kind, Severity: severity, Message: message, Box: box, Key: keyOf(kind, message)})
	}
	if c.Question != "" {
		if reply.Answer == nil || strings.TrimSpace(reply.Answer.Text) == "" {
			return j, lang.Errorf(`it has no "answer" with a "text"`)
		}
		message := c.Lang.Sprintf("The model's answer, an opinion: %s", excerpt.Line(reply.Answer.Text, 4*longestOpinion))
		if box := regionOf(reply.Answer.Box, space, size); box.Empty() {
			j.Remarks = append(j.Remarks, message)
		} else {
			add(Answer, findings.Note, box, message)
		}
	}
	for _, one := range *reply.Findings {
		box, said := regionOf(one.Box, space, size), excerpt.Line(one.Message, longestOpinion)
		rule := c.rule(one.Rule)
		if rule.Text != "" {
			said += c.Lang.Sprintf(" (your rule %s)", quote(rule.Text))
		}
		switch placed := !box.Empty() && strings.TrimSpace(one.Message) != ""; {
		case placed:
			add(Opinion, rule.Severity, box, c.Lang.Sprintf("The model's opinion: %s", said))
		case rule.Severity == findings.Error:
			// Dropping it would pass a picture that may break a rule which the user made binding.
			err = lang.Errorf("a finding has no message, or no box inside the picture: %q", said)
		default:
			j.Remarks = append(j.Remarks, c.Lang.Sprintf("Dropped, as it points at no region: %s", said))
		}
	}
	return j, err
}

// rule returns the rule with a label, with its severity settled. One of the checklist has no text.
func (c Critic) rule(label string) (rule Rule) {
	if digits, own := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(label)), "U"); own {
		if n, err := strconv.Atoi(digits); err == nil && n >= 1 && n <= len(c.Rules) {
			rule = c.Rules[n-1]
		}
	}
	if rule.Severity == "" && c.Strict {
		rule.Severity = findings.Error
	}
	rule.Severity = cmp.Or(rule.Severity, findings.Warning)
	return rule
}

// regionOf takes a box from the model's space to the picture's. It is empty unless the box is sound and lies inside.
func regionOf(box json.RawMessage, space, size image.Point) image.Rectangle {
	var named struct{ Left, Top, Right, Bottom float64 }
	var listed []float64
	if json.Unmarshal(box, &named) == nil {
		listed = []float64{named.Left, named.Top, named.Right, named.Bottom}
	} else if json.Unmarshal(box, &listed) != nil || len(listed) != 4 {
		return image.Rectangle{}
	}
	const slack = 0.02
	left, top, right, bottom := listed[0]/float64(space.X), listed[1]/float64(space.Y), listed[2]/float64(space.X), listed[3]/float64(space.Y)
	if min(left, top) < -slack || max(right, bottom) > 1+slack || left >= right || top >= bottom {
		return image.Rectangle{}
	}
	at := func(share float64, length int) int { return int(share*float64(length) + 0.5) }
	return image.Rect(at(left, size.X), at(top, size.Y), at(right, size.X), at(bottom, size.Y)).Intersect(image.Rectangle{Max: size})
}
