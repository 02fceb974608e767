package diff

import (
	"bufio"
	"cmp"
	"container/heap"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/spool"
)

// Ref locates a row that a [Sorter] holds.
type Ref struct {
	Ordinal int64 // the row's place in its side's scan
	offset  int64
	size    uint32
	side    Side
	set     bool
}

// Found reports whether the reference is to a row.
func (r Ref) Found() bool { return r.set }

type entry struct {
	key, row Hash
	ref      Ref
}

const entrySize = 56

func (e *entry) compare(other *entry) int {
	if order := e.key.compare(other.key); order != 0 {
		return order
	}
	return e.row.compare(other.row)
}

func (e *entry) encode(b *[entrySize]byte) {
	words := [...]uint64{e.key.Hi, e.key.Lo, e.row.Hi, e.row.Lo, uint64(e.ref.Ordinal), uint64(e.ref.offset), uint64(e.ref.size)<<8 | uint64(e.ref.side)}
	for i, word := range words {
		binary.LittleEndian.PutUint64(b[8*i:], word)
	}
}

func (e *entry) decode(b *[entrySize]byte) {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(b[8*i:]) }
	*e = entry{Hash{word(0), word(1)}, Hash{word(2), word(3)}, Ref{int64(word(4)), int64(word(5)), uint32(word(6) >> 8), Side(word(6)), true}}
}

// Sorter orders the rows of both sides by key. What exceeds its memory goes to temporary files.
type Sorter struct {
	memory  int
	rows    *spool.Spool
	entries []entry
	runs    *spool.Spool // sorted runs of entries
	ends    []int64
}

// NewSorter makes a sorter that keeps about this many bytes.
func NewSorter(memory int) *Sorter {
	return &Sorter{memory: memory, rows: spool.New(memory / 2), runs: spool.New(64 << 10)}
}

// Reset empties the sorter and removes its files.
func (s *Sorter) Reset() error {
	s.entries, s.ends = s.entries[:0], s.ends[:0]
	return errors.Join(s.rows.Reset(), s.runs.Reset())
}

// Add takes a copy of a row.
func (s *Sorter) Add(side Side, ordinal int64, key, hash Hash, r row.Row) error {
	if held := len(s.entries); held == cap(s.entries) { // append would leave more garbage, and overshoot
		s.entries = append(make([]entry, 0, min(max(256, 8*held), s.memory/2/entrySize+1)), s.entries...)
	}
	s.entries = append(s.entries, entry{key, hash, Ref{ordinal, s.rows.Size(), uint32(len(r)), side, true}})
	if _, err := s.rows.Write(r); err != nil {
		return err
	}
	if len(s.entries)*entrySize >= s.memory/2 {
		return s.spill()
	}
	return nil
}

// Row reads a row back; it is nil if the reference is to none.
func (s *Sorter) Row(ref Ref) (row.Row, error) {
	if !ref.set {
		return nil, nil
	}
	r := make(row.Row, ref.size)
	_, err := s.rows.ReadAt(r, ref.offset)
	return r, err
}

func (s *Sorter) sort() {
	slices.SortFunc(s.entries, func(a, b entry) int {
		if a.key.Hi != b.key.Hi {
			return cmp.Compare(a.key.Hi, b.key.Hi)
		}
		return a.compare(&b)
	})
}

func (s *Sorter) spill() error {
	s.sort()
	var encoded [entrySize]byte
	for i := range s.entries {
		s.entries[i].encode(&encoded)
		if _, err := s.runs.Write(encoded[:]); err != nil {
			return err
		}
	}
	s.entries, s.ends = s.entries[:0], append(s.ends, s.runs.Size())
	return nil
}

// each visits the entries in order.
func (s *Sorter) each(visit func(*entry) error) error {
	if len(s.ends) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
		return s.merge(visit)
	}
	s.sort()
	for i := range s.entries {
		if err := visit(&s.entries[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter) merge(visit func(*entry) error) error {
	var heads runHeap
	start := int64(0)
	for _, end := range s.ends {
		r := &run{reader: bufio.NewReaderSize(io.NewSectionReader(s.runs, start, end-start), max(entrySize, s.memory/2/len(s.ends)))}
		if more, err := r.advance(); err != nil {
			return err
		} else if more {
			heads = append(heads, r)
		}
		start = end
	}
	for heap.Init(&heads); len(heads) > 0; {
		if err := visit(&heads[0].head); err != nil {
			return err
		}
		switch more, err := heads[0].advance(); {
		case err != nil:
			return err
		case more:
			heap.Fix(&heads, 0)
		default:
			heap.Pop(&heads)
		}
	}
	return nil
}

type run struct {
	head    entry
	reader  *bufio.Reader
	encoded [entrySize]byte
}

func (r *run) advance() (bool, error) {
	_, err := io.ReadFull(r.reader, r.encoded[:])
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	r.head.decode(&r.encoded)
	return err == nil, err
}

type runHeap []*run

func (h runHeap) Len() int           { return len(h) }
func (h runHeap) Less(i, j int) bool { return h[i].head.compare(&h[j].head) < 0 }
func (h runHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)        { *h = append(*h, r.(*run)) }

func (h *runHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
