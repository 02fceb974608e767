// Package scan reads a whole source table in one SELECT that gives way to schema changes.
package scan

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/view"
)

const maxTries = 10

// Visit takes one row, which is valid only during the call. It may pause the scan until ctx ends.
type Visit func(ctx context.Context, row []sql.NullString) error

// Table selects the expressions from every row. It ends with [view.ErrYield] when DDL waits for the table.
func Table(ctx context.Context, db *conn.DB, table schema.Name, expressions []string, visit Visit) error {
	session, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	// The session's settings must not return to the pool.
	defer func() { _ = session.Raw(func(any) error { return driver.ErrBadConn }) }()
	if _, err := session.ExecContext(ctx, view.AllowPauses); err != nil {
		return err
	}
	var id uint32
	if err := session.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&id); err != nil {
		return err
	}
	watched, stop := view.Watch(ctx, db, []schema.Name{table})
	defer stop()
	err = read(watched, session, "SELECT "+strings.Join(expressions, ",")+" FROM "+table.SQL(), visit)
	if err == nil || watched.Err() == nil {
		return err
	}
	view.Abort(watched, db, id)
	return context.Cause(watched)
}

func read(ctx context.Context, session *sql.Conn, query string, visit Visit) error {
	rows, err := session.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, into := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range values {
		into[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(ctx, values); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Again starts a measurement over each time that it has given way.
func Again[T any](ctx context.Context, measure func() (T, error)) (T, error) {
	result, err := backoff.Retry(ctx, func() (T, error) {
		result, err := measure()
		if err != nil && !errors.Is(err, view.ErrYield) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0))
	if errors.Is(err, view.ErrYield) {
		err = fmt.Errorf("gave way %d times: %w; run preflight again once the change is done", maxTries, err)
	}
	return result, err
}
