package syncer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// alter follows an ALTER TABLE of a table that is whole on the target.
func (f *follower) alter(ctx context.Context, t *table, c change) error {
	if why := f.whyNotRepeat(t, c); why != "" {
		return f.recopy(t, why)
	}
	err := f.repeat(ctx, t, c)
	refusal, refused := errors.AsType[refusal](err)
	if !refused {
		return err
	}
	if err := f.ddl(ctx, "ROLLBACK; DO RELEASE_LOCK('"+ddl.ScratchLock+"')"); err != nil {
		return err
	}
	if t.Created {
		return f.recopy(t, "the target cannot repeat a schema change: "+refusal.Error())
	}
	if t.Intent != nil && !refusal.changed {
		t.Intent = nil
		f.save(t)
	}
	return fmt.Errorf("the target cannot repeat a change of %s: %w; change the target by hand if need be, then pass --recopy %s: %s",
		t.Source, errors.Join(refusal.error, f.settle(ctx)), t.Source.Table, c.excerpt())
}

// refusal is the target's answer to a statement that the source took.
type refusal struct {
	error
	changed bool // the target table has had the statement all the same
}

func refused(err error, changed bool) error {
	if conn.Code(err) == 0 || conn.Transient(err) {
		return err
	}
	return refusal{err, changed}
}

func (f *follower) repeat(ctx context.Context, t *table, c change) error {
	settings, exactZone, err := f.settings(ctx, c.logged)
	if err != nil {
		return err
	}
	next, err := f.interpret(ctx, t, c, settings)
	if err != nil {
		return err
	}
	why, err := f.whyCopy(t, c, next, exactZone)
	if err != nil {
		return err
	}
	if why != "" {
		return f.recopy(t, why)
	}
	if err := f.alterTarget(ctx, t, c, settings); err != nil {
		return err
	}
	old := t.plan
	t.plan = next
	if err := f.readTarget(ctx, t); err != nil {
		return err
	}
	if t.Tracked && !t.listed() && c.ChangesColumns() {
		if err := f.alterLiveRows(ctx, t, old, c, settings); err != nil {
			return refused(err, true)
		}
	}
	t.Definition = next.Source
	f.renameReferences(t, c)
	return f.pass(ctx, t, c)
}

func (f *follower) scratch(ctx context.Context, t *table, definition *schema.Table) (*ddl.Scratch, error) {
	return ddl.NewScratch(ctx, f.plan.Target, f.run.Session, f.store.Name("scratch"), definition, f.rewriter(t))
}

// interpret lets MySQL show what the statement does to the definition, and plans the pair under the result.
func (f *follower) interpret(ctx context.Context, t *table, c change, settings ddl.Settings) (*plan.Pair, error) {
	scratch, err := f.scratch(ctx, t, t.Definition)
	if err != nil {
		return nil, refused(err, false)
	}
	if err := scratch.Alter(ctx, c.Statement, settings); err != nil {
		return nil, refused(err, false)
	}
	definition, err := scratch.Definition(ctx)
	if err == nil {
		err = errors.Join(scratch.Drop(ctx), f.run.Session.Exec(ctx, "BEGIN"))
	}
	if err != nil {
		return nil, err
	}
	route := t.plan.Route
	route.Catalog = false
	next, err := plan.NewPair(definition, nil, route)
	if err != nil {
		return nil, fmt.Errorf("a schema change breaks the job: %w; change the job, then pass --recopy %s: %s", err, t.Source.Table, c.excerpt())
	}
	return next, nil
}

// alterTarget repeats the statement once, whichever side of it an earlier run died on.
func (f *follower) alterTarget(ctx context.Context, t *table, c change, settings ddl.Settings) error {
	if t.Intent != nil && t.Intent.Before != t.plan.Target.Create {
		return nil
	}
	// The statement may name an index or a constraint that the target has yet to get.
	if err := f.addParts(ctx, f.run.Session, t, func(ddl.Part) bool { return true }); err != nil {
		return err
	}
	statement := c.Statement
	if t.Key != nil || t.listed() {
		statement = statement.Narrowed(!t.listed(), t.Created)
	}
	if !slices.Equal(primaryKey(t.Definition), primaryKey(t.plan.Target)) {
		statement = statement.WithoutPrimaryKey()
	}
	alter := f.rewriter(t).Alter(statement, t.plan.Target)
	if alter == "" {
		return nil
	}
	if err := f.intend(ctx, t.plan.Target.Create, t); err != nil {
		return err
	}
	return refused(errors.Join(settings.Exec(ctx, f.run.Session, alter), f.run.Session.Exec(ctx, "BEGIN")), false)
}

func primaryKey(table *schema.Table) []string {
	if len(table.Indexes) == 0 || table.Indexes[0].Name != schema.PrimaryName {
		return nil
	}
	return table.Indexes[0].Columns()
}

// alterLiveRows runs the statement on the stored live rows, in the transaction that stores the new definition.
func (f *follower) alterLiveRows(ctx context.Context, t *table, old *plan.Pair, c change, settings ddl.Settings) error {
	scratch, err := f.scratch(ctx, t, old.Source)
	if err != nil {
		return err
	}
	shaped := *old
	shaped.Target = old.Source // the target itself has changed by now
	before, err := apply.NewTable(apply.Spec{Pair: &shaped, Progress: t.Pair, Zone: f.job.TimeZone})
	if err != nil {
		return err
	}
	if err := f.ddl(ctx, "ALTER TABLE "+scratch.Name.SQL()+" ADD "+apply.SeqColumn+" BIGINT"); err != nil {
		return err
	}
	if err := f.batch.Export(ctx, before, scratch.Name); err != nil {
		return err
	}
	if err := errors.Join(scratch.Alter(ctx, c.Statement, settings), f.run.Session.Exec(ctx, "BEGIN")); err != nil {
		return err
	}
	after, err := f.writerOf(t)
	if err != nil {
		return err
	}
	reader, err := f.plan.Target.Session(ctx)
	if err != nil {
		return err
	}
	defer reader.Close()
	f.afterCommit = append(f.afterCommit, scratch.Drop)
	return f.batch.Import(ctx, after, scratch.Name, reader)
}

// renameReferences keeps the children's foreign keys on the parent's columns when those get new names.
func (f *follower) renameReferences(t *table, c change) {
	renames := c.RenamedColumns()
	for _, child := range where(f.tables.children[t.Source], func(child *table) bool { return child != t && f.live(child, c.piece) && len(renames) > 0 }) {
		ddl.RenameReferences(child.Definition, t.Source, renames)
		f.save(child)
	}
}
