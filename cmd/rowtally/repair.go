package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/cmd/rowtally/internal/display"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) repairCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repair",
		Short: "Print the SQL that makes the target right, or run it",
		Long: `Compare as verify does, and print the SQL that makes the target right. Nothing is written without --apply,
which shows the row counts, asks, runs the SQL and verifies again. The source is never written.`,
		Example: `  rowtally repair --source mysql://app@old-db/shop --target mysql://app@new-db/shop > fix.sql
  rowtally repair job.sql --apply --yes --sql applied.sql`,
	}
	var r repairFlags
	cmd.Flags().BoolVar(&r.apply, "apply", false, "run the SQL on the target, and verify again")
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask before applying; needed without a terminal")
	cmd.Flags().StringVar(&r.script, "sql", "", "write the SQL to this new `FILE`, also with --apply")
	_, compare := a.compareFlags(cmd)
	return a.jobCommand(cmd, func(ctx context.Context, j job.Job) error {
		options, err := compare()
		if err != nil {
			return err
		}
		return a.repair(ctx, j, options, r)
	}, load.Servers, load.Tables, load.Reading, load.State)
}

type repairFlags struct {
	apply, yes bool
	script     string
}

func (a *app) repair(ctx context.Context, j job.Job, compare checker.Options, flags repairFlags) (err error) {
	if flags.apply && !flags.yes && !display.Terminal(a.stdin) {
		return plainError{errors.New("--apply asks before it writes, and there is no terminal to ask on; pass --yes")}
	}
	options := checker.RepairOptions{Options: compare, Apply: flags.apply}
	if !flags.yes {
		options.Confirm = func(r result.Repair) (bool, error) { return a.confirm(ctx, j, r) }
	}
	var script strings.Builder
	switch {
	case flags.script != "":
		file, createErr := os.OpenFile(flags.script, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if createErr != nil {
			return plainError{fmt.Errorf("--sql: %w", createErr)}
		}
		defer func() { err = errors.Join(err, closeScript(file)) }()
		options.Script = file
	case flags.apply || a.output.noValues:
	case a.output.json():
		options.Script = &script
	default:
		options.Script, a.output.textToStderr = a.display.Beside(a.stdout), true
	}
	repair, err := checker.Repair(ctx, j, options)
	doc := reports.OfRepair(repair)
	doc.SQL = script.String()
	switch {
	case err == nil:
		return a.finish(doc)
	case repair.Applied:
		return a.finishPartly(doc, err)
	}
	return err
}

// closeScript leaves no empty file behind, which would block the next attempt.
func closeScript(file *os.File) error {
	info, err := file.Stat()
	if err = errors.Join(err, file.Close()); err == nil && info.Size() == 0 {
		return os.Remove(file.Name())
	}
	return err
}

func (a *app) confirm(ctx context.Context, j job.Job, repair result.Repair) (bool, error) {
	a.display.Done()
	repair = *a.prepare(reports.OfRepair(repair)).Repair
	for _, table := range repair.Tables {
		fmt.Fprintf(a.stderr, "%s: %d to insert, %d to update, %d to delete\n", display.Printable(table.Target), table.Inserts, table.Updates, table.Deletes)
	}
	for _, warning := range repair.Warnings {
		fmt.Fprintln(a.stderr, "Warning:", display.Printable(warning))
	}
	fmt.Fprintf(a.stderr, "Apply this to %s? [y/N] ", j.Target)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n') // the end of input is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
