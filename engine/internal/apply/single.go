package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/values"
)

// Cascades reports whether a change reaches other rows through a foreign key.
func (t *Table) Cascades(c binlog.Change) bool {
	switch {
	case !c.Cascades || c.Before == nil:
		return false
	case c.After == nil:
		return t.Cascade.OnDelete
	}
	return slices.ContainsFunc(t.Cascade.OnUpdate, func(at int) bool {
		return string(values.AppendValue(nil, c.Before[at])) != string(values.AppendValue(nil, c.After[at]))
	})
}

// single writes one change as one statement. With reached, a cascade may have got to the row of a delete first.
func (t *Table) single(ctx context.Context, s *script, c binlog.Change, reached bool) error {
	switch {
	case t.Progress.Tracked:
		return t.incomplete("under an upsert key that rows may share")
	case c.Before == nil:
		return t.insertSingle(ctx, s, c.After)
	case c.After == nil:
		return t.deleteSingle(ctx, s, c.Before, reached)
	case t.replaces && !c.After.Partial():
		return t.putSingle(ctx, s, c.Before, c.After)
	}
	return t.updateSingle(ctx, s, c.Before, c.After)
}

func (t *Table) incomplete(why string) error {
	return fmt.Errorf("%s: the binlog holds only part of a row, which cannot be applied %s; set binlog_row_image=FULL on the source, then pass --recopy %s",
		t.Pair, why, t.Pair.Source.Name.Table)
}

func present(fields []*values.Field, row values.Row) []*values.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f *values.Field) bool { return values.IsAbsent(row[f.At]) })
}

func (t *Table) deleteSingle(ctx context.Context, s *script, row values.Row, reached bool) error {
	appendWhere := t.appendWhere
	if reached && len(t.key) == 0 && !row.Partial() {
		appendWhere = t.appendWhereNulled
	}
	statement, err := appendWhere([]byte("DELETE FROM "+t.name), row)
	if err != nil {
		return err
	}
	if reached && t.Cascade.Deleted {
		return s.add(ctx, statement, step{})
	}
	return s.add(ctx, statement, t.expect(step{}, []values.Row{row}, func(r conn.Result) int64 { return r.Affected }))
}

// insertSingle leaves an absent column to its default, as the source did.
func (t *Table) insertSingle(ctx context.Context, s *script, row values.Row) error {
	if t.replaces && !row.Partial() {
		return t.putSingle(ctx, s, row, row)
	}
	for _, field := range t.written {
		if values.IsAbsent(row[field.At]) && !t.sameDefault(field) {
			return t.incomplete("while column " + field.To.Name + " may have another default on the target")
		}
	}
	return t.insert(ctx, s, present(t.written, row), []values.Row{row}, collide)
}

// sameDefault trusts a table that the sync created, since it read the real defaults.
func (t *Table) sameDefault(field *values.Field) bool {
	from, to := field.From.Default, field.To.Default
	switch {
	case field.From.Generated():
		return false
	case t.Progress.Created && !t.Merged && !t.Pair.Listed():
		return true
	case from == nil || to == nil:
		return from == to
	}
	return *from == *to && !field.From.Masks(*from) && !strings.HasSuffix(field.From.DataType, "binary")
}

func (t *Table) updateSingle(ctx context.Context, s *script, before, after values.Row) error {
	warns := 0
	statement, err := t.appendAssignments(ctx, s, []byte("UPDATE "+t.name+" SET "), after, &warns)
	if err == nil {
		statement, err = t.appendWhere(statement, before)
	}
	if err != nil {
		return err
	}
	st := t.writeStep(s, []values.Row{after}, warns)
	return s.add(ctx, statement, t.expect(st, []values.Row{before}, func(r conn.Result) int64 { return infoNumber(r, 0) }))
}

// putSingle updates a row in place, and inserts it if it is not there.
func (t *Table) putSingle(ctx context.Context, s *script, before, after values.Row) (err error) {
	if err := t.updateSingle(ctx, s, before, after); err != nil {
		return err
	}
	warns := 0
	statement := []byte("INSERT INTO " + t.name + " (" + names(t.written) + ") SELECT")
	for i, field := range t.written {
		if statement, err = t.appendValue(ctx, s, append(statement, " ,"[min(i, 1)]), field, after, &warns); err != nil {
			return err
		}
	}
	if statement, err = t.appendWhere(append(statement, " FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM "+t.name...), after); err != nil {
		return err
	}
	return s.add(ctx, append(statement, ')'), t.writeStep(s, []values.Row{after}, warns))
}

// appendAssignments sets an absent column to itself, which keeps ON UPDATE CURRENT_TIMESTAMP from firing.
func (t *Table) appendAssignments(ctx context.Context, s *script, to []byte, row values.Row, warns *int) (_ []byte, err error) {
	for i, field := range t.written {
		if i > 0 {
			to = append(to, ',')
		}
		switch to = append(append(to, field.Name...), '='); {
		case !values.IsAbsent(row[field.At]):
			if to, err = t.appendValue(ctx, s, to, field, row, warns); err != nil {
				return nil, err
			}
		case field.From.Generated():
			return nil, t.incomplete("while the source computes column " + field.From.Name + " and the target does not")
		default:
			to = append(to, field.Name...)
		}
	}
	return to, nil
}
