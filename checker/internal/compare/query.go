package compare

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/engine/conn"
)

// read lists the columns that a side's rows hold.
func (t *Table) read(side diff.Side) []*value.Column {
	return slices.Concat(t.Columns, t.Carried[side])
}

// selection is the select list of one table.
func (t *Table) selection(side diff.Side, p *part, weights bool) string {
	var list []string
	for i, column := range t.read(side) {
		list = append(list, column.Select(p.defs[i]))
	}
	for _, at := range t.Key {
		switch column := t.Columns[at]; {
		case !weights || t.weighed == 0 || !column.Collated():
		case side == diff.Source && t.weighOnTarget:
			list = append(list, "CONVERT("+conn.Quote(p.defs[at].Name)+" USING utf8mb4)")
		default:
			list = append(list, column.WeightOf(p.defs[at]))
		}
	}
	if len(list) == 0 {
		return "1"
	}
	return strings.Join(list, ",")
}

// from is the FROM and WHERE clauses for a range of one table, with any further conditions.
func (t *Table) from(p *part, r Range, conditions ...string) string {
	clause := " FROM " + p.table.Name.SQL()
	if r.Low != nil || r.High != nil {
		// Left to choose, the server may scan the whole table for each range.
		clause += " FORCE INDEX (" + conn.Quote(r.order.index[p]) + ")"
		conditions = append(conditions, r.conditions(p)...)
	}
	if len(p.fillers) > 0 {
		clause += ", (SELECT " + strings.Join(p.fillers, ",") + ") rowtally_defaults"
	}
	if t.settings.Where != "" {
		conditions = append(conditions, "("+t.settings.Where+"\n)")
	}
	if len(conditions) > 0 {
		clause += " WHERE " + strings.Join(conditions, " AND ")
	}
	return clause
}

// shift appends a source row with its TIMESTAMP values moved to the job's zone.
func shift(dst, r row.Row, p *part, columns []*value.Column) row.Row {
	for i, column := range columns {
		var cell row.Cell
		if cell, r = r.Next(); column.Shifts(p.defs[i]) {
			dst = column.AppendShifted(dst, cell)
		} else {
			dst = dst.Append(cell.Kind, cell.Data)
		}
	}
	return append(dst, r...)
}
