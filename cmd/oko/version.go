package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"oko/internal/about"
	"oko/internal/lang"
	"oko/internal/report"
)

// versionReport is what `oko version` tells.
type versionReport struct {
	Version string `json:"version"`
	about.Build
	Formats formatVersions `json:"formats"`
}

type formatVersions struct {
	Scenario       int `json:"scenario"`
	Results        int `json:"results"`
	BridgeContract int `json:"bridgeContract"`
}

func (v versionReport) String() string {
	return lang.Sprintf("oko %s\ncommit:  %s\ngo:      %s %s\nformats: scenario %d, results %d, bridge contract %d\n",
		v.Version, cmp.Or(v.Commit, lang.Text("not recorded")), v.Go, v.System, v.Formats.Scenario, v.Formats.Results, v.Formats.BridgeContract)
}

// addVersion gives the root the version command and the --version flag.
func (c *cli) addVersion(root *cobra.Command) {
	build := about.This()
	v := versionReport{build.Version(), build, formatVersions{about.ScenarioFormat, about.ResultsFormat, about.BridgeContract}}
	root.Version = v.Version
	root.SetVersionTemplate(v.String())

	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: lang.Text("Print the release, its commit and the formats that it reads"),
		Args:  noArgs,
		RunE: func(*cobra.Command, []string) error {
			if !asJSON {
				c.printf("%s", v)
				return nil
			}
			written, err := report.JSON(v)
			c.printf("%s", written)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, lang.Text("print JSON"))
	root.AddCommand(cmd)
}
