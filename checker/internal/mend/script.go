package mend

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/spool"
	"github.com/rowtally/rowtally/engine/conn"
)

const (
	lenientMode = conn.SQLMode
	// strictMode makes a value that does not fit an error.
	strictMode = "STRICT_ALL_TABLES," + conn.SQLMode

	// Preamble readies a session for the statements. Without foreign key checks nothing cascades.
	Preamble = "SET NAMES utf8mb4;\n" +
		"SET time_zone = '+00:00', foreign_key_checks = 0, sql_safe_updates = 0, sql_auto_is_null = 0;\n" +
		"SET sql_mode = '" + strictMode + "';\n"

	// A transaction ends at either limit.
	transactionStatements = 1000
	transactionBytes      = 1 << 20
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

// transactions passes the statements to write in order, and calls commit at the end of each transaction.
func (m *Table) transactions(write func(string) error, commit func() error) error {
	if err := errors.Join(m.rest.flush(), m.paired.flush()); err != nil {
		return err
	}
	var count, bytes int
	for _, list := range []statements{m.rest.deletes, m.updates, m.paired.deletes, m.paired.inserts, m.rest.inserts} {
		paired := list == m.paired.deletes || list == m.paired.inserts
		err := list.each(func(statement string) error {
			if count == 0 {
				if err := write("START TRANSACTION;\n"); err != nil {
					return err
				}
			}
			count, bytes = count+1, bytes+len(statement)
			if err := write(statement); err != nil || paired || (count < transactionStatements && bytes < transactionBytes) {
				return err
			}
			count, bytes = 0, 0
			return commit()
		})
		if err != nil {
			return err
		}
	}
	if count == 0 {
		return nil
	}
	return commit()
}

// Print writes the statements for a session that has run the [Preamble].
func (m *Table) Print(w io.Writer) error {
	if _, err := fmt.Fprintf(w, "\n-- %q: %d to insert, %d to update, %d to delete\n", m.Counts.Target, m.Counts.Inserts, m.Counts.Updates, m.Counts.Deletes); err != nil {
		return err
	}
	write := func(statement string) error {
		_, err := io.WriteString(w, statement)
		return err
	}
	return m.transactions(write, func() error { return write("COMMIT;\n") })
}

// Apply runs the statements in a session that has run the [Preamble]. Each commit waits for permit.
func (m *Table) Apply(ctx context.Context, session *conn.Session, permit func(context.Context) error) error {
	var packet strings.Builder
	send := func() error {
		defer packet.Reset()
		return session.Exec(ctx, packet.String())
	}
	err := m.transactions(func(statement string) (err error) {
		if packet.Len() > 0 && packet.Len()+len(statement) > min(transactionBytes, m.maxPacket/2) {
			err = send()
		}
		packet.WriteString(statement)
		return err
	}, func() error {
		if err := send(); err != nil {
			return err
		}
		if err := permit(ctx); err != nil {
			return err
		}
		return session.Exec(ctx, "COMMIT")
	})
	if err != nil {
		return fmt.Errorf("repair %s: %w", m.Counts.Target, err)
	}
	return nil
}

// Close removes the table's temporary files.
func (m *Table) Close() error {
	return errors.Join(m.rest.deletes.Reset(), m.rest.inserts.Reset(), m.updates.Reset(), m.paired.deletes.Reset(), m.paired.inserts.Reset())
}
