package mend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/engine/schema"
)

// seekable gives the places in a target row of the leading columns by which the index finds it.
// Only compared columns will do: the copies of a row may differ in the others.
func (m *Table) seekable(index schema.Index) (places []int) {
	for _, name := range index.Columns() {
		at := slices.IndexFunc(m.table.Columns, func(c *value.Column) bool { return c.Target.Name == name && c.Seekable() })
		if at < 0 || index.Type == "FULLTEXT" || index.Type == "SPATIAL" {
			break
		}
		places = append(places, at)
	}
	return places
}

// where finds this many copies of a target row.
func (m *Table) where(cells []row.Cell, copies int64) string {
	var conditions []string
	seek := m.identity
	if seek == nil {
		seek = slices.Compact(slices.Sorted(slices.Values(m.indexed)))
	}
	for _, at := range seek {
		if column := m.table.Columns[at]; cells[at].Kind != row.Null {
			conditions = append(conditions, column.Seek(cells[at]))
		}
	}
	if m.identity != nil {
		return " WHERE " + strings.Join(conditions, " AND ")
	}
	nulls, expressions, constants := m.exactly(cells)
	for i := range expressions {
		if condition := expressions[i] + " = " + constants[i]; !slices.Contains(conditions, condition) {
			conditions = append(conditions, condition)
		}
	}
	if conditions = append(conditions, nulls...); len(conditions) == 0 {
		return fmt.Sprintf(" LIMIT %d", copies)
	}
	return fmt.Sprintf(" WHERE %s LIMIT %d", strings.Join(conditions, " AND "), copies)
}

// exactly describes a target row by conditions on its NULLs, and by expressions that equal constants.
func (m *Table) exactly(cells []row.Cell) (nulls, expressions, constants []string) {
	for at, column := range m.table.Columns {
		if cells[at].Kind == row.Null {
			nulls = append(nulls, column.Name()+" IS NULL")
			continue
		}
		expression, constant := column.Exactly(cells[at])
		expressions, constants = append(expressions, expression), append(constants, constant)
	}
	return nulls, expressions, constants
}
