package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) resetCommand() *cobra.Command {
	return a.jobCommand(&cobra.Command{
		Use:   "reset",
		Short: "Forget the stored progress; the rows stay",
		Long:  "Forget the stored progress of the job's tables. The target's rows stay, so the next sync needs --existing truncate or keep.",
		Example: `  rowtally reset --source mysql://app@old-db/shop --target mysql://app@new-db/shop --tables orders
  rowtally reset job.sql`,
	}, func(ctx context.Context, j job.Job) error {
		report, err := engine.Reset(ctx, j)
		if err != nil {
			return err
		}
		return a.finish(reports.OfStatus("reset", report))
	}, load.Servers, load.Tables, load.State)
}
