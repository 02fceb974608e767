package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/schema"
)

// Border is a value of the chunk key. Nil stands for the start or the end of the table.
type Border = [][]byte

// Key is the columns that a copy is split on. With none, the table is one chunk.
type Key struct {
	index  string
	fields []*values.Field
}

// NewKey returns the key made of these columns, with which an index of the table begins.
func NewKey(table *schema.Table, columns []string) Key {
	var key Key
	for _, index := range slices.Backward(table.Indexes) {
		leading := schema.Index{Parts: index.Parts[:min(len(columns), len(index.Parts))]}
		if index.Type == "BTREE" && !index.Hidden && leading.Whole() && slices.Equal(leading.Columns(), columns) {
			key.index = index.Name
		}
	}
	for _, name := range columns {
		column := *table.Column(name)
		key.fields = append(key.fields, values.NewField(table.Position(name), column, column, time.UTC))
	}
	return key
}

// Positions lists the key's source columns.
func (k Key) Positions() []int {
	positions := make([]int, len(k.fields))
	for i, field := range k.fields {
		positions[i] = field.At
	}
	return positions
}

func (k Key) each(text func(*values.Field) string) []string {
	texts := make([]string, len(k.fields))
	for i, field := range k.fields {
		texts[i] = text(field)
	}
	return texts
}

func (k Key) columns() []string { return k.each(func(f *values.Field) string { return f.Name }) }

// compare is the condition that the operands lie above the border, or else at
// or below it. NULL sorts first. It is spelled out column by column, since the
// optimizer uses no index for a comparison of tuples.
func (k Key) compare(operands []string, border Border, above bool) string {
	condition := "FALSE"
	if !above {
		condition = "TRUE"
	}
	for i, operand := range slices.Backward(operands) {
		value := string(k.fields[i].AppendKey(nil, border[i]))
		var beyond string
		switch {
		case border[i] == nil && above:
			beyond = "NOT " + operand + "<=>NULL"
		case border[i] == nil:
			beyond = "FALSE"
		case above:
			beyond = operand + ">" + value
		case k.fields[i].From.Nullable:
			beyond = operand + "<=>NULL OR " + operand + "<" + value
		default:
			beyond = operand + "<" + value
		}
		condition = fmt.Sprintf("(%s OR (%s<=>%s AND %s))", beyond, operand, value, condition)
	}
	return condition
}

// rows is the part of a query, from FROM on, for the rows above one border and up to another, in order.
func (k Key) rows(table schema.Name, low, high Border) string {
	if len(k.fields) == 0 {
		return " FROM " + table.SQL()
	}
	where := "TRUE"
	if low != nil {
		where = k.compare(k.columns(), low, true)
	}
	if high != nil {
		where += " AND " + k.compare(k.columns(), high, false)
	}
	return " FROM " + table.SQL() + " FORCE INDEX (" + conn.Quote(k.index) + ") WHERE " + where + " ORDER BY " + strings.Join(k.columns(), ",")
}

// next is the border that many rows above low, or nil if the table ends first.
func (k Key) next(ctx context.Context, reader *conn.Session, table schema.Name, low Border, rows int) (Border, error) {
	if len(k.fields) == 0 {
		return nil, nil
	}
	selected := strings.Join(k.each(func(f *values.Field) string { return values.Select(f.From) }), ",")
	results, err := reader.Run(ctx, fmt.Sprintf("SELECT %s%s LIMIT %d,1", selected, k.rows(table, low, nil), rows-1))
	if err != nil || len(results[0].Rows) == 0 {
		return nil, err
	}
	return results[0].Rows[0], nil
}

// Within says for each row whether it lies at or below the border. The source
// decides, with the comparison that chose the chunks' rows.
func (k Key) Within(ctx context.Context, source *conn.Session, border Border, rows []values.Row) ([]bool, error) {
	within := make([]bool, 0, len(rows))
	for len(within) < len(rows) {
		var conditions []string
		size := 0
		for _, row := range rows[len(within):] {
			operands := k.each(func(f *values.Field) string { return string(f.AppendKey(nil, row[f.At])) })
			condition := k.compare(operands, border, false) + " IS TRUE AS c"
			if conditions, size = append(conditions, condition), size+len(condition); size > 256<<10 || len(conditions) == 1000 {
				break
			}
		}
		results, err := source.Run(ctx, "SELECT "+strings.Join(conditions, ","))
		if err != nil {
			return nil, fmt.Errorf("place changed rows in the copy's ranges: %w", err)
		}
		for _, cell := range results[0].Rows[0] {
			within = append(within, string(cell) == "1")
		}
	}
	return within, nil
}
