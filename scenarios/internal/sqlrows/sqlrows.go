// Package sqlrows reads a result set as text.
package sqlrows

import "database/sql"

// Table is a whole result set.
type Table struct {
	Columns []string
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

// Read reads the rows to their end.
func Read(rows *sql.Rows) (Table, error) {
	columns, err := rows.Columns()
	if err != nil {
		return Table{}, err
	}
	table := Table{Columns: columns}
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
