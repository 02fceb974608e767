// Package throttle spares the source while rows are read from it.
package throttle

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
)

const loadInterval = 200 * time.Millisecond

// Throttle holds a job's limits. Its readers share it.
type Throttle struct {
	source  *conn.DB
	log     *slog.Logger
	rows    *rate.Limiter // nil without a rate limit
	maxLoad map[string]int64

	checking sync.Mutex
	calmAt   time.Time
}

// New returns the throttle for these limits.
func New(source *conn.DB, limits job.Limits, log *slog.Logger) *Throttle {
	t := &Throttle{source: source, log: log, maxLoad: limits.MaxLoad}
	if limits.RowsPerSecond > 0 {
		t.rows = rate.NewLimiter(rate.Limit(limits.RowsPerSecond), max(1, limits.RowsPerSecond/10))
	}
	return t
}

// Limited reports whether [Throttle.Wait] can ever block.
func (t *Throttle) Limited() bool { return t.rows != nil || len(t.maxLoad) > 0 }

// Wait blocks until this many more rows may be read.
func (t *Throttle) Wait(ctx context.Context, rows int) error {
	for ; t.rows != nil && rows > 0; rows -= t.rows.Burst() {
		if err := t.rows.WaitN(ctx, min(rows, t.rows.Burst())); err != nil {
			return err
		}
	}
	if len(t.maxLoad) == 0 {
		return nil
	}
	t.checking.Lock()
	defer t.checking.Unlock()
	for told := false; time.Since(t.calmAt) > loadInterval; told = true {
		excess, err := t.excess(ctx)
		if err != nil {
			return err
		}
		if excess == "" {
			t.calmAt = time.Now()
			break
		}
		if !told {
			t.log.Info("pausing while the source is busy", "load", excess)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(loadInterval):
		}
	}
	return nil
}

// excess describes a status variable that is above its limit, or is empty.
func (t *Throttle) excess(ctx context.Context) (string, error) {
	for name, limit := range t.maxLoad {
		rows, err := t.source.Records(ctx, "SHOW GLOBAL STATUS WHERE LOWER(variable_name)="+conn.Text(strings.ToLower(name)))
		if err != nil {
			return "", fmt.Errorf("read the source's load: %w", err)
		}
		if len(rows) == 0 {
			return "", fmt.Errorf("--max-load: the source has no status variable %q", name)
		}
		if value := rows[0].Int("value"); value > limit {
			return fmt.Sprintf("%s=%d", name, value), nil
		}
	}
	return "", nil
}
