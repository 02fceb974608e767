package compare

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Bound is a place in an index, as SQL literals that are never NULL.
type Bound []string

// Range is the rows from Low, and below High. A nil bound is open, and NULL is below everything.
type Range struct {
	Number    int // from 0, in key order
	Low, High Bound
	order     *order
	rows      int64 // a guess
	fits      bool  // by that guess, one side fits a worker's memory
}

// order is columns that every table indexes and sorts alike.
type order struct {
	places []int
	index  map[*part]string
}

func (r Range) conditions(p *part) (conditions []string) {
	if r.Low != nil {
		conditions = append(conditions, r.order.beyond(p, r.Low, ">", ">="))
	}
	if r.High != nil {
		conditions = append(conditions, r.order.beyond(p, r.High, "<", "<"))
	}
	return conditions
}

// beyond spells out a comparison of tuples, since MySQL uses no index for (a,b) > (1,2).
func (o *order) beyond(p *part, bound Bound, strictly, last string) string {
	var ways []string
	same := ""
	for i, literal := range bound {
		def, operator := p.defs[o.places[i]], strictly
		if i == len(bound)-1 {
			operator = last
		}
		name := conn.Quote(def.Name)
		ways = append(ways, same+name+operator+literal)
		if def.Nullable && strictly == "<" {
			ways = append(ways, same+name+"<=>NULL")
		}
		same += name + "=" + literal + " AND "
	}
	return "(" + strings.Join(ways, " OR ") + ")"
}

// findOrder picks the index to split on, or returns nil. A row and its
// counterpart must fall into one range, so only columns of the key will do.
func (t *Table) findOrder(secondary bool) *order {
	first := t.sides[diff.Source][0]
	indexes := first.table.Identities()
	if indexes = indexes[:min(1, len(indexes))]; secondary {
		indexes = first.table.Indexes
	}
	for _, index := range indexes {
		o := &order{places: t.ordered(first, index), index: map[*part]string{}}
		for _, p := range t.parts() {
			shared := 0
			for _, candidate := range p.table.Indexes {
				places, n := t.ordered(p, candidate), 0
				for n < min(len(places), len(o.places)) && places[n] == o.places[n] {
					n++
				}
				if n > shared {
					shared, o.index[p] = n, candidate.Name
				}
			}
			o.places = o.places[:shared]
		}
		if len(o.places) > 0 {
			return o
		}
	}
	return nil
}

// ordered gives the leading columns of an index that ranges may use.
func (t *Table) ordered(p *part, index schema.Index) []int {
	if index.Type != "BTREE" || index.Hidden {
		return nil
	}
	places := t.places(p, index)
	for i, at := range places {
		part := index.Parts[i]
		if part.Prefix > 0 || part.Descending != index.Parts[0].Descending || !t.Columns[at].Orders() || (len(t.Key) > 0 && !slices.Contains(t.Key, at)) {
			return places[:i]
		}
	}
	return places
}
