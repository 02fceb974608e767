package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) preflightCommand() *cobra.Command {
	return a.jobCommand(&cobra.Command{
		Use:   "preflight",
		Short: "Say whether a job will work, and what it would do",
		Long:  "Check both servers and every table, and write nothing. Each finding comes with its fix; a blocker gives exit code 1.",
		Example: `  rowtally preflight --source mysql://app@old-db/shop --target mysql://app@new-db/shop
  rowtally preflight job.sql --report preflight.html`,
	}, func(ctx context.Context, j job.Job) error {
		report, err := preflight.Run(ctx, j)
		if err != nil {
			return err
		}
		return a.finish(reports.OfPreflight(report))
	})
}
