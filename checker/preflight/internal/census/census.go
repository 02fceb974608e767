// Package census counts the source rows that share a key, as the target would compare it.
//
// It streams the key's columns rather than ask the source to GROUP BY. That
// needs no temporary table there, spans merged shards, and works when only the
// target knows the collation. It keeps 8 bytes per row.
package census

import (
	"context"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/preflight/internal/scan"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// Census reads the source tables of one target table.
type Census struct {
	Source, Target *conn.DB
	Pairs          []*plan.Pair
	// Pace is told of each batch of rows, and may pause the scan.
	Pace func(ctx context.Context, rows int) error
}

// Key is a list of target columns. Every pair must fill them.
type Key struct {
	Parts []schema.IndexPart
	// NullsDiffer holds for a unique index. In an upsert key, NULL equals NULL.
	NullsDiffer bool
}

// KeyOf is the upsert key on these columns.
func KeyOf(columns []string) Key {
	var key Key
	for _, column := range columns {
		key.Parts = append(key.Parts, schema.IndexPart{Column: column})
	}
	return key
}

// Count is what a key does to the rows.
type Count struct {
	Rows int64
	// Surplus is the rows beyond the first of each key.
	Surplus int64
	// shared holds the hashes of keys that several rows have: whole groups, of about sampleCells rows at most.
	shared map[uint64]bool
}

// sampleCells bounds the rows that [Census.Study] keeps, times their columns.
const sampleCells = 4 << 20

// Count reads every row once.
func (c Census) Count(ctx context.Context, key Key) (Count, error) {
	return scan.Again(ctx, func() (Count, error) { return c.count(ctx, key) })
}

func (c Census) count(ctx context.Context, key Key) (Count, error) {
	var count Count
	var hashes []uint64
	err := c.scan(ctx, pass{key: key, visit: func(row []cell) {
		count.Rows++
		if hash, ok := key.hash(row); ok {
			hashes = append(hashes, hash)
		}
	}})
	slices.Sort(hashes)
	count.shared = map[uint64]bool{}
	room := sampleCells / len(c.Pairs[0].Columns)
	for i := 1; i < len(hashes); i++ {
		if hashes[i] == hashes[i-1] {
			count.Surplus++
			if room -= 2; room > 0 {
				count.shared[hashes[i]] = true
			}
		}
	}
	return count, err
}

func (k Key) hash(row []cell) (hash uint64, ok bool) {
	for _, c := range row[:len(k.Parts)] {
		if c.null && k.NullsDiffer {
			return 0, false
		}
		hash = mix(hash, c.hash)
	}
	return hash, true
}

// Columns lists the target columns that every pair fills.
func (c Census) Columns() []string {
	var names []string
	for _, link := range c.Pairs[0].Columns {
		if !slices.ContainsFunc(c.Pairs, func(p *plan.Pair) bool { return p.Link(link.Target) == nil }) {
			names = append(names, link.Target)
		}
	}
	return names
}

// column is the definition that the target has, or will have once it is created.
func (c Census) column(name string) schema.Column {
	first := c.Pairs[0]
	if first.Target != nil && first.Target.Column(name) != nil {
		return *first.Target.Column(name)
	}
	return first.Link(name).Source
}

// indexable reports whether a column can be whole in a key, and sensibly so.
func indexable(c schema.Column) bool {
	switch c.DataType {
	case "char", "varchar", "binary", "varbinary", "enum", "set", "bit", "decimal", "date", "datetime", "timestamp", "time", "year":
		return !c.Generated()
	}
	return strings.HasSuffix(c.DataType, "int") && !strings.HasSuffix(c.DataType, "point") && !c.Generated()
}
