package census

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// cell is one value. Two cells of a column have one hash if the target holds them equal.
type cell struct {
	text string
	null bool
	hash uint64
}

// A batch ends at whichever comes first.
const (
	batchRows  = 1000
	batchBytes = 1 << 20
)

func mix(a, b uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], a)
	binary.LittleEndian.PutUint64(both[8:], b)
	return xxh3.Hash(both[:])
}

// scan visits every row of every source table. A row is valid only during its visit.
func (c Census) scan(ctx context.Context, parts []schema.IndexPart, visit func([]cell)) error {
	for _, pair := range c.Pairs {
		if err := c.scanTable(ctx, pair, parts, visit); err != nil {
			return fmt.Errorf("measure a key of %s: %w", pair.Source.Name, err)
		}
	}
	return nil
}

func (c Census) scanTable(ctx context.Context, pair *plan.Pair, parts []schema.IndexPart, visit func([]cell)) error {
	selected, values, into := make([]string, len(parts)), make([]sql.NullString, len(parts)), make([]any, len(parts))
	for i, part := range parts {
		selected[i], into[i] = c.expression(pair.Link(part.Column).Source, part), &values[i]
	}
	rows, err := c.Source.QueryContext(ctx, "SELECT "+strings.Join(selected, ",")+" FROM "+pair.Source.Name.SQL())
	if err != nil {
		return err
	}
	defer rows.Close()
	var batch []cell
	size := 0
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		for _, value := range values {
			batch, size = append(batch, cell{text: value.String, null: !value.Valid}), size+len(value.String)
		}
		if len(batch) == batchRows*len(parts) || size > batchBytes {
			if err := c.visitBatch(ctx, parts, batch, visit); err != nil {
				return err
			}
			batch, size = batch[:0], 0
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return c.visitBatch(ctx, parts, batch, visit)
}

func (c Census) expression(from schema.Column, part schema.IndexPart) string {
	expression := conn.Quote(from.Name)
	switch {
	case from.DataType == "float" || from.DataType == "double":
		return expression + "+0e0" // every digit, and one zero
	case from.DataType == "bit":
		return expression + "+0"
	case c.column(part.Column).Collation != "":
		expression = "CONVERT(" + expression + " USING utf8mb4)"
	}
	if part.Prefix > 0 {
		return fmt.Sprintf("LEFT(%s,%d)", expression, part.Prefix)
	}
	return expression
}

func (c Census) visitBatch(ctx context.Context, parts []schema.IndexPart, batch []cell, visit func([]cell)) error {
	for i, part := range parts {
		column := c.column(part.Column)
		var texts []*cell
		for at := i; at < len(batch); at += len(parts) {
			if value := &batch[at]; !value.null {
				value.hash = xxh3.HashString(value.text)
				if column.Collation != "" {
					texts = append(texts, value)
				}
			}
		}
		if err := weigh(ctx, c.Target, column, texts); err != nil {
			return err
		}
	}
	for at := 0; at < len(batch); at += len(parts) {
		visit(batch[at : at+len(parts)])
	}
	return c.Pace(ctx, len(batch)/len(parts))
}
