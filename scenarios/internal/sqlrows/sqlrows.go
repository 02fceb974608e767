// Package sqlrows reads a result set as text.
package sqlrows

import (
	"context"
	"database/sql"
)

// Table is a whole result set.
type Table struct {
	Columns []string
	Types   []string // as the driver names them, such as "VARBINARY"
	Rows    []Row
}

// Row is the values of one row.
type Row []sql.NullString

// Texts is the values with NULL spelled out.
func (r Row) Texts() []string {
	texts := make([]string, len(r))
	for i, value := range r {
		texts[i] = value.String
		if !value.Valid {
			texts[i] = "NULL"
		}
	}
	return texts
}

// Querier is a pool or a session.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Query runs a query and reads its rows to their end.
func Query(ctx context.Context, on Querier, query string) (Table, error) {
	rows, err := on.QueryContext(ctx, query)
	if err != nil {
		return Table{}, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return Table{}, err
	}
	var table Table
	for _, c := range columns {
		table.Columns, table.Types = append(table.Columns, c.Name()), append(table.Types, c.DatabaseTypeName())
	}
	into := make([]any, len(columns))
	for rows.Next() {
		row := make(Row, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		if err := rows.Scan(into...); err != nil {
			return Table{}, err
		}
		table.Rows = append(table.Rows, row)
	}
	return table, rows.Err()
}
