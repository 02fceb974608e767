package syncer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/internal/snapshot"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// rebuilds reports whether a pending table's target is replaced by a new table, rather than emptied.
// One that the user made stays, unless the source's columns have changed under it.
func (a *attempt) rebuilds(t *table) bool {
	if !t.Replace || t.plan.Target == nil || a.merged(t) {
		return false
	}
	changed := t.Definition != nil && !slices.EqualFunc(t.Definition.Columns, t.plan.Source.Columns, func(then, now schema.Column) bool {
		return then.Name == now.Name && then.DataType == now.DataType && then.Charset == now.Charset && then.Length == now.Length &&
			slices.Equal(then.Labels(), now.Labels())
	})
	return t.Created || (changed && !t.listed())
}

// begin stores a pending table's position, and readies its target for the first chunk.
// Until that commits, the progress says Replace, so a run that dies here begins again.
func (a *attempt) begin(ctx context.Context, session *conn.Session, t *table, at position.Position) error {
	first := !slices.ContainsFunc(a.tables.byTarget[t.Target], positioned)
	if a.merged(t) {
		// A sibling may have created the table since it was looked for.
		target, err := schema.LoadOne(ctx, a.plan.Target, t.Target)
		if err != nil {
			return err
		}
		t.plan.Target = target
	}
	missing, rebuild, stale := t.plan.Target == nil, a.rebuilds(t), t.Shadow
	var statements []string
	if t.Definition != nil {
		statements = a.store.Clear(t.Pair)
	}
	a.position(t, at, status.Copying)
	t.ChunkKey = t.plan.ChunkKey().Columns()
	t.key, t.Replace, t.Shadow, t.Deferred = snapshot.NewKey(t.Definition, t.ChunkKey), first && (t.Replace || missing), "", nil
	body := ""
	if missing || rebuild {
		if t.Created = true; rebuild {
			t.Shadow = fmt.Sprintf("%s%x", plan.ShadowPrefix, t.id)
		}
		var err error
		if body, err = a.design(ctx, t, !small(t) && !a.merged(t)); err != nil {
			return err
		}
	}
	if t.Replace {
		statements = append(statements, a.evictStrangers(t)...)
	}
	if err := a.run.Commit(ctx, session, append(statements, a.store.Save(t.Pair))...); err != nil {
		return err
	}
	if err := a.clearTarget(ctx, t, stale, t.Replace && body == ""); err != nil {
		return err
	}
	t.Replace = false
	a.board.show(t, 0, 0)
	if body == "" {
		return nil
	}
	if err := a.create(ctx, session, t, body); err != nil {
		return err
	}
	return a.readTarget(ctx, t)
}

// clearTarget destroys rows, so it runs on the session that owns the table.
func (a *attempt) clearTarget(ctx context.Context, t *table, staleShadow string, truncate bool) error {
	var script []string
	if staleShadow != "" {
		script = append(script, "DROP TABLE IF EXISTS "+schema.Name{Database: t.Target.Database, Table: staleShadow}.SQL())
	}
	if truncate {
		script = append(script, "TRUNCATE TABLE "+t.Target.SQL())
	}
	if len(script) == 0 {
		return nil
	}
	if err := a.run.Session.Exec(ctx, strings.Join(script, ";")); err != nil {
		return fmt.Errorf("empty %s: %w", t.Target, err)
	}
	return nil
}

// evictStrangers forgets other jobs' progress into a target whose rows go.
func (a *attempt) evictStrangers(t *table) (statements []string) {
	for _, pair := range a.strangers {
		if pair.Target == t.Target {
			statements = append(statements, a.store.Forget(pair)...)
			pair.Phase = status.Gone
		}
	}
	return statements
}

// design works out the table to create, and notes the clauses that come later.
func (a *attempt) design(ctx context.Context, t *table, deferIndexes bool) (body string, err error) {
	pair := *t.plan
	if pair.Source, err = ddl.Reveal(ctx, a.plan.Source, pair.Source); err != nil {
		return "", err
	}
	c := a.rewriter(t).CreateFor(&pair, a.merged(t), ddl.Later{Indexes: deferIndexes, ForeignKeys: true, Checks: t.Shadow != ""})
	t.Deferred = c.Deferred
	return c.Body, nil
}

func (a *attempt) rewriter(t *table) ddl.Rewriter {
	return ddl.Rewriter{
		From: t.Source, To: t.Target, FromRelease: a.plan.Source.Server.Release, ToRelease: a.plan.Target.Server.Release,
		ImplicitTimestamps: !a.timestamps.Explicit,
		Parent:             func(parent schema.Name) (schema.Name, bool) { return a.parentOf(t, parent.On(a.plan.Source.Server)) },
	}
}

// parentOf is the target table to which a foreign key leads. On a shared
// server it must never be a source table: the application could then not delete from it.
func (a *attempt) parentOf(t *table, parent schema.Name) (schema.Name, bool) {
	if parent == t.Source {
		return t.Target, true
	}
	if parents := a.tables.bySource[parent]; len(parents) > 0 {
		// The rows of such a target need not cover the children's references, nor have their columns.
		whole := !parents[0].projected && !a.merged(parents[0])
		cascades := slices.Contains(a.tables.cascadingInto(parents[0]), t)
		return parents[0].Target, whole || cascades
	}
	if routes := a.plan.Routes(parent); len(routes) > 0 && routes[0].Target != parent {
		return routes[0].Target, true
	}
	// A cascade is written with foreign-key checks on, and the target need not have this parent's rows.
	if a.inCascade(t) {
		return parent, false
	}
	own := parent
	if parent.Database == t.Source.Database {
		parent.Database = t.Target.Database
	}
	return parent, !a.plan.Shared() || parent != own
}

func (a *attempt) create(ctx context.Context, session *conn.Session, t *table, body string) error {
	statement := "CREATE TABLE " + t.written().SQL() + " " + body
	err := session.Create(ctx, t.written().SQL(), statement)
	if conn.Missing(err) {
		if err = a.createDatabase(ctx, session, t); err == nil {
			err = session.Exec(ctx, statement)
		}
	}
	switch {
	case err == nil || conn.Transient(err):
		return err
	case conn.Is(err, mysql.ER_TABLESPACE_EXISTS):
		return fmt.Errorf("create %s on the target: %w; a crash of that server has left its file %s.ibd behind; delete the file, then run again", t.Target, err, t.written().Table)
	}
	return fmt.Errorf("create %s on the target: %w; create it by hand if the target cannot take the source's definition", t.Target, err)
}

func (a *attempt) createDatabase(ctx context.Context, session *conn.Session, t *table) error {
	rows, err := a.plan.Source.Records(ctx, "SELECT default_collation_name AS name FROM information_schema.schemata WHERE schema_name="+conn.Text(t.Source.Database))
	if err != nil {
		return err
	}
	statement := "CREATE DATABASE IF NOT EXISTS " + conn.Quote(t.Target.Database)
	if len(rows) > 0 {
		statement += " " + a.rewriter(t).Collate(rows[0]["name"])
	}
	return session.Exec(ctx, statement)
}
