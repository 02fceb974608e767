package view

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
)

const (
	lockAttempts = 12
	lockLease    = 2 * time.Second
	// maxLockSessions bounds the connections that one cascade group takes.
	maxLockSessions = 32
)

// ErrBusy says that a table could not be locked within the bound. Trying later may succeed.
var ErrBusy = errors.New("the source is too busy")

// errVoid says that an attempt got its lock but cannot vouch for the position.
var errVoid = errors.New("the position is not certain")

// Locker opens views at a known position. It serves one goroutine.
//
// Each table is locked from a session of its own. The server then sees no
// deadlock in which to sacrifice the application; our wait times out instead.
type Locker struct {
	source   *conn.DB
	sessions []*conn.Session
	held     []*conn.Session
}

// NewLocker returns a locker for the source. It connects when first used.
func NewLocker(source *conn.DB) *Locker { return &Locker{source: source} }

// Close ends the locker's sessions and locks.
func (l *Locker) Close() {
	for _, session := range l.sessions {
		session.Close()
	}
	l.sessions, l.held = nil, nil
}

// Open begins a view of the tables in each prepared reader, all at the returned
// position. The tables are one, or a group tied by cascading foreign keys.
func (l *Locker) Open(ctx context.Context, tables []schema.Name, readers ...Reader) (position.Position, error) {
	return l.retry(ctx, tables, readers, false)
}

// Pin is [Locker.Open] for tables without consistent views: they stay locked until [Locker.Unlock].
func (l *Locker) Pin(ctx context.Context, tables []schema.Name, readers ...Reader) (position.Position, error) {
	return l.retry(ctx, tables, readers, true)
}

// Unlock releases the tables. If it fails, the lock may have been lost early.
func (l *Locker) Unlock(ctx context.Context) error {
	defer func() { l.held = nil }()
	return l.onHeld(ctx, "UNLOCK TABLES")
}

// Check fails unless the pinned tables are still locked.
func (l *Locker) Check(ctx context.Context) error { return l.onHeld(ctx, "DO 0") }

func (l *Locker) onHeld(ctx context.Context, statement string) error {
	held := make([]Reader, len(l.held))
	for i, session := range l.held {
		held[i] = session
	}
	if err := each(ctx, held, statement); err != nil {
		l.Close()
		return fmt.Errorf("%w: the lock was lost: %w", errVoid, err)
	}
	return nil
}

func (l *Locker) retry(ctx context.Context, tables []schema.Name, readers []Reader, pin bool) (position.Position, error) {
	order, how := slices.Clone(tables), readLock
	var last error
	for attempt := 1; attempt <= lockAttempts; attempt++ {
		at, err := l.attempt(ctx, order, readers, how, attempt)
		if err == nil && !pin {
			err = l.Unlock(ctx)
		}
		if err == nil {
			return at, nil
		}
		_ = l.Unlock(ctx) // on failure it closes the sessions, which unlocks too
		waited := conn.Is(err, mysql.ER_LOCK_WAIT_TIMEOUT, mysql.ER_LOCK_DEADLOCK, mysql.ER_QUERY_INTERRUPTED)
		if !waited && !errors.Is(err, errVoid) {
			return position.Position{}, fmt.Errorf("lock %s on the source: %w", tables[0], err)
		}
		last = err
		if err := End(ctx, readers...); err != nil {
			return position.Position{}, err
		}
		backoff := time.Duration(attempt) * 50 * time.Millisecond
		if how != readLock {
			backoff *= 4 // such a wait held up the application
		}
		if err := progress.Pause(ctx, backoff); err != nil {
			return position.Position{}, err
		}
		if how = readLock; waited && !pin && attempt%3 != 0 {
			if how, err = l.forceful(ctx, order); err != nil {
				return position.Position{}, err
			}
		}
	}
	return position.Position{}, fmt.Errorf("%w: no brief lock on %s in %d attempts (%w); look for a long transaction, a prepared XA transaction "+
		"or a waiting schema change, or grant RELOAD if writers never pause", ErrBusy, order[0], lockAttempts, last)
}

func (l *Locker) attempt(ctx context.Context, tables []schema.Name, readers []Reader, how lockKind, attempt int) (position.Position, error) {
	if err := l.lock(ctx, tables, how, attempt); err != nil {
		return position.Position{}, err
	}
	opened := make(chan error, 1)
	go func() {
		if how == writeLock { // it keeps our own readers out too
			opened <- snapshot(ctx, readers)
			return
		}
		opened <- Begin(ctx, tables, readers...)
	}()
	at, err := position.Current(ctx, l.source)
	if err == nil {
		err = l.checkPrepared(ctx)
	}
	if err = errors.Join(err, <-opened); err != nil || how != writeLock {
		return at, err
	}
	if err := l.Unlock(ctx); err != nil {
		return at, err
	}
	if err := touch(ctx, tables, readers); err != nil {
		return at, err
	}
	return at, l.checkNoDDL(ctx, at)
}

// lock takes the tables in order. The one that it had to wait for moves to the
// front, so the next attempt follows the order of the application's transactions.
func (l *Locker) lock(ctx context.Context, tables []schema.Name, how lockKind, attempt int) error {
	size := (len(tables) + maxLockSessions - 1) / maxLockSessions
	for first := 0; first < len(tables); first += size {
		session, err := l.session(ctx, len(l.held))
		if err != nil {
			return err
		}
		some := tables[first:min(first+size, len(tables))]
		if first == 0 {
			err = session.Exec(ctx, how.statement(some))
		} else {
			err = l.hurry(ctx, session, how.statement(some), time.Duration(attempt)*25*time.Millisecond)
		}
		l.held = append(l.held, session)
		if how == flushLock && conn.Denied(err) {
			return fmt.Errorf("%w: %w", errVoid, err)
		}
		if err != nil {
			copy(tables, slices.Concat(some, tables[:first]))
			return err
		}
	}
	return nil
}

// hurry gives up on a lock sooner than the server can: writers are waiting behind the locks that we hold.
func (l *Locker) hurry(ctx context.Context, session *conn.Session, statement string, patience time.Duration) error {
	killed := make(chan struct{})
	timer := time.AfterFunc(patience+l.source.Server.RoundTrip, func() {
		defer close(killed)
		_, _ = l.source.ExecContext(ctx, fmt.Sprintf("KILL QUERY %d", session.ID())) // else the server's own timeout ends the wait
	})
	err := session.Exec(ctx, statement)
	if !timer.Stop() {
		<-killed
	}
	return err
}

func (l *Locker) session(ctx context.Context, n int) (*conn.Session, error) {
	if n < len(l.sessions) {
		return l.sessions[n], nil
	}
	session, err := l.source.Session(ctx)
	if err != nil {
		return nil, err
	}
	l.sessions = append(l.sessions, session)
	if err := session.Lease(ctx, lockLease); err != nil {
		return nil, err
	}
	return session, session.Exec(ctx, "SET lock_wait_timeout=1")
}

// checkPrepared fails while an XA transaction is prepared: its rows lie before
// the position but are not in the view. From 8.0 on, it would have blocked the lock.
func (l *Locker) checkPrepared(ctx context.Context) error {
	if l.source.Server.AtLeast(80013) {
		return nil
	}
	prepared, err := l.source.Records(ctx, "XA RECOVER")
	if err == nil && len(prepared) > 0 {
		return fmt.Errorf("%w: an XA transaction is prepared", errVoid)
	}
	return err
}

// checkNoDDL fails if a statement was logged between the position and now.
func (l *Locker) checkNoDDL(ctx context.Context, at position.Position) error {
	now, err := position.Current(ctx, l.source)
	if err != nil || now.File == at.File && now.Offset == at.Offset {
		return err
	}
	const limit = 10_000
	events, err := l.source.Records(ctx, fmt.Sprintf("SHOW BINLOG EVENTS IN '%s' FROM %d LIMIT %d",
		strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(at.File), at.Offset, limit))
	if err != nil {
		return err
	}
	statement := func(e conn.Record) bool {
		return e["event_type"] == "Query" && e["info"] != "BEGIN" && slices.ContainsFunc([]string{"TRUNCATE", "RENAME", "ALTER", "DROP"},
			func(word string) bool { return strings.Contains(strings.ToUpper(e["info"]), word) })
	}
	if now.File != at.File || len(events) == limit || slices.ContainsFunc(events, statement) {
		return fmt.Errorf("%w: a schema change may have come between", errVoid)
	}
	return nil
}
