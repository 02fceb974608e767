package mend

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/spool"
)

// statements is a list that need not fit in memory.
type statements struct{ *spool.Spool }

func newStatements() statements { return statements{spool.New(32 << 10)} }

func (s statements) add(statement string) error {
	_, err := s.Write(append(binary.AppendUvarint(nil, uint64(len(statement))), statement...))
	return err
}

// batches joins items that follow the same start into statements of limited size.
type batches struct {
	out     statements
	end     string
	limit   int
	pending map[string][]string
	bytes   int
}

func (b *batches) add(start, item string) error {
	if b.bytes+len(start)+len(item) > b.limit {
		if err := b.flush(); err != nil {
			return err
		}
	}
	if b.pending == nil {
		b.pending = map[string][]string{}
	}
	if b.pending[start] == nil {
		b.bytes += len(start)
	}
	b.pending[start], b.bytes = append(b.pending[start], item), b.bytes+len(item)+4
	return nil
}

func (b *batches) flush() error {
	for _, start := range slices.Sorted(maps.Keys(b.pending)) {
		if err := b.out.add(start + "\n  " + strings.Join(b.pending[start], ",\n  ") + b.end); err != nil {
			return err
		}
	}
	b.pending, b.bytes = nil, 0
	return nil
}

// rewrites is rows to delete, and rows to insert after that.
type rewrites struct {
	deletes, inserts         statements
	bulkDeletes, bulkInserts batches
}

func newRewrites(maxPacket int) *rewrites {
	r := &rewrites{deletes: newStatements(), inserts: newStatements()}
	r.bulkDeletes = batches{out: r.deletes, end: ")", limit: min(1<<20, maxPacket/2)}
	r.bulkInserts = batches{out: r.inserts, limit: min(64<<10, maxPacket/2)}
	return r
}

func (r *rewrites) flush() error { return errors.Join(r.bulkDeletes.flush(), r.bulkInserts.flush()) }

func (s statements) each(visit func(string) error) error {
	for in := bufio.NewReader(s.Reader()); ; {
		length, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		statement := make([]byte, length)
		if err == nil {
			_, err = io.ReadFull(in, statement)
		}
		if err == nil {
			err = visit(string(statement) + ";\n")
		}
		if err != nil {
			return err
		}
	}
}
