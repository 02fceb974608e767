// Package mend turns differences into SQL for the target.
//
// A table's deletes come first, then its updates, then its inserts, so that no
// unique value is ever wanted by two rows at once. Rows that are deleted and
// inserted again share one transaction if they hold values that no second repair could bring back.
package mend

import (
	"errors"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/schema"
)

// plainDeletes is how many rows of an unindexed table get a statement, and so a scan, of their own.
const plainDeletes = 20

// Table collects the statements for one target table.
type Table struct {
	Counts result.TableRepair

	table     *compare.Table
	maxPacket int
	columns   [2][]*value.Column // of a row of each side
	// identity lists the places in a target row of a unique key, and indexed those of every index's columns.
	identity, indexed []int

	updates statements
	// rest holds the deletes and inserts that may commit apart, and paired those that may not.
	rest, paired *rewrites
	matched      int
	// deleted, inserted and lax say which kinds of statement there are.
	deleted, inserted, lax bool
}

// NewTable starts the statements for a table that was laid out to carry all its columns.
func NewTable(t *compare.Table, maxPacket int) *Table {
	m := &Table{
		Counts: result.TableRepair{Target: t.Name().String()}, table: t, maxPacket: maxPacket,
		columns: [2][]*value.Column{slices.Concat(t.Columns, t.Carried[diff.Source]), slices.Concat(t.Columns, t.Carried[diff.Target])},
		updates: newStatements(), rest: newRewrites(maxPacket), paired: newRewrites(maxPacket),
	}
	for _, index := range t.Target.Identities() {
		if places := m.seekable(index); m.identity == nil && len(places) == len(index.Parts) {
			m.identity = places
		}
	}
	for _, index := range t.Target.Indexes {
		m.indexed = append(m.indexed, m.seekable(index)...)
	}
	return m
}

// Add writes the statements for one difference.
func (m *Table) Add(d compare.Rows) error {
	switch {
	case d.Kind == result.Changed:
		return m.change(d)
	case d.Surplus < 0:
		m.Counts.Inserts -= d.Surplus
		return m.insert(m.rest, m.columns[diff.Source], d.Source, -d.Surplus)
	}
	m.Counts.Deletes += d.Surplus
	// Copies that agree in every column can all go, and those to keep come back.
	if m.scansTooOften() && (d.Keep == 0 || len(m.table.Carried[diff.Target]) == 0) && d.Whole {
		return errors.Join(m.deleteAll(m.rest, d.Target), m.insert(m.rest, m.columns[diff.Target], d.Target, d.Keep))
	}
	return m.delete(m.rest, d.Target, d.Surplus)
}

// NeedsRollback reports whether a failure that is not rolled back could leave a
// row deleted without its replacement, or a value cut short.
func (m *Table) NeedsRollback() bool { return (m.deleted && m.inserted) || m.lax }

// scansTooOften counts a row to be found, and reports whether rows had better be found many at a time.
func (m *Table) scansTooOften() bool {
	m.matched++
	return len(m.indexed) == 0 && m.matched > plainDeletes && len(m.table.Columns) > 0
}

func (m *Table) change(d compare.Rows) error {
	mended := slices.Clone(d.Target)
	written := slices.DeleteFunc(slices.Clone(d.Changed), func(at int) bool { return m.table.Columns[at].Target.Generated() })
	if len(written) == 0 {
		return nil // the target computes them otherwise, which no row can mend
	}
	for _, at := range written {
		mended[at] = d.Source[at]
	}
	m.Counts.Updates++
	out := m.rest
	if len(m.table.Carried[diff.Target]) > 0 {
		out = m.paired
	}
	switch {
	case m.scansTooOften():
		return errors.Join(m.deleteAll(out, d.Target), m.insert(out, m.columns[diff.Target], mended, 1))
	case m.touchesUnique(written):
		return errors.Join(m.delete(out, d.Target, 1), m.insert(out, m.columns[diff.Target], mended, 1))
	}
	return m.write(m.updates, m.table.Columns, mended, written, func(literals []string) string {
		var sets []string
		for i, at := range written {
			sets = append(sets, m.table.Columns[at].Name()+" = "+literals[i])
		}
		for at, column := range m.columns[diff.Target] {
			if column.Target.AutoUpdate() && !slices.Contains(written, at) {
				sets = append(sets, column.Name()+" = "+column.Name())
			}
		}
		return "UPDATE " + m.table.Name().SQL() + " SET " + strings.Join(sets, ", ") + m.where(d.Target, 1)
	})
}

// touchesUnique reports whether writing these columns may clash with a row that is yet to be mended.
func (m *Table) touchesUnique(written []int) bool {
	target := m.table.Target
	return slices.ContainsFunc(target.Indexes, func(index schema.Index) bool {
		return index.Unique && slices.ContainsFunc(index.Columns(), func(name string) bool {
			return name == "" || target.Column(name).Generated() ||
				slices.ContainsFunc(written, func(at int) bool { return m.table.Columns[at].Target.Name == name })
		})
	})
}

func (m *Table) delete(out *rewrites, cells []row.Cell, copies int64) error {
	m.deleted = true
	return out.deletes.add("DELETE FROM " + m.table.Name().SQL() + m.where(cells, copies))
}

// deleteAll removes every copy of a row, in one scan with other rows.
func (m *Table) deleteAll(out *rewrites, cells []row.Cell) error {
	m.deleted = true
	nulls, expressions, constants := m.exactly(cells)
	start := "DELETE FROM " + m.table.Name().SQL() + " WHERE "
	if len(expressions) == 0 {
		return out.deletes.add(start + strings.Join(nulls, " AND "))
	}
	start += strings.Join(append(nulls, "("+strings.Join(expressions, ", ")+") IN ("), " AND ")
	return out.bulkDeletes.add(start, "("+strings.Join(constants, ", ")+")")
}

func (m *Table) insert(out *rewrites, columns []*value.Column, cells []row.Cell, copies int64) error {
	var written []int
	var names []string
	for at, column := range columns {
		if !column.Target.Generated() {
			written, names = append(written, at), append(names, column.Name())
		}
	}
	start := "INSERT INTO " + m.table.Name().SQL() + " (" + strings.Join(names, ", ") + ") VALUES"
	values := func(literals []string) string { return "(" + strings.Join(literals, ", ") + ")" }
	for range copies {
		m.inserted = true
		var err error
		if literals, lenient := spell(columns, cells, written); lenient == 0 && size(literals) < out.bulkInserts.limit {
			err = out.bulkInserts.add(start, values(literals))
		} else {
			err = m.write(out.inserts, columns, cells, written, func(literals []string) string { return start + " " + values(literals) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
