package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/cmd/rowtally/internal/metrics"
	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) syncCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Copy the tables, then follow the binlog",
		Long: `Copy the tables, then follow the source's binlog until stopped. Progress is stored on the target with the rows,
so the same command resumes after a stop or a crash.`,
		Example: `  rowtally sync --source mysql://app@old-db/shop --target mysql://app@new-db/shop --verify
  rowtally sync --source mysql://app@db/shop --target mysql://app@db/shop \
      --tables user --rename user=user_new --upsert-key user=id,username
  rowtally sync job.sql --metrics-address 127.0.0.1:9187 --log-format json`,
	}
	once := cmd.Flags().Bool("once", false, "exit once the target has caught up")
	verify := cmd.Flags().Bool("verify", false, "catch up, compare the target with the source, and exit with the verdict")
	address := cmd.Flags().String("metrics-address", "", "serve /metrics, /healthz and /readyz on this `HOST:PORT`")
	comparing, compare := a.compareFlags(cmd)
	return a.jobCommand(cmd, func(ctx context.Context, j job.Job) error {
		check, err := compare()
		comparing.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed && !*verify {
				err = plainError{fmt.Errorf("--%s shapes the comparison, not the sync, so it needs --verify", flag.Name)}
			}
		})
		if err != nil {
			return err
		}
		for _, option := range j.Unused {
			if name, reason, overruled := strings.Cut(option, " ("); overruled {
				a.log.Warn("an option of the job file is ignored", "option", name, "since", strings.TrimSuffix(reason, ")"))
			}
		}
		watch := &watcher{display: a.display, copied: make(chan struct{})}
		if *address != "" {
			server, err := metrics.Serve(*address, watch.latest)
			if err != nil {
				return plainError{fmt.Errorf("--metrics-address: %w", err)}
			}
			defer server.Close()
			a.log.Info("serving metrics", "address", server.Addr)
		}
		if *verify {
			return a.syncAndVerify(ctx, j, watch, check)
		}
		report, err := engine.Run(ctx, j, engine.Options{Once: *once, Log: a.log, Observe: watch.observe})
		if err != nil {
			return err
		}
		return a.finish(reports.OfSync(report, nil))
	})
}

// syncAndVerify keeps the sync running while the checker reads. Only then can
// the checker hold it at one position, and be exact while the source is written.
func (a *app) syncAndVerify(ctx context.Context, j job.Job, watch *watcher, check checker.Options) error {
	if err := checker.Check(ctx, j, check); err != nil {
		return err
	}
	follows := slices.ContainsFunc(j.Flows, func(f job.Flow) bool { return f.Snapshot.Mode.Follows() })
	options := engine.Options{Once: !follows, Log: a.log, Observe: watch.observe}
	if !follows {
		report, err := engine.Run(ctx, j, options)
		if err != nil {
			return err
		}
		verification, err := checker.Verify(ctx, j, check)
		return a.finishCompared(reports.OfSync(report, &verification), err)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var verification result.Verification
	var verifyErr error
	var checking sync.WaitGroup
	checking.Go(func() {
		defer stop()
		verification, verifyErr = verifyWhenCaughtUp(running, j, watch, check)
	})
	report, err := engine.Run(running, j, options)
	stop()
	checking.Wait()
	if err != nil {
		return err
	}
	return a.finishCompared(reports.OfSync(report, &verification), verifyErr)
}

func verifyWhenCaughtUp(ctx context.Context, j job.Job, watch *watcher, check checker.Options) (result.Verification, error) {
	// Until this run has done its copying, the stored progress may be an earlier run's.
	select {
	case <-watch.copied:
	case <-ctx.Done():
		return result.Verification{}, fmt.Errorf("the sync stopped before it caught up: %w", ctx.Err())
	}
	if _, err := engine.Wait(ctx, j); err != nil {
		return result.Verification{}, err
	}
	watch.hidden.Store(true)
	return checker.Verify(ctx, j, check)
}
