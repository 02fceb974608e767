package workload

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
)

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
	changed, err := w.run(ctx, statements)
	w.note(statements, changed, err)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if conn.Is(err, mysql.ER_PARSE_ERROR) || conn.Denied(err) {
		return fmt.Errorf("%.300q: %w", statements, err)
	}
	if w.session == nil {
		time.Sleep(50 * time.Millisecond)
	} else if _, err := w.session.ExecContext(ctx, "ROLLBACK"); err != nil {
		w.hangUp()
	}
	return nil
}

// run names the table of each statement that changed rows for good. IGNORE lets a statement succeed that changes none.
func (w *writer) run(ctx context.Context, statements []string) (changed []string, err error) {
	if w.session == nil {
		if w.session, err = w.DB.Conn(ctx); err != nil {
			return nil, err
		}
		statements = append([]string{"USE " + conn.Quote(w.Database), Session + ", innodb_lock_wait_timeout = 2, lock_wait_timeout = 5"}, statements...)
	}
	saved := 0
	for _, statement := range statements {
		result, err := w.session.ExecContext(ctx, statement)
		if err != nil {
			return nil, err
		}
		switch rows, _ := result.RowsAffected(); { // the driver always knows
		case statement == savepoint:
			saved = len(changed)
		case statement == backToSavepoint:
			changed = changed[:saved]
		case statement == "ROLLBACK":
			changed = nil
		case rows > 0:
			changed = append(changed, TableOf(statement))
		}
	}
	return changed, nil
}

// hangUp closes the session for good, since the pool's other users expect their own settings.
func (w *writer) hangUp() {
	if w.session != nil {
		_ = w.session.Raw(func(any) error { return driver.ErrBadConn })
		w.session = nil
	}
}
