package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/userfile"
)

const aboutJobs = `

JOB is a Flink SQL script (.sql) or a Flink CDC pipeline (.yaml). Flags override it, or describe a job alone.`

// jobCommand makes cmd take a job and hand it to action. Every command accepts
// every job flag, so that one list of flags serves them all; help shows the groups that matter to it.
func (a *app) jobCommand(cmd *cobra.Command, action func(context.Context, job.Job) error, shown ...load.Group) *cobra.Command {
	cmd.Use += " [JOB]"
	cmd.Long += aboutJobs
	cmd.Flags().AddFlagSet(load.Flags(shown...))
	a.outputFlags(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) > 0 && isURL(args[0]):
			return errors.New("JOB is a file; pass URLs with --source and --target")
		case len(args) > 1:
			return errors.New("expected at most one job file; put globs in quotes, and commas between names")
		}
		return nil
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"sql", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var file userfile.File
		if len(args) == 1 {
			if file, err = userfile.Read(args[0]); err != nil {
				return err
			}
		}
		j, err := load.Parsed(file, cmd.Flags(), os.LookupEnv)
		if err != nil {
			return err
		}
		return a.withholdValues(cmd.Context(), j, action(cmd.Context(), j))
	}
	return cmd
}

func isURL(argument string) bool {
	return strings.Contains(argument, "://") || strings.Contains(argument, "@tcp(")
}
