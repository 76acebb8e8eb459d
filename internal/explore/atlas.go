package explore

import (
	"image"
	"slices"
	"time"

	"oko/scenarios"
)

// atlas is map.json: all that walks have learnt of one application.
type atlas struct {
	Version int    `json:"version"`
	Target  string `json:"target"`
	// Complete is set if nothing was left to try.
	Complete bool `json:"complete"`
	// Prelude closes what the application shows at its start, and StartSeconds is how long the start took.
	Prelude      []scenarios.Step `json:"prelude,omitempty"`
	StartSeconds float64          `json:"startSeconds"`
	// Screens begin with the one that the application starts on.
	Screens  []*screen  `json:"screens"`
	Objects  []object   `json:"objects,omitempty"`
	Findings []*finding `json:"findings"`
	Made     []*made    `json:"made,omitempty"`
}

const atlasVersion = 1

// screen is a form, a page of one, a menu or a message.
type screen struct {
	ID int `json:"id"`
	shape
	// Parent's move number Via first led here. The first screen has neither.
	Parent int `json:"parent"`
	Via    int `json:"via"`
	// Page is the tab that shows it, if that is not the form's first.
	Page string `json:"page,omitempty"`
	// Scope is equal for screens whose commands of one caption are one command.
	Scope string `json:"scope"`
	// Proof is a text that it shows, whatever the data, and its parent does not.
	Proof   string  `json:"proof,omitempty"`
	Picture string  `json:"picture"`
	Moves   []*move `json:"moves"`

	// wanted is set where the model went for the goal.
	wanted bool
}

// moveKind says how a move is made.
type moveKind string

const (
	press     moveKind = "press"
	openRow   moveKind = "row"
	choose    moveKind = "choice"
	probeRow  moveKind = "cells"
	turnPage  moveKind = "tab"
	written   moveKind = "steps"
	openLink  moveKind = "link"
	saveTrial moveKind = "write"
)

// move is something to try on a screen.
type move struct {
	Kind    moveKind    `json:"kind"`
	Caption string      `json:"caption"`
	At      image.Point `json:"at"`
	// Key is equal for one command on several screens of a form.
	Key string `json:"key"`
	// Steps repeat it. Most moves get them when they are tried.
	Steps []scenarios.Step `json:"steps,omitempty"`
	Tried bool             `json:"tried,omitempty"`
	// Skipped says why it was not tried, and Detail may add to that.
	Skipped reason `json:"skipped,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// To is the screen that it led to.
	To *int `json:"to,omitempty"`
	// Faulty is set if it ended in an error.
	Faulty bool `json:"faulty,omitempty"`

	// barred is this walk's own reason against it, once judged.
	barred *reason
	misses int
}

// chain lists the screens from the first one to s.
func (a *atlas) chain(s *screen) []*screen {
	chain := []*screen{s}
	for s.ID != 0 {
		s = a.Screens[s.Parent]
		chain = append(chain, s)
	}
	slices.Reverse(chain)
	return chain
}

func (a *atlas) via(s *screen) *move { return a.Screens[s.Parent].Moves[s.Via] }

// distance counts the moves back from one screen and on to another.
func (a *atlas) distance(from, to *screen) int {
	up, down := a.chain(from), a.chain(to)
	shared := 0
	for shared < min(len(up), len(down)) && up[shared] == down[shared] {
		shared++
	}
	return len(up) + len(down) - 2*shared
}

// shortest returns the fewest known steps from the start to a screen.
func (a *atlas) shortest(to *screen) []scenarios.Step {
	ways := map[int][]scenarios.Step{0: {}}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, m := range a.Screens[queue[0]].Moves {
			if m.To == nil {
				continue
			}
			if known, reached := ways[*m.To]; !reached || len(ways[queue[0]])+len(m.Steps) < len(known) {
				ways[*m.To], queue = slices.Concat(ways[queue[0]], m.Steps), append(queue, *m.To)
			}
		}
	}
	return ways[to.ID]
}

// roughly is the likeness at which a screen is still found again, with a message panel or another row in it.
const roughly = 0.6

// recognise returns the screen most like a shape, if it is at least so alike. Among equals the expected one wins.
func (a *atlas) recognise(s shape, least float64, expected *screen) *screen {
	var best *screen
	for _, known := range a.Screens {
		if like := known.likeness(s); like > least || like == least && (best == nil || known == expected) {
			best, least = known, like
		}
	}
	return best
}

func (a *atlas) startTime() time.Duration {
	return time.Duration(a.StartSeconds * float64(time.Second))
}

// label names a screen for people.
func (a *atlas) label(s *screen) string {
	switch {
	case s.Layer == menu && s.ID != 0:
		return a.label(a.Screens[s.Parent]) + " › " + a.via(s).Caption
	case s.Page != "":
		return s.Name + " › " + s.Page
	case s.Layer == message && len(s.Marks) > 0 && s.Marks[0].Caption != "":
		return excerptOf(s.Marks[0].Caption)
	case s.Name == "" && s.ID != 0:
		return a.via(s).Caption
	}
	return s.Name
}
