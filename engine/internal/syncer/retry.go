package syncer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/engine/view"
)

// Sync is one run of a job, over all its attempts.
type Sync struct {
	job   job.Job
	once  bool
	log   *slog.Logger
	board *board
	// connected says that both servers have answered; before that, a failure is the user's to fix.
	connected bool
	// started says that what the job asks for at each start has been stored.
	started bool
}

// errReplan asks for a new attempt at once.
var errReplan = errors.New("the tables must be planned again")

// Run syncs until the context ends or, with once, until the target has caught up.
func Run(ctx context.Context, j job.Job, once bool, log *slog.Logger, observe func(status.Report)) (status.Report, error) {
	s := &Sync{job: j.WithDefaults(), once: once, log: log, board: newBoard(observe)}
	stop := s.board.start()
	err := s.retry(ctx)
	stop()
	if ctx.Err() != nil && err != nil {
		if err = nil; once {
			err = fmt.Errorf("stopped before the target had caught up; the progress is stored: %w", context.Cause(ctx))
		}
	}
	return s.board.report(), err
}

func (s *Sync) retry(ctx context.Context) error {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 1.7, MaxInterval: 15 * time.Second}
	pauses.Reset()
	for failures := 0; ; {
		commits := s.board.commits.Load()
		err := s.attempt(ctx)
		if errors.Is(err, errReplan) {
			continue
		}
		if err == nil || ctx.Err() != nil || !s.connected || !transient(err) {
			return err
		}
		if s.board.commits.Load() > commits {
			failures = 0
			pauses.Reset()
		}
		if failures++; failures > s.job.MaxRetries {
			return fmt.Errorf("gave up after %d attempts without progress: %w", failures, err)
		}
		pause := pauses.NextBackOff()
		s.log.Warn("retrying from the stored progress", "in", pause.Round(time.Millisecond), "error", err)
		s.board.retrying()
		if err := progress.Pause(ctx, pause); err != nil {
			return err
		}
	}
}

func transient(err error) bool {
	// After a failure to read the binlog, the next attempt finds out whether it was purged.
	return conn.Transient(err) || errors.Is(err, view.ErrBusy) || errors.Is(err, progress.ErrFenced) || errors.Is(err, progress.ErrOwned) ||
		errors.Is(err, errParentOutside) || conn.Is(err, mysql.ER_MASTER_FATAL_ERROR_READING_BINLOG)
}
