package main

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"text/tabwriter"
	"text/template"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"oko/internal/config"
	"oko/internal/lang"
	_ "oko/internal/lang/russian" // the catalogue
	"oko/internal/strictyaml"
)

func addLanguageFlag(root *cobra.Command) {
	root.PersistentFlags().String("lang", "", lang.Text("`LANGUAGE` of the messages, ru or en (default: lang in oko.yaml, or the locale's)"))
}

// chooseLanguage sets the language by --lang, else by oko.yaml, else by the locale. It comes before the commands are
// made and their flags are checked, so that help and complaints are in that language too.
func (c *cli) chooseLanguage(args []string) error {
	cmd, rest, _ := c.root().Find(args) // an unknown command leaves the root
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(cmd.Flags())
	flags.AddFlagSet(cmd.Root().PersistentFlags())
	flags.BoolP("help", "h", false, "")
	flags.ParseErrorsAllowlist.UnknownFlags = true
	given := map[string]string{}
	_ = flags.ParseAll(rest, func(f *pflag.Flag, value string) error { // the command itself will say what is wrong
		given[f.Name] = value
		return nil
	})
	settings, _ := config.Load(given["config"]) // likewise

	var err error
	language := cmp.Or(settings.Lang, lang.OfLocale(c.getenv))
	// While a shell is completing it, the value is half typed.
	if name, ok := given["lang"]; ok && !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		err = language.UnmarshalText([]byte(name))
	}
	lang.Use(language)
	return err
}

// translateCobra replaces what cobra itself says in help and about bad usage. It returns the complaint about an
// unknown command, for which cobra has no hook.
func translateCobra(root *cobra.Command, args []string) error {
	if lang.Current() == lang.English {
		return nil
	}
	cobra.AddTemplateFuncs(template.FuncMap{"translate": translator(usageWords).Replace, "align": alignFlags})
	root.SetUsageTemplate(translator(usageHeadings).Replace(strings.NewReplacer(
		".UseLine", ".UseLine | translate", ".FlagUsages", ".FlagUsages | translate | align").Replace(root.UsageTemplate())))
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return flagError(err) })
	translateOwnCommands(root)
	translateOwnFlags(root)

	if _, _, err := root.Find(args); err != nil && !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return unknownCommand(root, args)
	}
	return nil
}

var (
	usageHeadings = lang.Words[string]{
		"Usage:", "Examples:", "Available Commands:", "Global Flags:", "Flags:", "[command]",
		`Use "{{.CommandPath}} [command] --help" for more information about a command.`,
	}
	usageWords = lang.Words[string]{"[flags]", "(default ", " duration  ", `[="the last run"]`}
)

func translator(words lang.Words[string]) *strings.Replacer {
	var pairs []string
	for _, word := range words {
		pairs = append(pairs, word, words.In(lang.Current(), word))
	}
	return strings.NewReplacer(pairs...)
}

var flagColumn = regexp.MustCompile(`(?m)^( +-.*?\S) {2,}`)

// alignFlags lines the descriptions up by letters, where pflag has counted bytes.
func alignFlags(usages string) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	_, _ = table.Write([]byte(flagColumn.ReplaceAllString(usages, "$1\t"))) // a Builder never fails
	_ = table.Flush()
	return out.String()
}

func translateOwnCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Use, help.Short, help.Long = lang.Text("help [command]"), lang.Text("Help about any command"), ""

	completion, _, _ := root.Find([]string{"completion"})
	completion.Short, completion.Long = lang.Text("Generate the autocompletion script for the specified shell"), ""
	for _, shell := range completion.Commands() {
		shell.Short = lang.Sprintf("Generate the autocompletion script for %s", shell.Name())
		shell.Long = lang.Sprintf("%s.\n\ndocs/install.md says where to put it.", shell.Short)
		shell.Flags().Lookup("no-descriptions").Usage = lang.Text("disable completion descriptions")
	}
}

func translateOwnFlags(cmd *cobra.Command) {
	cmd.InitDefaultHelpFlag()
	cmd.Flags().Lookup("help").Usage = lang.Sprintf("help for %s", cmd.Name())
	if cmd.InitDefaultVersionFlag(); cmd.Version != "" {
		cmd.Flags().Lookup("version").Usage = lang.Sprintf("version for %s", cmd.Name())
	}
	for _, sub := range cmd.Commands() {
		translateOwnFlags(sub)
	}
}

func unknownCommand(root *cobra.Command, args []string) error {
	root.FParseErrWhitelist.UnknownFlags = true
	if err := root.ParseFlags(args); err != nil {
		return flagError(err)
	}
	var known []string
	for _, cmd := range root.Commands() {
		known = append(known, cmd.Name())
	}
	name := root.Flags().Arg(0)
	return lang.Errorf("unknown command %q%s", name, strictyaml.DidYouMean(name, known))
}

func flagError(err error) error {
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if short := e.GetSpecifiedShortnames(); short != "" {
			return lang.Errorf("unknown flag: %s", "-"+short)
		}
		return lang.Errorf("unknown flag: %s", "--"+e.GetSpecifiedName())
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return lang.Errorf("flag needs an argument: --%s", e.GetFlag().Name)
	}
	if e, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return lang.Errorf("bad flag syntax: %s", e.GetSpecifiedFlag())
	}
	e, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	switch e.GetFlag().Value.Type() {
	case "duration":
		return lang.Errorf("--%s takes a length of time, such as 90s or 15m, not %q", e.GetFlag().Name, e.GetValue())
	case "int", "int64":
		return lang.Errorf("--%s takes a whole number, not %q", e.GetFlag().Name, e.GetValue())
	}
	return lang.Errorf("--%s cannot be %q", e.GetFlag().Name, e.GetValue())
}

// The checks of a command's arguments are cobra's, word for word, as messages.

func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return lang.Errorf("unknown command %q for %q", args[0], cmd.CommandPath())
	}
	return nil
}

func oneArg(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return lang.Errorf("accepts 1 arg(s), received %d", len(args))
	}
	return nil
}

func someArgs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return lang.Errorf("requires at least 1 arg(s), only received 0")
	}
	return nil
}
