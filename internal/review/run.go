package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oko/internal/findings"
	"oko/internal/imagefile"
	"oko/internal/picture"
	"oko/internal/report"
	"oko/internal/verdict"
)

// The kinds of finding about files.
const (
	Unreadable findings.Kind = "unreadable"
	NoBaseline findings.Kind = "no-baseline"
	NoImage    findings.Kind = "no-image"
)

// ComparisonsDir holds the side-by-side pictures in a folder of results.
const ComparisonsDir = "comparisons"

// progress is a job under way.
type progress struct {
	*Job
	Request
	report findings.Report
	// told holds the keys of the findings in each run: a defect stays on the screen for many frames.
	told map[[2]string]bool
}

// Run reviews the images and writes the folder, whatever comes of it. An error is about storing the results.
func (j *Job) Run(ctx context.Context) (findings.Report, error) {
	p := &progress{Job: j, Request: j.request, told: map[[2]string]bool{}}
	p.report = findings.Report{Lang: p.Lang, Began: time.Now(), Name: p.Vault.Mask(p.Lang.Sprintf("Review of %s", firstOf(p.Paths)))}
	err := p.Reader.Check(ctx)
	for _, s := range j.images {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		err = p.review(ctx, s)
	}
	p.report.Facts = p.facts()
	if err != nil {
		p.report.Reason = verdict.Of(verdict.Cause(ctx, err))
	} else if !j.oneBaseline {
		p.missing()
	}
	if p.report.Reason != nil {
		p.report.Reason.Message = p.Vault.Mask(p.report.Reason.Message)
	}
	p.report.Duration = time.Since(p.report.Began)
	return p.report, p.report.Write(j.Folder)
}

func firstOf(paths []string) string {
	const most = 3
	if len(paths) > most {
		paths = append(slices.Clone(paths[:most]), "…")
	}
	return strings.Join(paths, ", ")
}

func (p *progress) facts() []string {
	facts := []string{p.Lang.Sprintf("images: %d of %d", len(p.report.Subjects), len(p.images))}
	if p.Baseline != "" {
		facts = append(facts, p.Vault.Mask(p.Lang.Sprintf("baseline: %s · masks: %d", p.Baseline, len(p.Masks))))
	}
	if c := p.request.Critic; c != nil {
		facts[0] += p.Lang.Sprintf(" · model calls: %d · tokens: %d", c.Model.Usage().Calls, c.Model.Usage().Tokens())
		if c.Question != "" {
			facts = append(facts, p.Vault.Mask(p.Lang.Sprintf("question: %s", c.Question)))
		}
	}
	return facts
}

func (p *progress) review(ctx context.Context, s source) error {
	subject := findings.Subject{Image: p.Vault.Mask(filepath.ToSlash(s.path)), Title: p.Vault.Mask(s.title)}
	frame, err := imagefile.Read(s.path)
	if err != nil {
		p.record(subject, s, []findings.Finding{p.unreadable(err)})
		return nil
	}
	if subject.Picture, err = p.Folder.SaveFrame(frame); err != nil {
		return err
	}
	found, err := Check(ctx, frame, p.Reader, p.Lang)
	if err != nil {
		return err
	}
	for _, text := range s.texts {
		found = append(found, checkText(text, p.Lang)...)
	}
	if p.Baseline != "" {
		changes, err := p.compare(ctx, s, frame, &subject)
		if found = append(found, changes...); err != nil {
			return err
		}
	}
	for i := range found {
		found[i].Message = p.Vault.MaskReading(found[i].Message)
	}
	if p.Critic != nil {
		judgement, err := p.Critic.Judge(ctx, frame, found)
		found, subject.Remark = append(found, judgement.Findings...), p.Vault.MaskReading(strings.Join(judgement.Remarks, "\n"))
		// The checks by code go on without the model, but the review is no longer whole.
		if err != nil && ctx.Err() == nil {
			p.report.Reason = verdict.Errorf(verdict.Broken, "ModelFailure", "%s: %v", subject.Image, err)
			if !errors.As(err, new(*ReplyError)) {
				p.Critic = nil
			}
		}
	}
	p.record(subject, s, found)
	return ctx.Err()
}

func (p *progress) unreadable(err error) findings.Finding {
	return findings.Finding{Kind: Unreadable, Severity: findings.Error, Message: p.Lang.Sprintf("Cannot read %v", err)}
}

func (p *progress) record(subject findings.Subject, s source, found []findings.Finding) {
	found = slices.DeleteFunc(found, func(f findings.Finding) bool {
		key := [2]string{s.run, f.Key + string(f.Severity)}
		repeated := s.run != "" && f.Key != "" && f.Kind != Answer && p.told[key]
		p.told[key] = true
		return repeated
	})
	for i := range found {
		found[i].Image, found[i].Message = subject.Image, p.Vault.MaskReading(found[i].Message)
	}
	p.report.Subjects, p.report.Findings = append(p.report.Subjects, subject), append(p.report.Findings, found...)
	if p.Reviewed != nil {
		p.Reviewed(subject, found)
	}
}

func (p *progress) compare(ctx context.Context, s source, frame *image.RGBA, subject *findings.Subject) ([]findings.Finding, error) {
	baselines := p.counterparts(s)
	if len(baselines) == 0 {
		message := p.Lang.Sprintf("%s holds no baseline for this image", p.Baseline)
		return []findings.Finding{{Kind: NoBaseline, Severity: findings.Error, Message: message, Box: frame.Rect}}, nil
	}
	for _, b := range baselines {
		baseline, err := imagefile.Read(b.path)
		if err != nil {
			return []findings.Finding{p.unreadable(err)}, nil
		}
		c, err := Compare(ctx, baseline, frame, p.Masks, p.Reader, p.Lang)
		if err != nil {
			return nil, err
		}
		if c.Findings != nil {
			subject.Comparison, err = c.Save(p.Folder, len(p.report.Subjects)+1)
			return c.Findings, err
		}
	}
	return nil, nil
}

// Save writes the side-by-side picture under a number, and returns its name in the folder.
func (c Comparison) Save(folder *report.Folder, number int) (string, error) {
	name := fmt.Sprintf("%s/%04d.png", ComparisonsDir, number)
	content, err := picture.PNG(c.SideBySide())
	if err != nil {
		return "", err
	}
	return name, folder.Write(name, content)
}

// missing warns of the baselines that no image answers. Files given one by one are a choice, and need no warning.
func (p *progress) missing() {
	if slices.ContainsFunc(p.images, func(s source) bool { return slices.Contains(p.Paths, s.path) }) {
		return
	}
	for _, b := range p.baselines {
		if !slices.ContainsFunc(p.images, func(s source) bool { return paired(s, b) }) {
			p.record(findings.Subject{Image: p.Vault.Mask(filepath.ToSlash(b.path))}, source{}, []findings.Finding{{
				Kind: NoImage, Severity: findings.Warning, Message: p.Lang.Sprintf("No image answers this baseline"),
			}})
		}
	}
}
