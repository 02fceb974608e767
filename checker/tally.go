package checker

import (
	"cmp"
	"slices"

	"github.com/rowtally/rowtally/checker/result"
)

// tally adds up the ranges of a table.
type tally struct {
	result.Table
	samples []sample // in order
	ranges  []rangeTally
}

type rangeTally struct {
	number int
	rows   int64
	strip  []int64 // nil if no row differs
}

// place is where in a table a row lies: its range, and how far into it, from 0 to below 1.
type place struct {
	number int
	depth  float64
}

type sample struct {
	place
	moving bool
	shown  result.Difference
}

// compare puts rows that differ for certain first, in key order.
func (s sample) compare(other sample) int {
	if s.moving != other.moving {
		if s.moving {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(s.number, other.number), cmp.Compare(s.depth, other.depth))
}

// placeSample says where a sample would stand, and whether that is within the limit.
func (t *tally) placeSample(s sample, limit int) (at int, wanted bool) {
	if len(t.samples) >= limit && (limit == 0 || s.compare(t.samples[limit-1]) >= 0) {
		return 0, false
	}
	at, _ = slices.BinarySearchFunc(t.samples, s, func(held, s sample) int { return cmp.Or(held.compare(s), -1) })
	return at, true
}

func (t *tally) addSample(at int, s sample, limit int) {
	t.samples = slices.Insert(t.samples, at, s)
	t.samples = t.samples[:min(len(t.samples), limit)]
}

func (t *tally) addRange(number int, counts result.Counts, strip []int64) {
	t.Add(counts)
	t.ranges = append(t.ranges, rangeTally{number, max(counts.SourceRows, counts.TargetRows), strip})
}

// strip lays the strips of the ranges end to end, each as wide as its rows.
func (t *tally) strip() []int64 {
	slices.SortFunc(t.ranges, func(a, b rangeTally) int { return cmp.Compare(a.number, b.number) })
	var total, before float64
	for _, r := range t.ranges {
		total += float64(r.rows)
	}
	var whole []int64
	for _, r := range t.ranges {
		if r.strip != nil && whole == nil {
			whole = make([]int64, result.StripCells)
		}
		for i, n := range r.strip {
			cell := (before*result.StripCells + float64(r.rows)*(float64(i)+0.5)) / max(total, 1)
			whole[min(int(cell), result.StripCells-1)] += n
		}
		before += float64(r.rows)
	}
	return whole
}
