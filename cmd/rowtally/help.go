package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/userfile"
)

const (
	helpWidth   = 120
	ownFlags    = "Flags"
	outputGroup = "Output"
)

// usage is cobra's, but with the flags in groups: a job has too many for one list.
func usage(cmd *cobra.Command) error {
	var text strings.Builder
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "Usage:\n  %s COMMAND [flags]\n\nCommands:\n", cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(&text, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
	} else {
		fmt.Fprintf(&text, "Usage:\n  %s\n", cmd.UseLine())
	}
	if cmd.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	for _, group := range []load.Group{ownFlags, load.Servers, load.Tables, load.Reading, load.Syncing, load.State, outputGroup} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SortFlags = false
		cmd.Flags().SortFlags = false
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if groupOf(cmd, flag) == group {
				flags.AddFlag(plain(flag))
			}
		})
		if flags.HasAvailableFlags() {
			fmt.Fprintf(&text, "\n%s:\n%s", group, flags.FlagUsagesWrapped(helpWidth))
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text.String())
	return err
}

// plain shows a switch as --name, not as --name[=true|false].
func plain(flag *pflag.Flag) *pflag.Flag {
	shown := *flag
	if flag.Value.Type() == "bool" {
		shown.Value, shown.NoOptDefVal, shown.DefValue = &choice{}, "", ""
	}
	return &shown
}

func groupOf(cmd *cobra.Command, flag *pflag.Flag) load.Group {
	switch group := flag.Annotations[load.GroupAnnotation]; {
	case group != nil:
		return load.Group(group[0])
	case flag.Name == "help" || cmd.Root().PersistentFlags().Lookup(flag.Name) != nil:
		return outputGroup
	}
	return ownFlags
}

// checkHelpTopics makes help on an unknown command an error, which cobra would only remark on.
func checkHelpTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topics []string) error {
		var known []string
		for _, cmd := range root.Commands() {
			known = append(known, cmd.Name())
		}
		if len(topics) > 0 && !slices.Contains(known, topics[0]) {
			return userfile.Unknown("command", topics[0], known)
		}
		return nil
	}
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
		if unknown.GetSpecifiedShortnames() != "" { // such as -pSECRET, so the rest stays unsaid
			err = fmt.Errorf("unknown flag -%s; long flags take two dashes", unknown.GetSpecifiedName())
		} else {
			err = userfile.Unknown("flag", "--"+unknown.GetSpecifiedName(), known)
		}
	}
	return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, strings.ToLower(value)) {
		return fmt.Errorf("expected one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = strings.ToLower(value)
	return nil
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "" }

// completeValues offers the shell the words that each flag takes.
func completeValues(cmd *cobra.Command) {
	offer := func(flag *pflag.Flag) {
		words := flag.Annotations[load.ChoicesAnnotation]
		if c, ok := flag.Value.(*choice); ok {
			words = c.allowed
		}
		if words != nil {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
		}
	}
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.SortFlags = false
		flags.VisitAll(offer)
	}
	for _, sub := range cmd.Commands() {
		completeValues(sub)
	}
}
