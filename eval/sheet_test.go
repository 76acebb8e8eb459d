package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"oko/internal/report"
)

func sheetOf(folder string, successes int, others ...outcome) sheet {
	s := sheet{StepBack: true}
	for i, o := range append(slices.Repeat([]outcome{success}, successes), others...) {
		s.Results = append(s.Results, result{
			Task: allTasks[i].name, Outcome: o, Steps: 3, Calls: 2, Tokens: report.Tokens{Prompt: 100, Completion: 10}, Folder: fmt.Sprint(folder, i),
		})
	}
	return s
}

func TestTheTarget(t *testing.T) {
	cutShort := sheetOf("", 20)
	cutShort.Unfinished = []string{"zenity-form"}
	for name, s := range map[string]sheet{
		"below 90%": sheetOf("", 21, notDone, doneUnverified, noVerdict), "a false pass": sheetOf("", 23, falsePass), "cut short": cutShort, "empty": {},
	} {
		if s.onTarget() {
			t.Errorf("%s is on target", name)
		}
	}
	if !sheetOf("", 9, falseFailure).onTarget() {
		t.Error("90% is off target")
	}
}

func TestPartsAddUp(t *testing.T) {
	first, second, without := t.TempDir(), t.TempDir(), t.TempDir()
	guessed := sheetOf(second, 1, falsePass)
	guessed.Results[1].Tokens.Estimated, guessed.Results[1].Judge.Missing, guessed.Unfinished = true, []string{"the city"}, []string{"zenity-form"}
	for folder, s := range map[string]sheet{first: sheetOf(first, 2), second: guessed, without: {}} {
		if err := s.save(folder); err != nil {
			t.Fatal(err)
		}
	}
	all, err := merge([]string{first, second})
	var text strings.Builder
	if err != nil || all.print(&text) != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Success: 3 of 5 (60%)", "False passes: 1", "missing: the city", "Steps: 12; calls: 8; tokens: 400 in, 40 out", "estimates", "Unfinished: zenity-form",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &text)
		}
	}
	for _, folders := range [][]string{{first, first}, {first, without}, {first, t.TempDir()}, nil} {
		if _, err := merge(folders); err == nil {
			t.Errorf("%q were added up", folders)
		}
	}
}

func TestShardsHoldEveryTaskOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, shard := range []string{"1/3", "2/3", "3/3"} {
		part, err := choose("", false, shard)
		if err != nil || len(part) != len(allTasks)/3 {
			t.Fatalf("%s: %d tasks, %v", shard, len(part), err)
		}
		for _, chosen := range part {
			seen[chosen.name] = true
		}
	}
	if hard, _ := choose("", true, "1/1"); len(seen) != len(allTasks) || len(hard) != 5 {
		t.Errorf("%d tasks, %d hard", len(seen), len(hard))
	}
	for _, bad := range [][2]string{{"(", "1/1"}, {"nothing", "1/1"}, {"", "0/3"}, {"", "4/3"}, {"", "1/3x"}} {
		if _, err := choose(bad[0], false, bad[1]); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
