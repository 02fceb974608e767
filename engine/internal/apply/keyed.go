package apply

import (
	"bytes"
	"context"
	"slices"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
)

// writes is what is left to do to a table after netting. Deletes go first, so
// rows may trade unique values, and keys that are equal under a collation may follow each other.
type writes struct {
	gone, updated, added []values.Row
}

// pairUp turns a delete and an insert of one key into an update, where that can be done in place.
func (t *Table) pairUp(gone, added []values.Row) writes {
	var w writes
	if t.replaces {
		// An insert clears the way by itself.
		surviving := t.byKey(added)
		var key []byte
		w.gone, w.added = slices.DeleteFunc(gone, func(row values.Row) bool {
			key = t.appendKeyID(key[:0], row)
			_, survives := surviving[string(key)]
			return survives
		}), added
		return w
	}
	leaving := t.byKey(gone)
	var key []byte
	for _, row := range added {
		key = t.appendKeyID(key[:0], row)
		at, found := leaving[string(key)]
		if found && t.exact && t.merges(row) && !differ(t.others, gone[at], row) {
			delete(leaving, string(key))
			w.updated, gone[at] = append(w.updated, row), nil
		} else {
			w.added = append(w.added, row)
		}
	}
	w.gone = slices.DeleteFunc(gone, func(row values.Row) bool { return row == nil })
	return w
}

func (t *Table) byKey(rows []values.Row) map[string]int {
	at := make(map[string]int, len(rows))
	var key []byte
	for i, row := range rows {
		key = t.appendKeyID(key[:0], row)
		at[string(key)] = i
	}
	return at
}

func (t *Table) appendKeyID(to []byte, row values.Row) []byte {
	for _, field := range t.key {
		to = values.AppendValue(to, row[field.At])
	}
	return to
}

func differ(fields []*values.Field, a, b values.Row) bool {
	return slices.ContainsFunc(fields, func(f *values.Field) bool {
		return !bytes.Equal(a[f.At], b[f.At]) || (a[f.At] == nil) != (b[f.At] == nil)
	})
}

// merges reports whether ON DUPLICATE KEY UPDATE finds the row of this key.
func (t *Table) merges(row values.Row) bool { return t.keyUnique && !t.nullInKey(row) }

func (t *Table) nullInKey(row values.Row) bool {
	return slices.ContainsFunc(t.key, func(f *values.Field) bool { return row[f.At] == nil })
}

// sort puts rows into about the order of the key's index.
func (t *Table) sort(rows []values.Row) {
	if len(t.key) == 0 {
		return
	}
	slices.SortFunc(rows, func(a, b values.Row) int {
		for _, field := range t.key {
			if order := field.Compare(a[field.At], b[field.At]); order != 0 {
				return order
			}
		}
		return 0
	})
}

// store writes the updated and added rows.
func (t *Table) store(ctx context.Context, s *script, w writes) error {
	t.sort(w.updated)
	t.sort(w.added)
	if err := t.insert(ctx, s, t.written, w.updated, update); err != nil {
		return err
	}
	if t.replaces {
		return t.put(ctx, s, w.added)
	}
	return t.insert(ctx, s, t.written, w.added, collide)
}

// put makes each row the one of its key, whether or not there is one now.
func (t *Table) put(ctx context.Context, s *script, rows []values.Row) error {
	var merging, others []values.Row
	for _, row := range rows {
		if t.soleUnique && t.merges(row) {
			merging = append(merging, row)
		} else {
			others = append(others, row)
		}
	}
	if err := t.insert(ctx, s, t.written, merging, overwrite); err != nil {
		return err
	}
	if t.extra {
		for _, row := range others {
			if err := t.putSingle(ctx, s, row, row); err != nil {
				return err
			}
		}
		return nil
	}
	if err := t.deleteKeys(ctx, s, others); err != nil {
		return err
	}
	return t.insert(ctx, s, t.written, others, collide)
}

// deleteKeys removes the rows that have the keys of these.
func (t *Table) deleteKeys(ctx context.Context, s *script, rows []values.Row) error {
	t.sort(rows)
	var listed, spelled []values.Row
	for _, row := range rows {
		// An index serves a list of ORs; without one, a list of tuples is searched by bisection.
		if t.nullInKey(row) || (len(t.key) > 1 && t.keyIndexed) {
			spelled = append(spelled, row)
		} else {
			listed = append(listed, row)
		}
	}
	send := func(rows []values.Row) func([]byte, int, int) error {
		return func(statement []byte, first, end int) error {
			return s.add(ctx, statement, t.expect(step{}, rows[first:end], func(r conn.Result) int64 { return r.Affected }))
		}
	}
	tuples := list{head: "DELETE FROM " + t.name + " WHERE " + string(appendTuple(nil, t.key, appendOperand)) + " IN (", separator: ",", tail: ")", send: send(listed)}
	size := s.server.MaxPacket() / 2
	if t.keyIndexed {
		tuples.most, size = 5000, s.limit() // a longer list would exhaust the range optimizer's memory
	}
	tuples.item = func(to []byte, i int) (_ []byte, err error) {
		to = appendTuple(to, t.key, func(to []byte, field *values.Field) []byte {
			value, misfit := t.fit(field, listed[i])
			if misfit != nil {
				err = misfit
			}
			return field.AppendKey(to, value)
		})
		return to, err
	}
	if err := tuples.write(len(listed), size); err != nil {
		return err
	}
	ors := list{head: "DELETE FROM " + t.name + " WHERE ", separator: " OR ", most: 200, send: send(spelled)}
	ors.item = func(to []byte, i int) ([]byte, error) { return t.appendMatch(to, t.key, spelled[i]) }
	return ors.write(len(spelled), s.limit())
}

func appendOperand(to []byte, field *values.Field) []byte { return append(to, field.Operand()...) }

func appendTuple(to []byte, fields []*values.Field, appendPart func([]byte, *values.Field) []byte) []byte {
	if len(fields) == 1 {
		return appendPart(to, fields[0])
	}
	for i, field := range fields {
		to = appendPart(append(to, "(,"[min(i, 1)]), field)
	}
	return append(to, ')')
}

// appendMatch writes the condition that these fields equal the row's, as the target compares them.
func (t *Table) appendMatch(to []byte, fields []*values.Field, row values.Row) ([]byte, error) {
	for i, field := range fields {
		value, err := t.fit(field, row)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			to = append(to, " AND "...)
		}
		// Unlike IS NULL, this never finds a zero date.
		to = field.AppendKey(append(appendOperand(to, field), "<=>"...), value)
	}
	return to, nil
}
