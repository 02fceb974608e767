package conn

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
)

// Record is one row of a small result, by lower-case column name. A NULL is absent.
type Record map[string]string

// Int is the column as a number, or 0.
func (r Record) Int(column string) int64 {
	n, _ := strconv.ParseInt(r[column], 10, 64)
	return n
}

// Records runs a query whose result is small enough to keep.
func (db *DB) Records(ctx context.Context, query string) ([]Record, error) {
	return records(ctx, db.DB, query)
}

func records(ctx context.Context, pool *sql.DB, query string) ([]Record, error) {
	rows, err := pool.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	cells := make([]sql.NullString, len(names))
	into := make([]any, len(names))
	for i := range cells {
		names[i] = strings.ToLower(names[i])
		into[i] = &cells[i]
	}
	var all []Record
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		record := make(Record, len(names))
		for i, cell := range cells {
			if cell.Valid {
				record[names[i]] = cell.String
			}
		}
		all = append(all, record)
	}
	return all, rows.Err()
}
