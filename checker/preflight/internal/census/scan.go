package census

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/checker/preflight/internal/scan"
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

// pass is one reading of every source table.
type pass struct {
	key Key
	// wanted picks rows by the hash of their key; nil picks all. Only picked rows have their further columns weighed.
	wanted  map[uint64]bool
	further []schema.IndexPart
	// visit takes each picked row, which is valid only during the call.
	visit func(row []cell)

	scales []*scale // by part
}

func (p pass) parts() []schema.IndexPart { return slices.Concat(p.key.Parts, p.further) }

func (c Census) scan(ctx context.Context, p pass) error {
	for _, part := range p.parts() {
		s, err := newScale(ctx, c.Target, c.column(part.Column))
		if err != nil {
			return err
		}
		p.scales = append(p.scales, s)
	}
	for _, pair := range c.Pairs {
		if err := c.Pace(ctx, 0); err != nil {
			return err
		}
		if err := c.scanTable(ctx, pair, p); err != nil {
			return fmt.Errorf("measure a key of %s: %w", pair.Source.Name, err)
		}
	}
	return nil
}

func (c Census) scanTable(ctx context.Context, pair *plan.Pair, p pass) error {
	parts := p.parts()
	selected := make([]string, len(parts))
	for i, part := range parts {
		selected[i] = c.expression(pair.Link(part.Column).Source, part)
	}
	var batch []cell
	size := 0
	err := scan.Table(ctx, c.Source, pair.Source.Name, selected, func(ctx context.Context, values []sql.NullString) error {
		for _, value := range values {
			batch, size = append(batch, cell{text: value.String, null: !value.Valid}), size+len(value.String)
		}
		if len(batch) < batchRows*len(parts) && size <= batchBytes {
			return nil
		}
		rows := slices.Collect(slices.Chunk(batch, len(parts)))
		batch, size = batch[:0], 0
		return c.visitBatch(ctx, p, rows)
	})
	if err != nil {
		return err
	}
	return c.visitBatch(ctx, p, slices.Collect(slices.Chunk(batch, len(parts))))
}

func (c Census) expression(from schema.Column, part schema.IndexPart) string {
	expression := conn.Quote(from.Name)
	switch {
	case from.DataType == "float" || from.DataType == "double":
		return expression + "+0e0" // every digit, and one zero
	case from.DataType == "bit":
		return expression + "+0"
	case from.DataType == "enum" && c.column(part.Column).DataType == "enum":
		// Member 0 reads as an empty label, and is not one.
		return fmt.Sprintf("IF(%s+0=0,'(member 0)',CONVERT(%[1]s USING utf8mb4))", expression)
	case c.column(part.Column).Collation != "":
		expression = "CONVERT(" + expression + " USING utf8mb4)"
	}
	if part.Prefix > 0 {
		return fmt.Sprintf("LEFT(%s,%d)", expression, part.Prefix)
	}
	return expression
}

func (c Census) visitBatch(ctx context.Context, p pass, rows [][]cell) error {
	read := len(rows)
	for i, s := range p.scales {
		values := make([]*cell, len(rows))
		for n, row := range rows {
			values[n] = &row[i]
		}
		if err := s.hash(ctx, values); err != nil {
			return err
		}
		if p.wanted != nil && i == len(p.key.Parts)-1 {
			rows = slices.DeleteFunc(rows, func(row []cell) bool {
				hash, ok := p.key.hash(row)
				return !ok || !p.wanted[hash]
			})
		}
	}
	for _, row := range rows {
		p.visit(row)
	}
	return c.Pace(ctx, read)
}
