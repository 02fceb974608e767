package progress

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
)

// ErrFenced says that another run has taken over.
var ErrFenced = errors.New("another run has taken over the tables")

// Begin opens a transaction on a session other than the run's own. While it is
// open, no other run can take over.
func (r *Run) Begin(ctx context.Context, session *conn.Session) error {
	results, err := session.Run(ctx, fmt.Sprintf("BEGIN; SELECT 1 FROM %s WHERE id=%d AND NOT fenced LOCK IN SHARE MODE", r.Store.table("runs"), r.ID))
	if err == nil && len(results[1].Rows) == 0 {
		return ErrFenced
	}
	return err
}

// Commit runs statements in one transaction that checks the epoch.
func (r *Run) Commit(ctx context.Context, session *conn.Session, statements ...string) error {
	if err := r.Begin(ctx, session); err != nil {
		return err
	}
	return r.Finish(ctx, session, statements...)
}

// Finish runs statements in the session's open transaction and commits it.
func (r *Run) Finish(ctx context.Context, session *conn.Session, statements ...string) error {
	var script []byte
	for _, statement := range append(statements, "COMMIT") {
		if len(script) > 0 && len(script)+len(statement) > r.Store.db.Server.MaxPacket()/2 {
			if err := session.Exec(ctx, string(script[1:])); err != nil {
				return fmt.Errorf("store the progress: %w", err)
			}
			script = script[:0]
		}
		script = append(append(script, ';'), statement...)
	}
	if err := session.Exec(ctx, string(script[1:])); err != nil {
		return fmt.Errorf("store the progress: %w", err)
	}
	return nil
}

// Save is the statement that stores a pair, all but its row count.
func (s *Store) Save(p *Pair) string {
	return fmt.Sprintf("INSERT INTO %s VALUES (%d,%d,%d,%s) ON DUPLICATE KEY UPDATE run_id=VALUES(run_id), state=VALUES(state)",
		s.table("pairs"), p.ID(), TargetID(p.Target), p.Run, literal(p))
}

// SetRows is the statement that stores a pair's row count. Finished ranges add their own.
func (s *Store) SetRows(p *Pair, rows int64) string {
	return fmt.Sprintf("INSERT INTO %s VALUES (%d,%d) ON DUPLICATE KEY UPDATE row_count=%[3]d", s.table("counts"), p.ID(), rows)
}

// AddRows is the statement that changes a pair's row count.
func (s *Store) AddRows(p *Pair, rows int64) string {
	return fmt.Sprintf("INSERT INTO %s VALUES (%d,%d) ON DUPLICATE KEY UPDATE row_count=row_count+%[3]d", s.table("counts"), p.ID(), rows)
}

// AddRange is the statement that stores a finished range.
func (s *Store) AddRange(p *Pair, finished Range, rows int64) string {
	return fmt.Sprintf("INSERT INTO %s (pair_id, bounds, row_count) VALUES (%d,%s,%d)", s.table("ranges"), p.ID(), literal(finished), rows)
}

// DropRanges is the statement that forgets a pair's finished ranges.
func (s *Store) DropRanges(p *Pair) string { return s.drop("ranges", p) }

// DropPrepared is the statement that forgets a pair's rows of prepared XA transactions.
func (s *Store) DropPrepared(p *Pair) string { return s.drop("prepared_rows", p) }

func (s *Store) drop(table string, p *Pair) string {
	return fmt.Sprintf("DELETE FROM %s WHERE pair_id=%d", s.table(table), p.ID())
}

// Clear lists the statements that forget all that is stored about a pair's rows.
func (s *Store) Clear(p *Pair) []string {
	statements := []string{s.drop("counts", p), s.DropRanges(p), s.DropPrepared(p)}
	if p.Tracked {
		statements = append(statements, s.drop("live_rows", p))
	}
	return statements
}

// Forget lists the statements that remove a pair altogether.
func (s *Store) Forget(p *Pair) []string {
	return append(s.Clear(p), fmt.Sprintf("DELETE FROM %s WHERE id=%d", s.table("pairs"), p.ID()))
}

// Advance is the statement that moves the run, and with it all its pairs.
func (r *Run) Advance(to position.Position, lag time.Duration) string {
	return fmt.Sprintf("UPDATE %s SET position=%s, lag_ms=%d, updated=UTC_TIMESTAMP(3) WHERE id=%d",
		r.Store.table("runs"), literal(to), lag.Milliseconds(), r.ID)
}
