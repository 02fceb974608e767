package view

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
)

// Reader is a connection in which a view is opened, such as a [conn.Session].
type Reader interface {
	Exec(ctx context.Context, statement string) error
}

// Lease is how long a paused process keeps its views; see [conn.Session.Lease].
const Lease = 10 * time.Second

// Prepare readies a connection for views, once: it waits at most a second for a table.
func Prepare(ctx context.Context, reader Reader) error {
	// Under another isolation level, the server ignores CONSISTENT SNAPSHOT.
	if err := reader.Exec(ctx, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"); err != nil {
		return err
	}
	return reader.Exec(ctx, "SET lock_wait_timeout=1")
}

// Begin opens a view in each prepared reader. The views are not of one instant,
// unless nothing writes the tables meanwhile.
func Begin(ctx context.Context, tables []schema.Name, readers ...Reader) error {
	if err := snapshot(ctx, readers); err != nil {
		return err
	}
	return touch(ctx, tables, readers)
}

// End closes the readers' views.
func End(ctx context.Context, readers ...Reader) error { return each(ctx, readers, "ROLLBACK") }

func snapshot(ctx context.Context, readers []Reader) error {
	return each(ctx, readers, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
}

// touch keeps DDL off the tables until the views end. A table that was
// truncated or swapped after the snapshot would be read wrongly, without an error.
func touch(ctx context.Context, tables []schema.Name, readers []Reader) error {
	for _, table := range tables {
		if err := each(ctx, readers, touching(table)); err != nil {
			return err
		}
	}
	return nil
}

func touching(table schema.Name) string { return "SELECT 1 FROM " + table.SQL() + " LIMIT 0" }

func each(ctx context.Context, readers []Reader, statement string) error {
	var group errgroup.Group
	for _, reader := range readers {
		group.Go(func() error { return reader.Exec(ctx, statement) })
	}
	return group.Wait()
}

// ErrYield says that a view was given up because DDL was waiting for it.
var ErrYield = errors.New("a schema change is waiting for the table")

const watchInterval = 250 * time.Millisecond

// Watch returns a context that ends with the cause [ErrYield] when a statement
// such as ALTER waits for one of the tables: every query of the application
// would queue behind it. Read the view under this context, and then call stop.
func Watch(ctx context.Context, db *conn.DB, tables []schema.Name) (watched context.Context, stop func()) {
	watched, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		cancel(watch(watched, db, tables))
	}()
	return watched, func() {
		cancel(context.Canceled)
		<-done
	}
}

func watch(ctx context.Context, db *conn.DB, tables []schema.Name) error {
	if err := progress.Pause(ctx, watchInterval); err != nil {
		return err
	}
	probe, err := db.Session(ctx)
	if err != nil {
		return err
	}
	defer probe.Close()
	for err = Prepare(ctx, probe); err == nil; err = progress.Pause(ctx, watchInterval) {
		for _, table := range tables {
			if err := probe.Exec(ctx, touching(table)); conn.Is(err, mysql.ER_LOCK_WAIT_TIMEOUT) {
				return fmt.Errorf("%s: %w", table, ErrYield)
			} else if err != nil {
				return err
			}
		}
	}
	return err
}
