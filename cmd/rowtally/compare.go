package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/cmd/rowtally/internal/display"
	"github.com/rowtally/rowtally/reports"
)

// compareFlags adds the flags that shape a comparison. It returns them, and a way to read them.
func (a *app) compareFlags(cmd *cobra.Command) (*pflag.FlagSet, func() (checker.Options, error)) {
	var o checker.Options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.BoolVar(&o.Pushdown, "pushdown", false, "have the servers compute digests, and fetch only ranges that differ; for slow links")
	flags.DurationVar(&o.Settle, "settle", 0, "recheck differing rows for this `DURATION`, while another pipeline catches up")
	flags.StringVar(&o.Where, "where", "", "compare only the rows that meet this SQL `CONDITION`")
	flags.StringSliceVar(&o.IgnoreColumns, "ignore-columns", nil, "`COLUMNS` to leave out: column, table.column or db.table.column")
	flags.BoolVar(&o.StrictSchema, "strict-schema", false, "count every schema difference as a difference")
	flags.IntVar(&o.Samples, "samples", checker.DefaultSamples, "keep at most `N` differing rows of each table for the result")
	cmd.Flags().AddFlagSet(flags)
	return flags, func() (checker.Options, error) {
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

// finishCompared writes a comparison's result, as far as it got.
func (a *app) finishCompared(doc reports.Document, err error) error {
	switch {
	case err == nil:
		return a.finish(doc)
	case len(doc.Verification.Tables) > 0:
		return a.finishPartly(doc, err)
	}
	return err
}
