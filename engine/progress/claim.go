package progress

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Lease is how long a paused process keeps its sessions on the target, and so its tables.
const Lease = 10 * time.Second

const (
	runLock   = "rowtally.run."
	tableLock = "rowtally.table."
)

// ErrOwned says that another run writes a table.
var ErrOwned = errors.New("another run is writing it")

// Run owns target tables for as long as its session lives. Its ID is the epoch
// that every commit checks.
type Run struct {
	ID int64
	// Session holds the locks, and so is the one that applies changes.
	Session *conn.Session
	Store   *Store
}

// Connect opens a session for writing rows and progress.
func (s *Store) Connect(ctx context.Context) (*conn.Session, error) {
	session, err := s.db.WriteSession(ctx)
	if err != nil {
		return nil, err
	}
	if err = session.Lease(ctx, Lease); err == nil {
		err = session.Exec(ctx, "SET foreign_key_checks=0, unique_checks=1")
	}
	if err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

// NewRun starts a run that owns nothing and has written nothing.
func (s *Store) NewRun(ctx context.Context) (*Run, error) {
	session, err := s.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &Run{ID: rand.Int64N(1<<62) + 1, Session: session, Store: s}, nil
}

// Close gives up the run's tables.
func (r *Run) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	// Closing frees the locks too, but only some time after it returns.
	_ = r.Session.Exec(ctx, "ROLLBACK; DO RELEASE_ALL_LOCKS()")
	r.Session.Close()
}

// Lock takes these target tables, all or none. It waits up to a second for the
// first that is taken, and then fails with [ErrOwned].
func (r *Run) Lock(ctx context.Context, targets []schema.Name) error {
	targets = slices.Compact(slices.SortedFunc(slices.Values(targets), schema.Name.Compare))
	if len(targets) == 0 {
		return nil
	}
	var take strings.Builder
	for i, target := range targets {
		fmt.Fprintf(&take, " WHEN NOT GET_LOCK('%s%d',1) <=> 1 THEN %d", tableLock, TargetID(target), i)
	}
	results, err := r.Session.Run(ctx, "SELECT CASE"+take.String()+" END")
	if err != nil {
		return fmt.Errorf("take the target tables: %w", err)
	}
	refused := results[0].Rows[0][0]
	if refused == nil {
		return nil
	}
	at := conn.Record{"at": string(refused)}.Int("at")
	release := "DO 0"
	for _, target := range targets[:at] {
		release += fmt.Sprintf(",RELEASE_LOCK('%s%d')", tableLock, TargetID(target))
	}
	return errors.Join(fmt.Errorf("%s: %w", targets[at], ErrOwned), r.Session.Exec(ctx, release))
}

// Fence stops earlier runs from committing to these locked tables, and returns
// their progress, which from now on only this run changes.
func (r *Run) Fence(ctx context.Context, targets []schema.Name) ([]*Pair, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	pairs, err := r.Store.Pairs(ctx, targets...)
	earlier := map[int64]bool{}
	for _, pair := range pairs {
		if pair.Run != r.ID && pair.Run != 0 {
			earlier[pair.Run] = true
		}
	}
	if err != nil || len(earlier) == 0 {
		return pairs, err
	}
	for id := range earlier {
		if err := r.Session.Exec(ctx, fmt.Sprintf("UPDATE %s SET fenced=1 WHERE id=%d", r.Store.table("runs"), id)); err != nil {
			return nil, fmt.Errorf("fence the earlier run: %w", err)
		}
	}
	return r.Store.Pairs(ctx, targets...)
}

// Register creates the state database if need be, and the run's row in it.
func (r *Run) Register(ctx context.Context) error {
	s := r.Store
	if err := s.create(ctx, r.Session); err != nil {
		return err
	}
	// Rows go by key, since a scan would lock the rows of other jobs' runs.
	spent, err := s.db.Records(ctx, fmt.Sprintf("SELECT id FROM %s WHERE IS_FREE_LOCK(CONCAT('%s', id)) AND id NOT IN (SELECT run_id FROM %s)",
		s.table("runs"), runLock, s.table("pairs")))
	if err != nil {
		return fmt.Errorf("register the run: %w", err)
	}
	script := fmt.Sprintf("DO GET_LOCK('%s%d',0); INSERT INTO %s (id, updated) VALUES (%[2]d, UTC_TIMESTAMP(3))", runLock, r.ID, s.table("runs"))
	for _, row := range spent {
		script += fmt.Sprintf("; DELETE FROM %s WHERE id=%d", s.table("runs"), row.Int("id"))
	}
	if err := r.Session.Exec(ctx, script); err != nil {
		return fmt.Errorf("register the run: %w", err)
	}
	return nil
}
