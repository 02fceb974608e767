package read

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
)

// assign spells a SET of all that a borrowed connection has set while it reads, by a format that takes a name and a value.
func assign(format string) string {
	settings := conn.Settings()
	maps.Copy(settings, map[string]string{
		"character_set_client": "utf8mb4", "collation_connection": "utf8mb4_general_ci", "character_set_results": "NULL",
		"group_concat_max_len": fmt.Sprint(concatLimit),
	})
	var parts []string
	for name, value := range settings {
		parts = append(parts, strings.NewReplacer("NAME", name, "VALUE", value).Replace(format))
	}
	return "SET " + strings.Join(parts, ",")
}

type borrowed struct {
	conn   *sql.Conn
	row    row.Row
	warned bool
}

// Borrow makes a reader of one of a pool's connections, and returns it with its
// settings restored. Queries must select dates and times as text.
func Borrow(ctx context.Context, pool *sql.DB) (Reader, error) {
	c, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	b := &borrowed{conn: c}
	if err := b.Exec(ctx, assign("@rowtally_NAME=@@NAME")); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if err := b.Exec(ctx, assign("NAME=VALUE")); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *borrowed) Exec(ctx context.Context, statement string) error {
	_, err := b.conn.ExecContext(ctx, statement)
	return err
}

func (b *borrowed) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// With autocommit off, the reads began a transaction.
	if cmp.Or(b.Exec(ctx, "ROLLBACK"), b.Exec(ctx, assign("NAME=@rowtally_NAME"))) != nil {
		_ = b.conn.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
	}
	_ = b.conn.Close()
}

func (b *borrowed) Scan(ctx context.Context, query string, each func(row.Row) error) error {
	statement, err := b.conn.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	rows, err := statement.QueryContext(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	into := make([]any, len(names))
	for i := range into {
		into[i] = (*appender)(&b.row)
	}
	for err == nil && rows.Next() {
		b.row = b.row[:0]
		if err = rows.Scan(into...); err == nil {
			err = each(b.row)
		}
	}
	if err := cmp.Or(err, rows.Err()); err != nil {
		return err
	}
	return b.warnings(ctx)
}

// ScanFew prepares too: the driver gives other types for the text protocol.
func (b *borrowed) ScanFew(ctx context.Context, query string, each func(row.Row) error) error {
	return b.Scan(ctx, query, each)
}

func (b *borrowed) Warned() bool { return b.warned }

func (b *borrowed) warnings(ctx context.Context) error {
	var count int
	err := b.conn.QueryRowContext(ctx, "SHOW COUNT(*) WARNINGS").Scan(&count)
	if b.warned = false; err != nil || count == 0 {
		return err
	}
	rows, err := b.conn.QueryContext(ctx, "SHOW WARNINGS")
	if err != nil {
		return err
	}
	defer rows.Close()
	var listed []uint64
	for err == nil && rows.Next() {
		var level, message string
		var code uint64
		err = rows.Scan(&level, &code, &message)
		listed = append(listed, code)
	}
	if err := cmp.Or(err, rows.Err()); err != nil {
		return err
	}
	b.warned, err = judge(listed, count)
	return err
}

// appender adds each scanned value to a row.
type appender row.Row

func (a *appender) Scan(value any) error {
	r := row.Row(*a)
	switch v := value.(type) {
	case nil:
		r = r.Append(row.Null, nil)
	case int64:
		r = r.AppendInt(v)
	case uint64:
		r = r.AppendUint(v)
	case float32:
		r = r.AppendFloat(float64(v))
	case float64:
		r = r.AppendFloat(v)
	case []byte:
		r = r.Append(row.Bytes, v)
	default:
		return fmt.Errorf("the driver returned a %T; open the pool with go-sql-driver/mysql", value)
	}
	*a = appender(r)
	return nil
}
