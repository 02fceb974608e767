package apply

import (
	"slices"

	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/schema"
)

// appendWhere picks out one row: by the key, or else by every value that the image has.
func (t *Table) appendWhere(to []byte, row values.Row) (_ []byte, err error) {
	to = append(to, " WHERE "...)
	if len(t.key) > 0 && len(present(t.key, row)) == len(t.key) {
		to, err = t.appendMatch(to, t.key, row)
		return append(to, " LIMIT 1"...), err
	}
	known := present(t.fields, row)
	identifies := func(index schema.Index) bool {
		return !slices.ContainsFunc(index.Columns(), func(name string) bool {
			return !slices.ContainsFunc(known, func(f *values.Field) bool { return f.From.Name == name })
		})
	}
	if len(known) < len(t.fields) && (t.Merged || !slices.ContainsFunc(t.Pair.Source.Identities(), identifies)) {
		return nil, t.incomplete("without the columns that identify it")
	}
	to, err = t.appendExact(to, known, row)
	return append(to, " LIMIT 1"...), err
}

// appendWhereNulled picks out a row whose references a cascade may have set to NULL.
// No row still refers to a parent that is gone, so the one with the fewest NULLs is it.
func (t *Table) appendWhereNulled(to []byte, row values.Row) (_ []byte, err error) {
	to = append(to, " WHERE TRUE"...)
	nulls := "0+0" // a bare number would name a column
	for i, field := range t.fields {
		if to = append(to, " AND ("...); slices.Contains(t.Cascade.Nulled, field.At) {
			nulls += "+ISNULL(" + field.Name + ")"
			to = append(to, field.Name+" IS NULL OR "...)
		}
		if to, err = t.appendExact(to, t.fields[i:i+1], row); err != nil {
			return nil, err
		}
		to = append(to, ')')
	}
	return append(to, " ORDER BY "+nulls+" LIMIT 1"...), nil
}

// appendExact matches these fields byte for byte.
func (t *Table) appendExact(to []byte, fields []*values.Field, row values.Row) (_ []byte, err error) {
	if to, err = t.appendMatch(to, fields, row); err != nil {
		return nil, err
	}
	for _, field := range fields {
		if value, _ := field.Fit(row); field.Collates() { // appendMatch has fitted it
			to = append(field.AppendKey(append(to, " AND CAST("+field.Name+" AS BINARY)<=>CAST("...), value), " AS BINARY)"...)
		}
	}
	return to, nil
}
