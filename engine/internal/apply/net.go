package apply

import (
	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/internal/values"
)

// tally is what a batch does to one distinct row.
type tally struct {
	row values.Row
	// net is inserts less deletes; low is the least that it has been.
	net, low int
}

// net adds up inserts and deletes per distinct row. An update is one of each.
type net struct {
	at      map[xxh3.Uint128]int
	tallies []tally
	scratch []byte
}

func (n *net) add(fields []*values.Field, row values.Row, copies int) {
	n.scratch = n.scratch[:0]
	for _, field := range fields {
		n.scratch = values.AppendValue(n.scratch, row[field.At])
	}
	id := xxh3.Hash128(n.scratch)
	at, seen := n.at[id]
	if !seen {
		if n.at == nil {
			n.at = map[xxh3.Uint128]int{}
		}
		at, n.tallies = len(n.tallies), append(n.tallies, tally{row: row})
		n.at[id] = at
	}
	t := &n.tallies[at]
	t.net += copies
	t.low = min(t.low, t.net)
}

// result lists the rows to delete and then to insert, each as often as it goes or comes.
// Unless the target is known to have held a row, its delete and insert do not cancel.
func (n *net) result(exact bool) (gone, added []values.Row) {
	for _, t := range n.tallies {
		deletes := -t.low
		if exact {
			deletes = max(0, -t.net)
		}
		for range deletes {
			gone = append(gone, t.row)
		}
		for range t.net + deletes {
			added = append(added, t.row)
		}
	}
	return gone, added
}

// passing lists the rows that came and went within the batch.
func (n *net) passing() []values.Row {
	var rows []values.Row
	for _, t := range n.tallies {
		if t.net == 0 && t.low == 0 {
			rows = append(rows, t.row)
		}
	}
	return rows
}
