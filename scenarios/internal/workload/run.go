package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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

var errRefused = errors.New("a constraint refuses every generated row; insert some rows first")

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
	tried     bool
	changes   map[string]int64
	lastError error
}

// Start fills the tables and starts the writers. The caller must call [Run.Finish].
func Start(ctx context.Context, config Config) (*Run, error) {
	r := &Run{Config: config, changes: map[string]int64{}}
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

// Finish waits for the writers, and counts by table their statements that changed rows.
func (r *Run) Finish() (changes map[string]int64, err error) {
	r.enough.Store(true)
	err = r.writers.Wait()
	if err == nil && r.fruitless() {
		err = fmt.Errorf("the workload changed no row: %w", cmp.Or(r.lastError, errRefused))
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

// note takes the result of a transaction.
func (r *Run) note(statements, changed []string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tried = true
	if err != nil {
		r.lastError = err
		return
	}
	for _, table := range changed {
		r.changes[table]++
	}
	r.Record(statements)
}

// fruitless reports whether no transaction so far has changed a row, as when they all fell into a restart of the server.
func (r *Run) fruitless() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tried && len(r.changes) == 0
}
