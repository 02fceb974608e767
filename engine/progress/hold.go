package progress

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
)

const (
	holdLease = 5 * time.Second
	// PollInterval is how often a run and those who wait for it look at each other.
	PollInterval = 5 * time.Millisecond
	holdActive   = "COALESCE(hold_until > UTC_TIMESTAMP(3), 0)"
)

// Errors of a hold.
var (
	ErrNotRunning = errors.New("the sync is not running")
	ErrHoldLost   = errors.New("the hold on the sync ran out")
)

// Gate is what others ask of a run.
type Gate struct {
	// Held says that the run may not pass Limit; with no limit, it may not move.
	Held  bool
	Limit position.Position
	// Wanted grows whenever someone waits for the run to store its position.
	Wanted int64
}

// Enter opens a transaction on the run's session and reads the gate. The gate
// speaks for the events that were read before it: a hold that begins later
// gets its position later too, so those events lie before its limit.
func (r *Run) Enter(ctx context.Context) (Gate, error) { return r.gate(ctx, "BEGIN;") }

// Peek reads the gate without opening a transaction.
func (r *Run) Peek(ctx context.Context) (Gate, error) { return r.gate(ctx, "") }

func (r *Run) gate(ctx context.Context, begin string) (Gate, error) {
	results, err := r.Session.Run(ctx, fmt.Sprintf("%s SELECT %s, hold_at, wanted FROM %s WHERE id=%d AND NOT fenced",
		begin, holdActive, r.Store.table("runs"), r.ID))
	if err != nil {
		return Gate{}, err
	}
	rows := results[len(results)-1].Rows
	if len(rows) == 0 {
		return Gate{}, ErrFenced
	}
	gate := Gate{Held: string(rows[0][0]) == "1"}
	if _, err := fmt.Sscan(string(rows[0][2]), &gate.Wanted); err != nil {
		return Gate{}, err
	}
	gate.Limit, err = parsePosition(string(rows[0][1]))
	return gate, err
}

// Nudge asks a run to store its position now. Left alone, it does so for events
// that concern none of its tables only on a timer, and never for its own writes.
func (s *Store) Nudge(ctx context.Context, run int64) error {
	_, err := s.db.ExecContext(ctx, fmt.Sprintf("UPDATE %s SET wanted=wanted+1 WHERE id=%d", s.table("runs"), run))
	return err
}

// Reached is the position that a run has stored. It fails with [ErrNotRunning] if the run is over.
func (s *Store) Reached(ctx context.Context, run int64) (position.Position, error) {
	rows, err := s.db.Records(ctx, fmt.Sprintf("SELECT position FROM %s WHERE id=%d AND NOT fenced AND IS_USED_LOCK('%s%[2]d') IS NOT NULL",
		s.table("runs"), run, runLock))
	if err != nil {
		return position.Position{}, err
	}
	if len(rows) == 0 {
		return position.Position{}, ErrNotRunning
	}
	return parsePosition(rows[0]["position"])
}

// Await returns once the run has stored a position that covers this one.
func (s *Store) Await(ctx context.Context, run int64, at position.Position) error {
	var nudged time.Time
	for wait := PollInterval; ; wait = min(wait*5/4, 100*time.Millisecond) {
		reached, err := s.Reached(ctx, run)
		if err != nil || reached.Covers(at) {
			return err
		}
		if time.Since(nudged) > 4*wait {
			// An account that may only read waits for the run's own timer.
			if err := s.Nudge(ctx, run); err != nil && !conn.Denied(err) {
				return err
			}
			nudged = time.Now()
		}
		if err := Pause(ctx, wait); err != nil {
			return err
		}
	}
}

// Pause waits that long, or until the context ends.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// Hold keeps a run from moving. It is a lease that this process renews, so the
// run goes on by itself when the holder dies.
type Hold struct {
	store      *Store
	run, token int64
	stop       context.CancelFunc
	stopped    chan struct{}
}

// Hold keeps a run from passing the source's present position. It waits for another holder to let go.
func (s *Store) Hold(ctx context.Context, run int64) (*Hold, error) {
	h := &Hold{store: s, run: run, token: rand.Int64(), stopped: make(chan struct{})}
	for {
		taken, err := h.update(ctx, fmt.Sprintf("holder=%d, hold_at=NULL", h.token), "NOT "+holdActive)
		if err != nil {
			return nil, fmt.Errorf("hold the sync: %w", err)
		}
		if taken {
			break
		}
		if _, err := s.Reached(ctx, run); err != nil {
			return nil, err
		}
		if err := Pause(ctx, 4*PollInterval); err != nil {
			return nil, err
		}
	}
	var renewing context.Context
	renewing, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(h.stopped)
		for Pause(renewing, holdLease/5) == nil {
			_ = h.Check(renewing) // the holder's own Check reports a lease that ran out
		}
	}()
	return h, nil
}

// update renews the lease, sets more columns, and reports whether the condition held.
func (h *Hold) update(ctx context.Context, set, where string) (bool, error) {
	result, err := h.store.db.ExecContext(ctx, fmt.Sprintf("UPDATE %s SET %s, wanted=wanted+1, hold_until=SYSDATE(3)+INTERVAL %d SECOND WHERE id=%d AND NOT fenced AND %s",
		h.store.table("runs"), set, int(holdLease.Seconds()), h.run, where))
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed == 1, err
}

func (h *Hold) renew(ctx context.Context, set string) error {
	// SYSDATE, since the statement may have waited for a transaction that began after the lease ran out.
	held, err := h.update(ctx, set, fmt.Sprintf("holder=%d AND hold_until > SYSDATE(3)", h.token))
	if err == nil && !held {
		return ErrHoldLost
	}
	return err
}

// Check fails unless the run has been held without a gap since the hold began.
func (h *Hold) Check(ctx context.Context) error { return h.renew(ctx, "holder=holder") }

// RunTo lets the run go on to exactly this position, which was read during the hold, and waits for it.
func (h *Hold) RunTo(ctx context.Context, at position.Position) error {
	if err := h.renew(ctx, "hold_at="+literal(at)); err != nil {
		return err
	}
	if err := h.store.Await(ctx, h.run, at); err != nil {
		return err
	}
	return h.Check(ctx)
}

// Release lets the run go on. If that fails, the lease runs out by itself.
func (h *Hold) Release() {
	h.stop()
	<-h.stopped
	ctx, cancel := context.WithTimeout(context.Background(), holdLease)
	defer cancel()
	_, _ = h.store.db.ExecContext(ctx, fmt.Sprintf("UPDATE %s SET hold_until=NULL WHERE id=%d AND holder=%d", h.store.table("runs"), h.run, h.token))
}
