package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
)

// collision names both rows behind a duplicate-key error. It writes the rows
// again one by one, into a transaction that is about to be rolled back.
func (t *Table) collision(ctx context.Context, s *script, rows []values.Row, cause error) error {
	advice := "drop that unique index from the target, or declare it as the key with --upsert-key"
	if t.exact && !t.OneWriter() && !t.Merged {
		advice = "the target has drifted; run repair --apply, or pass --recopy " + t.Pair.Source.Name.Table
	}
	for _, row := range rows {
		if row.Partial() {
			break
		}
		statement, warns := []byte("INSERT INTO "+t.name+" SET "), 0
		statement, err := t.appendAssignments(ctx, s, statement, row, &warns)
		if err == nil {
			err = s.flush(ctx)
		}
		if err == nil && len(rows) > 1 {
			if err = s.session.Exec(ctx, string(statement)); err == nil {
				continue
			}
		}
		if other := t.rival(ctx, s, row); other != "" && (err == nil || conn.Is(err, mysql.ER_DUP_ENTRY)) {
			shown := t.fields[:min(len(t.fields), 8)]
			return fmt.Errorf("%s: row %s collides with the target's row %s: %w; %s",
				t.Pair, describe(shown, func(i int) []byte { return row[shown[i].At] }), other, cause, advice)
		}
	}
	return fmt.Errorf("%s: %w; %s", t.Pair, cause, advice)
}

// rival describes a row of the target that shares a unique value with this one.
func (t *Table) rival(ctx context.Context, s *script, row values.Row) string {
	shown := t.fields[:min(len(t.fields), 8)]
	for _, index := range slices.Backward(t.Pair.Target.Indexes) {
		var fields []*values.Field
		for _, name := range index.Columns() {
			fields = append(fields, t.field(name))
		}
		if !index.Unique || slices.ContainsFunc(fields, func(f *values.Field) bool { return f == nil || row[f.At] == nil }) {
			continue
		}
		query, err := t.appendMatch([]byte("SELECT "+readBack(shown)+" FROM "+t.name+" WHERE "), fields, row)
		if err != nil {
			continue
		}
		if found, err := s.session.Run(ctx, string(query)+" LIMIT 1"); err == nil && len(found[0].Rows) > 0 {
			return describe(shown, func(i int) []byte { return found[0].Rows[0][i] })
		}
	}
	return ""
}
