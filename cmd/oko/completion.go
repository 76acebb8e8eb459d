package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"oko/desktop"
	"oko/internal/config"
	"oko/internal/family"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/practice"
)

// flagChoices lists the values of the flags that take one of a few words.
func flagChoices() map[string][]string {
	var families []string
	for _, f := range family.All() {
		families = append(families, string(f))
	}
	return map[string][]string{
		"desktop":    {desktop.Hidden.String(), desktop.Current.String()},
		"family":     families,
		"fault":      practice.Faults(),
		"lang":       {string(lang.English), string(lang.Russian)},
		"testclient": {onec.BridgeBackEnd, onec.ClientMCP},
	}
}

// addCompletions tells the shells' scripts, which cobra writes, what to offer for arguments and for flags' values.
func (c *cli) addCompletions(root *cobra.Command) {
	anyPath := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	folder := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	data := cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	picture := cobra.FixedCompletions([]string{"png", "jpg", "jpeg", "bmp"}, cobra.ShellCompDirectiveFilterFileExt)

	arguments := map[string]cobra.CompletionFunc{
		"look": picture, "plan": anyPath, "report": folder, "review": picture, "run": data, "validate": data,
	}
	flags := map[string]cobra.CompletionFunc{
		"base":  c.completeBases,
		"check": data, "config": data, "practice": data, "worker-config": data,
		"folder": folder, "previous": folder, "rerun-failed": folder,
		"app": anyPath, "baseline": picture, "bundle": anyPath, "out": anyPath, "rules": anyPath, "save": anyPath,
	}
	for name, values := range flagChoices() {
		flags[name] = cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}

	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, cmd := range root.Commands() {
		cmd.ValidArgsFunction = arguments[cmd.Name()]
		for name, complete := range flags {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // no command has every flag
		}
	}
}

func (c *cli) completeBases(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	file, _ := cmd.Flags().GetString("config")
	settings, _ := config.Load(file) // the command itself will say what is wrong with it
	names := onec.BaseNames(settings.Bases, settings.Databases, onec.ThisHost(c.lookupEnv))
	// The shells read a name a line, and take what follows a tab for its description.
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.ContainsFunc(name, unicode.IsControl) })
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
