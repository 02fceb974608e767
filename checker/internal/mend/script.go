package mend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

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
