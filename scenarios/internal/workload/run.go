package workload

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/script"
)

// Session is what a session must run before a workload's statements.
const Session = "SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO', time_zone = '+00:00'"

// backgroundPace keeps a background workload from starving the sync.
const backgroundPace = 5 * time.Millisecond

// spareAttempts is how many further transactions a writer tries before its workload is called fruitless.
const spareAttempts = 100

// Config is a workload and where it runs.
type Config struct {
	script.Workload
	DB       *conn.DB
	Database string
	Names    []schema.Name
	Fixed    []schema.Name // tables that DDL must leave alone
	// Turn is held for each transaction where foreign keys cascade. Concurrent
	// cascades can leave a binlog that MySQL's own replica cannot replay.
	Turn *sync.Mutex
	// Record is given each transaction that reached its end, in the order in which they did.
	Record func(statements []string)
}

// Run is a running workload.
type Run struct {
	Config
	tables  atomic.Pointer[[]table]
	writers *errgroup.Group
	enough  atomic.Bool

	mu        sync.Mutex
	changes   int64
	lastError error
}

// Start fills the tables and starts the writers. The caller must call [Run.Finish].
func Start(ctx context.Context, config Config) (*Run, error) {
	r := &Run{Config: config}
	r.enough.Store(!config.Background)
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	if err := r.fill(ctx); err != nil {
		return nil, err
	}
	r.writers, ctx = errgroup.WithContext(ctx)
	for i := range r.Writers {
		r.writers.Go(func() error { return r.write(ctx, i) })
	}
	return r, nil
}

// Finish waits for the writers, and counts the statements that they committed.
func (r *Run) Finish() (changes int64, err error) {
	r.enough.Store(true)
	err = r.writers.Wait()
	if err == nil && r.fruitless() {
		err = fmt.Errorf("the server took none of the workload's changes: %w", r.lastError)
	}
	return r.changes, err
}

func (r *Run) load(ctx context.Context) error {
	definitions, err := schema.Load(ctx, r.DB, r.Names)
	if err != nil {
		return err
	}
	var tables []table
	for _, name := range r.Names {
		if definitions[name] == nil {
			return fmt.Errorf("the source has no table %q", name.Table)
		}
		var rows int
		if err := r.DB.QueryRowContext(ctx, "SELECT COUNT(*) FROM "+name.SQL()).Scan(&rows); err != nil {
			return err
		}
		tables = append(tables, table{Table: definitions[name], span: 50 + 2*(rows+r.Rows), fixed: slices.Contains(r.Fixed, name)})
	}
	r.tables.Store(&tables)
	return nil
}

func (r *Run) fill(ctx context.Context) error {
	w := writer{Run: r}
	defer w.hangUp()
	d := newDice(r.Seed, 1)
	batch := min(1+r.Rows/20, 200)
	for done := 0; done < r.Rows; done += batch {
		for _, t := range *r.tables.Load() {
			if err := w.attempt(ctx, []string{d.insert(t, "INSERT IGNORE", min(batch, r.Rows-done))}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) write(ctx context.Context, number int) error {
	w := writer{Run: r}
	defer w.hangUp()
	d, spare := newDice(r.Seed, uint64(2+number)), spareAttempts
	for n := number; n < r.Changes || !r.enough.Load() || (spare > 0 && r.fruitless()); n += r.Writers {
		if n >= r.Changes && r.enough.Load() {
			spare--
		}
		tables := *r.tables.Load()
		statements, t := d.transaction(tables), tables[d.IntN(len(tables))]
		alters := r.DDL && number == 0 && !t.fixed && d.chance(4)
		if alters {
			statements = []string{d.ddl(t)}
		}
		if err := w.attempt(ctx, statements); err != nil {
			return err
		}
		if alters {
			_ = r.load(ctx) // while the server is down, the old definitions do
		}
		if !r.enough.Load() {
			time.Sleep(backgroundPace * time.Duration(r.Writers))
		}
	}
	return nil
}

// fruitless reports whether every transaction so far has failed, as when they all fell into a restart of the server.
func (r *Run) fruitless() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.changes == 0 && r.lastError != nil
}

// writer is one session, opened again after it is lost.
type writer struct {
	*Run
	session *sql.Conn
}

// attempt runs a transaction. As for any application, it may lose to a
// deadlock, a constraint or a restart; only a statement that cannot be right is an error.
func (w *writer) attempt(ctx context.Context, statements []string) error {
	if slices.ContainsFunc(*w.tables.Load(), table.cascades) {
		w.Turn.Lock()
		defer w.Turn.Unlock()
	}
	err := w.run(ctx, statements)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if conn.Is(err, mysql.ER_PARSE_ERROR) || conn.Denied(err) {
		return fmt.Errorf("%.300q: %w", statements, err)
	}
	w.mu.Lock()
	w.lastError = err
	w.mu.Unlock()
	if w.session == nil {
		time.Sleep(50 * time.Millisecond)
	} else if _, err := w.session.ExecContext(ctx, "ROLLBACK"); err != nil {
		w.hangUp()
	}
	return nil
}

func (w *writer) run(ctx context.Context, statements []string) (err error) {
	script := statements
	if w.session == nil {
		if w.session, err = w.DB.Conn(ctx); err != nil {
			return err
		}
		script = append([]string{"USE " + conn.Quote(w.Database), Session + ", innodb_lock_wait_timeout = 2, lock_wait_timeout = 5"}, script...)
	}
	for _, statement := range script {
		if _, err := w.session.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.changes += committed(statements)
	w.Record(statements)
	return nil
}

// committed counts the changes of a transaction that last.
func committed(statements []string) int64 {
	switch last := len(statements) - 1; {
	case last == 0:
		return 1
	case statements[last] == "ROLLBACK":
		return 0
	case slices.Contains(statements, "SAVEPOINT s"):
		return int64(last - 4)
	default:
		return int64(last - 1)
	}
}

// hangUp closes the session for good, since the pool's other users expect their own settings.
func (w *writer) hangUp() {
	if w.session != nil {
		_ = w.session.Raw(func(any) error { return driver.ErrBadConn })
		w.session = nil
	}
}
