package main

import (
	"testing"
)

func TestClientMCPRefusesBeforeAnythingStarts(t *testing.T) {
	h := newHome(t)
	h.write("rows.yaml", "oko: 1\nsteps:\n  - {action: assertTableRow, table: {}, row: {Город: Тверь}}\n")
	for words, args := range map[string][]string{
		"step 1: the clientmcp back end cannot do this: assertTableRow; use the bridge": {"--practice", "--testclient", "clientmcp"},
		"--testclient must be bridge or clientmcp":                                      {"--practice", "--testclient", "mcp"},
		"--testclient goes with --base or --practice":                                   {"--app", "true", "--testclient", "clientmcp"},
	} {
		p := h.start(append([]string{"run", "rows.yaml"}, args...)...)
		if _ = p.Wait(); p.ProcessState.ExitCode() != 2 || h.read("out/summary.json") != "" {
			t.Errorf("%q: exit code %d", args, p.ProcessState.ExitCode())
		}
		h.contains(p.output.String(), words)
	}
}

func TestReceiptOnBothBackEnds(t *testing.T) {
	long(t)
	for backEnd, whenLost := range map[string]int{"bridge": 1, "clientmcp": 4} {
		for _, file := range []string{"ours", "the bridge's"} {
			t.Run(backEnd+" "+file, func(t *testing.T) {
				args := []string{"demo", "--testclient", backEnd}
				if file != "ours" {
					args = []string{"run", shared(t, "examples/receipt.ui.json"), "--practice", "--testclient", backEnd}
				}
				h := newHome(t)
				h.start(args...).ends(0, "passed")
				h.start(append(args, "--fault", "lost-reference")...).ends(whenLost, "Контрагент")
			})
		}
	}
}
