package prompt

import (
	"image"
	"strings"
)

// Review is a request for a model's opinion of one screenshot.
type Review struct {
	// Space is the range of the model's coordinates.
	Space image.Point
	// Checklist asks about 1C's interface conventions.
	Checklist bool
	// Rules are the user's own, which the reply names as U1, U2 and so on.
	Rules    []string
	Question string
	// Known is what code has found already.
	Known   []string
	Russian bool
	// Complaint says why the last reply could not be used.
	Complaint string
	// Frame is the screenshot, as PNG.
	Frame []byte
}

// BuildReview returns the messages of the request.
func BuildReview(r Review) ([]Message, error) {
	type rule struct {
		Number int
		Text   string
	}
	data := struct {
		Review
		Numbered []rule
	}{Review: r}
	for i, text := range r.Rules {
		data.Numbered = append(data.Numbered, rule{i + 1, text})
	}
	var b builder
	for _, part := range [][2]string{{"system", "review-system.txt"}, {"user", "review-task.txt"}} {
		var out strings.Builder
		if err := templates.ExecuteTemplate(&out, part[1], data); err != nil {
			return nil, err
		}
		b.text(part[0], strings.TrimSpace(out.String()))
	}
	b.image(r.Frame)
	return b.messages, nil
}
