package snapshot

import (
	"context"
	"slices"
	"strconv"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// span is the least and the greatest value of a unique integer key.
type span struct {
	least, greatest int64
}

// dense returns the key's span if it is one unique integer with few gaps, and else nil.
func (k Key) dense(ctx context.Context, reader *conn.Session, table *schema.Table) (*span, error) {
	unique := func(index schema.Index) bool { return len(index.Parts) == 1 && index.Name == k.index }
	if len(k.fields) != 1 || !k.fields[0].Integer() || !slices.ContainsFunc(table.Identities(), unique) {
		return nil, nil
	}
	results, err := reader.Run(ctx, "SELECT MIN("+k.fields[0].Name+"), MAX("+k.fields[0].Name+") FROM "+table.Name.SQL())
	if err != nil {
		return nil, err
	}
	// With 62 bits, no sum below can overflow.
	const bits, mostPerRow = 62, 2
	least, noLeast := strconv.ParseInt(string(results[0].Rows[0][0]), 10, bits)
	greatest, noGreatest := strconv.ParseInt(string(results[0].Rows[0][1]), 10, bits)
	if counted := noLeast == nil && noGreatest == nil; !counted || greatest-least > mostPerRow*table.EstimatedRows {
		return nil, nil
	}
	return &span{least, greatest}, nil
}

// next is the border that many values above low, or nil if the span ends first.
func (s span) next(low Border, values int64) Border {
	from := s.least - 1
	if low != nil {
		// A border of an earlier round may lie outside the span; out of range, it reads as the nearest end.
		border, _ := strconv.ParseInt(string(low[0]), 10, 64)
		from = max(from, border)
	}
	if from >= s.greatest-values {
		return nil
	}
	return Border{strconv.AppendInt(nil, from+values, 10)}
}
