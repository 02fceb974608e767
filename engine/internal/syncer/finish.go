package syncer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// finish gives copied tables what their targets were created without.
//
// Cascading foreign keys come as soon as both ends are whole, since following
// depends on them. The others wait until all tables are in step.
func (a *attempt) finish(ctx context.Context, inStep bool) error {
	indexing := a.tables.where(func(t *table) bool { return t.Phase == status.Indexing })
	if len(indexing) > 0 {
		a.board.enter(status.Indexing)
	}
	err := share(a.hire(len(indexing)), indexing, func(w *worker, t *table) error {
		if err := a.connectWriter(ctx, w); err != nil {
			return err
		}
		return a.addParts(ctx, w.Writer, t, func(part ddl.Part) bool { return !part.Constraint })
	})
	for _, t := range indexing {
		if err == nil && t.Shadow != "" {
			err = a.swap(ctx, t)
		}
	}
	due := func(part ddl.Part) bool {
		return inStep || part.Parent == (schema.Name{}) || (part.Cascades && !slices.ContainsFunc(a.tables.byTarget[part.Parent], unfinished))
	}
	for _, t := range a.tables.where(func(t *table) bool { return t.Phase == status.Indexing || t.Phase == status.Following }) {
		if err != nil {
			return err
		}
		waiting := len(t.Deferred)
		if err = a.addParts(ctx, a.run.Session, t, due); t.Phase == status.Indexing || len(t.Deferred) < waiting {
			t.Phase = status.Following
			a.save(t)
		}
	}
	if err != nil {
		return err
	}
	return a.settle(ctx)
}

// addParts adds the deferred clauses that are due. An earlier run may have added some, or be adding them still.
func (a *attempt) addParts(ctx context.Context, session *conn.Session, t *table, due func(ddl.Part) bool) error {
	for {
		var clauses []string
		for _, clause := range t.Deferred {
			// InnoDB builds one full-text index at a time.
			if part := ddl.PartOf(clause); due(part) && !part.In(t.plan.Target) && (!part.Fulltext || len(clauses) == 0) {
				if clauses = append(clauses, clause); part.Fulltext {
					break
				}
			}
		}
		if len(clauses) == 0 {
			t.Deferred = slices.DeleteFunc(t.Deferred, func(clause string) bool { return due(ddl.PartOf(clause)) })
			return nil
		}
		// Nothing writes the table meanwhile, and an index builds faster when the server may rely on that.
		failure := session.Exec(ctx, "ALTER TABLE "+t.plan.Target.Name.SQL()+" LOCK=SHARED, ADD "+strings.Join(clauses, ", ADD "))
		if conn.Transient(failure) || ctx.Err() != nil {
			return cmp.Or(failure, context.Cause(ctx))
		}
		target, err := schema.LoadOne(ctx, a.plan.Target, t.plan.Target.Name)
		if err != nil {
			return err
		}
		if target == nil || !ddl.PartOf(clauses[0]).In(target) {
			if failure == nil && target != nil && ddl.PartOf(clauses[0]).Constraint {
				// A release that does not enforce a CHECK takes it and forgets it.
				t.Deferred = slices.DeleteFunc(t.Deferred, func(clause string) bool { return clause == clauses[0] })
				continue
			}
			return fmt.Errorf("add %s to %s: %w", clauses[0], t.Target, cmp.Or(failure, errors.New("the table did not keep it")))
		}
		t.plan.Target, t.writer = target, nil
	}
}

// swap puts a filled shadow in its target's place. It is safe to repeat.
func (a *attempt) swap(ctx context.Context, t *table) error {
	shadow, old := t.written(), t.written()
	old.Table += "_old"
	script := "DROP TABLE IF EXISTS " + old.SQL()
	if t.plan.Target.Name == shadow {
		target, err := schema.LoadOne(ctx, a.plan.Target, t.Target)
		if err != nil {
			return err
		}
		referenced, err := a.plan.Target.Records(ctx, fmt.Sprintf("SELECT 1 FROM information_schema.key_column_usage WHERE table_schema=%s AND "+
			"referenced_table_schema=%[1]s AND referenced_table_name=%s LIMIT 1", conn.Text(t.Target.Database), conn.Text(t.Target.Table)))
		if err != nil {
			return err
		}
		if target == nil || len(referenced)+len(a.tables.children[t.Source]) > 0 {
			// Foreign keys would follow the old table to its new name.
			script = fmt.Sprintf("DROP TABLE IF EXISTS %s; RENAME TABLE %s TO %[1]s", t.Target.SQL(), shadow.SQL())
		} else {
			script = fmt.Sprintf("%s; RENAME TABLE %s TO %s, %s TO %[2]s; %[1]s", script, t.Target.SQL(), old.SQL(), shadow.SQL())
		}
	}
	if err := a.run.Session.Exec(ctx, script); err != nil {
		return fmt.Errorf("swap the new copy of %s in: %w", t.Target, err)
	}
	t.Shadow = ""
	return a.readTarget(ctx, t)
}
