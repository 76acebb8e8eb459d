package explore

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"oko/internal/secret"
	"oko/scenarios"
)

// proofsWeighed bounds the texts that are tried as a screen's proof.
const proofsWeighed = 4

// proofOf returns a text that the current view surely shows and the one before it surely did not, or "".
func (w *walker) proofOf(ctx context.Context, s *screen) (string, error) {
	var texts []string
	if s.Layer != menu && s.Layer != message {
		texts = append(texts, strings.Trim(s.Name, "… "))
		if w.attempt != nil {
			// A long caption is likelier to be this screen's alone.
			fresh := s.missing(w.attempt.screen.shape)
			slices.SortStableFunc(fresh, func(a, b string) int { return letters(b) - letters(a) })
			texts = append(texts, fresh...)
		}
	}
	for _, text := range texts[:min(len(texts), proofsWeighed)] {
		if letters(text) < 4 {
			continue
		}
		match, err := w.work.Reader.Find(ctx, w.now.frame, text)
		shown := match.Found
		if shown && w.attempt != nil {
			match, err = w.work.Reader.Find(ctx, w.attempt.before.frame, text)
			shown = !match.Found
		}
		if shown || err != nil {
			return text, err
		}
	}
	return "", nil
}

// smoke returns scenarios that together open every screen that has a proof, and check each on the way.
func (w *walker) smoke() (files []*scenarios.File) {
	passed := map[*screen]bool{}
	for _, s := range slices.Backward(w.Screens) {
		chain := w.chain(s)
		if passed[s] || s.Proof == "" || slices.ContainsFunc(chain, func(on *screen) bool { return on.Layer == message && on.ID != 0 }) {
			continue
		}
		var steps []scenarios.Step
		for _, on := range chain {
			if passed[on] = true; on.ID != 0 {
				steps = append(steps, w.via(on).Steps...)
			}
			if on.Proof != "" && (on.ID != 0 || on == s) {
				steps = append(steps, scenarios.Step{Action: scenarios.AssertText, Expectation: scenarios.Expectation{Text: on.Proof}})
			}
		}
		path := fmt.Sprintf("%s/%03d-%s.yaml", smokeDir, s.ID, w.slug(w.label(s)))
		files = append(files, &scenarios.File{Path: path, UI: w.scenarioOf(w.label(s), steps, w.oneC)})
	}
	return files
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN]+`)

func (w *walker) slug(text string) string {
	name := []rune(unsafeInName.ReplaceAllString(w.work.Vault.MaskReading(text), "-"))
	return strings.Trim(string(name[:min(len(name), 50)]), "-")
}

// masked returns a copy of a value with no secret in its texts, which were read from the screen.
func masked[T any](vault *secret.Vault, value T) (T, error) {
	return secret.FillIn(value, func(text string) (string, error) { return vault.MaskReading(text), nil })
}

func (w *walker) storeScenario(file *scenarios.File) error {
	file, err := masked(w.work.Vault, file)
	var text []byte
	if err == nil {
		text, err = file.Encode()
	}
	if err != nil {
		return err
	}
	return w.work.Folder.Write(file.Path, text)
}
