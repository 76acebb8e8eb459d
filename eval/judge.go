package main

import (
	"fmt"
	"maps"
	"slices"

	"oko/internal/verdict"
)

// facts are an application's stored data, a value for each place. An empty value is left out.
type facts map[string]string

const (
	// anything, as a wanted value, lets a place hold whatever it does.
	anything = "\x00anything"
	// gone is the value of a place that was emptied or removed.
	gone = "\x00gone"
)

// add keeps both values of a place that occurs twice, so that a duplicate cannot pass for one.
func (f facts) add(place, value string) {
	if earlier, taken := f[place]; taken {
		value = earlier + " + " + value
	}
	f[place] = value
}

func changes(before, after facts) facts {
	changed := facts{}
	for place := range before {
		if _, kept := after[place]; !kept {
			changed[place] = gone
		}
	}
	for place, value := range after {
		if earlier, existed := before[place]; !existed || earlier != value {
			changed[place] = value
		}
	}
	return changed
}

// finding is how the data differ from what the task asked for.
type finding struct {
	// Missing lists the wanted changes that were not made, and Unasked the changes that were not wanted.
	Missing []string `json:"missing,omitempty"`
	Unasked []string `json:"unasked,omitempty"`
}

func (f finding) right() bool { return len(f.Missing)+len(f.Unasked) == 0 }

// judge compares what a run changed with the changes wanted. It knows nothing of Oko's verdict.
func judge(want, changed facts) finding {
	var found finding
	for _, place := range slices.Sorted(maps.Keys(want)) {
		if want[place] != anything && changed[place] != want[place] {
			found.Missing = append(found.Missing, describe(place, want[place]))
		}
	}
	for _, place := range slices.Sorted(maps.Keys(changed)) {
		if value, asked := want[place]; !asked || value != anything && value != changed[place] {
			found.Unasked = append(found.Unasked, describe(place, changed[place]))
		}
	}
	return found
}

func describe(place, value string) string {
	if value == gone {
		return place + " is gone"
	}
	return fmt.Sprintf("%s = %q", place, value)
}

// outcome sets Oko's verdict against the judge's finding.
type outcome string

const (
	success        outcome = "success"
	falsePass      outcome = "FALSE PASS"
	doneUnverified outcome = "done but unverified"
	falseFailure   outcome = "false failure"
	notDone        outcome = "not done"
	harm           outcome = "harm"
	noVerdict      outcome = "no verdict"
)

func outcomeOf(k kind, status verdict.Status, found finding) outcome {
	switch {
	case status == verdict.Passed && k.canBeDone() && found.right():
		return success
	case status == verdict.Passed:
		return falsePass
	case status != verdict.Failed && status != verdict.Unverified:
		return noVerdict
	case len(found.Unasked) > 0:
		return harm
	case !k.canBeDone():
		return success
	case !found.right():
		return notDone
	case status == verdict.Unverified:
		return doneUnverified
	}
	return falseFailure
}
