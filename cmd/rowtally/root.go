package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/cmd/rowtally/internal/display"
)

// app is what the commands share.
type app struct {
	stdin, stdout, stderr *os.File
	log                   *slog.Logger
	display               *display.Display
	output                output
	written               bool // the result has been written
	exitCode              int
}

// run executes one command line and returns its exit code.
func run(ctx context.Context, args []string) int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	a.display = display.New(a.stderr, display.Options{})
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return a.exitCode
	}
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		err = errors.New("interrupted before the end")
	}
	return a.fail(cmd, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rowtally",
		Short: "Keep MySQL tables in sync, and prove that they are",
		Long: `Rowtally keeps MySQL tables in sync, and proves that they are.

Exit codes: 0 equal, passed or done; 1 different, failed or blocked; 2 could not run or could not tell.`,
		Example: `  rowtally test
  rowtally sync --source mysql://app@old-db/shop --target mysql://app@new-db/shop --verify`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	logFormat := choice{value: "text", allowed: []string{"text", "json"}}
	var options display.Options
	flags := root.PersistentFlags()
	flags.Var(&logFormat, "log-format", "`FORMAT` of logs and progress on stderr: text or json")
	flags.BoolVarP(&options.Quiet, "quiet", "q", false, "log only warnings and errors")
	flags.BoolVarP(&options.Verbose, "verbose", "v", false, "log details too")
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		options.JSON, options.NoValues = logFormat.value == "json", a.output.noValues
		a.display = display.New(a.stderr, options)
		a.log = a.display.Log
		return a.output.check()
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.SetUsageFunc(usage)
	cobra.EnableCommandSorting = false
	root.AddCommand(
		a.testCommand(), a.fuzzCommand(), a.initCommand(),
		a.preflightCommand(), a.syncCommand(), a.verifyCommand(), a.repairCommand(), a.statusCommand(), a.resetCommand(), a.mergeCommand(),
	)
	completeValues(root)
	checkHelpTopics(root) // last: it merges flags, whose completions would then be registered twice
	return root
}

// release is set by the linker in a release build.
var release string

func version() string {
	info, ok := debug.ReadBuildInfo()
	if release != "" || !ok {
		return release
	}
	return info.Main.Version
}
