package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/checker"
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
	_, compare := a.compareFlags(cmd)
	shard := shardFlag(cmd)
	resume := cmd.Flags().String("resume", "", "keep progress in this `FILE`, and continue an interrupted run from it")
	return a.jobCommand(cmd, func(ctx context.Context, j job.Job) error {
		options, err := compare()
		if err != nil {
			return err
		}
		options.Shard, options.Resume = *shard, *resume
		verification, err := checker.Verify(ctx, j, options)
		return a.finishCompared(reports.OfVerification(verification), err)
	}, load.Servers, load.Tables, load.Reading, load.State)
}
