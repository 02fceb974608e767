// Package diff finds the differences between two multisets of rows, in bounded
// memory. A [Sketch] tells whether and roughly where they differ; a [Sorter]
// brings the rows of one key together and says how. It knows nothing of SQL.
package diff

import (
	"cmp"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Hash stands for a row or a key.
type Hash struct{ Hi, Lo uint64 }

// Sum hashes bytes.
func Sum(data []byte) Hash { return Hash(xxh3.Hash128(data)) }

// Plus adds hashes. Unlike XOR, a sum does not lose pairs of equal rows.
func (h Hash) Plus(other Hash) Hash {
	lo, carry := bits.Add64(h.Lo, other.Lo, 0)
	return Hash{h.Hi + other.Hi + carry, lo}
}

func (h Hash) compare(other Hash) int {
	if h.Hi != other.Hi {
		return cmp.Compare(h.Hi, other.Hi)
	}
	return cmp.Compare(h.Lo, other.Lo)
}

// Sketch sums rows into buckets. All copies of a row fall into one bucket.
type Sketch []bucket

type bucket struct {
	rows int64
	sum  Hash
}

// Reset empties the sketch and sizes it for about this many rows.
func (s Sketch) Reset(rows int64) Sketch {
	size := 1 << min(max(bits.Len64(uint64(rows/64)), 10), 16) // few buckets stay in the processor's cache
	return append(s[:0], make(Sketch, size)...)
}

// Add counts a row.
func (s Sketch) Add(h Hash) {
	b := &s[s.place(h)]
	b.rows++
	b.sum = b.sum.Plus(h)
}

// Differs reports whether the bucket of this row differs between two sketches of one size.
func (s Sketch) Differs(other Sketch, h Hash) bool { return s[s.place(h)] != other[s.place(h)] }

func (s Sketch) place(h Hash) uint64 { return h.Hi & uint64(len(s)-1) }
