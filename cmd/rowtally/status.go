package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the phase, position and lag of each table",
		Long: `Show the progress that is stored on the target. With --wait, first wait until a running sync has reached
the position that the source has now; if the time runs out, the exit code is 2.`,
		Example: `  rowtally status --source mysql://app@old-db/shop --target mysql://app@new-db/shop
  rowtally status job.sql --wait 2m && echo "ready to cut over"`,
	}
	wait := cmd.Flags().Duration("wait", 0, "wait up to this `DURATION` for the sync to catch up")
	return a.jobCommand(cmd, func(ctx context.Context, j job.Job) error {
		if cmd.Flags().Changed("wait") {
			return a.wait(ctx, j, *wait)
		}
		report, err := engine.Status(ctx, j)
		if err != nil {
			return err
		}
		return a.finish(reports.OfStatus("status", report))
	}, load.Servers, load.Tables, load.State)
}

func (a *app) wait(ctx context.Context, j job.Job, limit time.Duration) error {
	if limit <= 0 {
		return plainError{errors.New("--wait: expected a duration above zero, such as 2m")}
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	report, err := engine.Wait(limited, j)
	if err == nil {
		return a.finish(reports.OfStatus("status", report))
	}
	if ctx.Err() != nil || limited.Err() == nil {
		return err
	}
	if report, err = engine.Status(ctx, j); err != nil {
		return err
	}
	err = fmt.Errorf("the target did not catch up with the source within %s", limit)
	for _, table := range report.Tables {
		if !table.Running {
			err = fmt.Errorf("%w: no sync is running for %s; start rowtally sync", err, table.Source)
			break
		}
	}
	return a.finishPartly(reports.OfStatus("status", report), plainError{err})
}
