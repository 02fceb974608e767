package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/cmd/rowtally/internal/display"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Compare the target with the source, row by row",
		Long: `Compare the target with the source, and show the rows that are missing, extra, changed or duplicated.
Beside a running "rowtally sync" the verdict is exact under writes; beside another pipeline, pass --settle.`,
		Example: `  rowtally verify --source mysql://app@old-db/shop --target mysql://app@new-db/shop
  rowtally verify job.sql --ignore-columns updated_at --settle 1m --report diff.html`,
	}
	compare := a.compareFlags(cmd)
	shard := shardFlag(cmd)
	resume := cmd.Flags().String("resume", "", "keep progress in this `FILE`, and continue an interrupted run from it")
	return a.jobCommand(cmd, func(ctx context.Context, j job.Job) error {
		options, err := compare()
		if err != nil {
			return err
		}
		options.Shard, options.Resume = *shard, *resume
		verification, err := checker.Verify(ctx, j, options)
		switch {
		case err == nil:
			return a.finish(reports.OfVerification(verification))
		case len(verification.Tables) > 0:
			return a.finishPartly(reports.OfVerification(verification), err)
		}
		return err
	}, load.Servers, load.Tables, load.Reading, load.State)
}

// compareFlags adds the flags that shape a comparison, and returns a way to read them.
func (a *app) compareFlags(cmd *cobra.Command) func() (checker.Options, error) {
	var o checker.Options
	flags := cmd.Flags()
	flags.BoolVar(&o.Pushdown, "pushdown", false, "have the servers compute digests, and fetch only ranges that differ; for slow links")
	flags.DurationVar(&o.Settle, "settle", 0, "recheck differing rows for this `DURATION`, while another pipeline catches up")
	flags.StringVar(&o.Where, "where", "", "compare only the rows that meet this SQL `CONDITION`")
	flags.StringSliceVar(&o.IgnoreColumns, "ignore-columns", nil, "`COLUMNS` to leave out: column, table.column or db.table.column")
	flags.BoolVar(&o.StrictSchema, "strict-schema", false, "count every schema difference as a difference")
	flags.IntVar(&o.Samples, "samples", checker.DefaultSamples, "keep at most `N` differing rows of each table for the result")
	return func() (checker.Options, error) {
		if o.Settle < 0 || o.Samples < 0 {
			return o, plainError{errors.New("--settle and --samples cannot be negative")}
		}
		if flags.Changed("where") && o.Where == "" { // an unset shell variable must not widen a repair
			return o, plainError{errors.New("--where: the condition is empty")}
		}
		if o.Samples == 0 {
			o.Samples = -1 // the checker's zero is its default
		}
		o.Log = a.log
		o.Observe = func(p checker.Progress) {
			a.display.Show(display.Progress{
				Phase: "verifying", Rows: p.Rows, Total: p.EstimatedRows,
				Detail: fmt.Sprintf("%d/%d tables, %d differences", p.TablesDone, p.Tables, p.Differences),
			})
		}
		return o, nil
	}
}
