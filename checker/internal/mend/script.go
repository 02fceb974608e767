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

// transactions visits the statements in order, in groups that each make one transaction.
func (m *Table) transactions(visit func([]string) error) error {
	if err := errors.Join(m.bulkDeletes.flush(), m.bulkInserts.flush()); err != nil {
		return err
	}
	in := bufio.NewReader(io.MultiReader(m.deletes.Reader(), m.updates.Reader(), m.inserts.Reader()))
	var group []string
	for bytes := 0; ; {
		length, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			break
		}
		statement := make([]byte, length)
		if err == nil {
			_, err = io.ReadFull(in, statement)
		}
		if err != nil {
			return err
		}
		group, bytes = append(group, string(statement)+";\n"), bytes+len(statement)
		if len(group) == transactionStatements || bytes >= transactionBytes {
			if err := visit(group); err != nil {
				return err
			}
			group, bytes = nil, 0
		}
	}
	if len(group) == 0 {
		return nil
	}
	return visit(group)
}

// Print writes the statements for a session that has run the [Preamble].
func (m *Table) Print(w io.Writer) error {
	if _, err := fmt.Fprintf(w, "\n-- %q: %d to insert, %d to update, %d to delete\n", m.Counts.Target, m.Counts.Inserts, m.Counts.Updates, m.Counts.Deletes); err != nil {
		return err
	}
	return m.transactions(func(group []string) error {
		_, err := io.WriteString(w, "START TRANSACTION;\n"+strings.Join(group, "")+"COMMIT;\n")
		return err
	})
}

// Apply runs the statements in a session that has run the [Preamble]. Each commit waits for permit.
func (m *Table) Apply(ctx context.Context, session *conn.Session, permit func(context.Context) error) error {
	err := m.transactions(func(group []string) error {
		var packet strings.Builder
		packet.WriteString("START TRANSACTION;")
		for _, statement := range group {
			if packet.Len()+len(statement) > m.maxPacket/2 {
				if err := session.Exec(ctx, packet.String()); err != nil {
					return err
				}
				packet.Reset()
			}
			packet.WriteString(statement)
		}
		if err := session.Exec(ctx, packet.String()); err != nil {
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
	return errors.Join(m.deletes.Reset(), m.updates.Reset(), m.inserts.Reset())
}
