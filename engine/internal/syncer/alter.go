package syncer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// alter follows an ALTER TABLE of a table that is whole on the target.
func (f *follower) alter(ctx context.Context, t *table, c change) error {
	if c.BringsRows() {
		return f.recopy(t, "it received rows that the binlog does not hold")
	}
	settings, exactZone, err := f.settings(ctx, c.logged)
	if err != nil {
		return err
	}
	if implicit := f.implicitTimestamps(c.logged); c.DefinesTimestamp() && !f.timestamps.Settable && implicit == f.timestamps.Explicit {
		return f.recopy(t, "the target reads the definition of a TIMESTAMP in another way")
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
	if !t.listed() {
		if err := f.alterTarget(ctx, t, c, settings); err != nil {
			return err
		}
	}
	old := t.plan
	t.Definition, t.plan, t.Intent = next.Source, next, nil
	if err := f.readTarget(ctx, t); err != nil {
		return err
	}
	if t.Tracked && !t.listed() && len(c.ColumnsOnly().Clauses) > 0 {
		if err := f.alterLiveRows(ctx, t, old, c, settings); err != nil {
			return err
		}
	}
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
		return nil, err
	}
	if err := scratch.Alter(ctx, c.Statement, settings); err != nil {
		return nil, cannotReplay(t, c, err)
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

func cannotReplay(t *table, c change, err error) error {
	return fmt.Errorf("the target cannot repeat a change of %s: %w; change the target by hand if need be, then pass --recopy %s: %s",
		t.Source, err, t.Source.Table, c.excerpt())
}

// whyCopy says why repeating the statement on the target would not give the source's rows, or is empty.
func (f *follower) whyCopy(t *table, c change, next *plan.Pair, exactZone bool) (string, error) {
	old, displaced := t.plan, c.Displaced()
	isDisplaced := func(column string) bool {
		return slices.ContainsFunc(displaced, func(name string) bool { return strings.EqualFold(name, column) })
	}
	for _, link := range next.Columns {
		now, was := link.Source, old.Source.Column(link.Source.Name)
		fresh := was == nil || isDisplaced(now.Name)
		inKey := slices.ContainsFunc(next.Route.Key, func(name string) bool { return strings.EqualFold(name, link.Target) })
		switch computed := strings.Contains(now.Extra, "default_generated") && now.Default != nil && !strings.HasPrefix(strings.ToLower(*now.Default), "current_timestamp"); {
		case now.AutoIncrement() && (was == nil || !was.AutoIncrement()), fresh && computed:
			return "the source has filled column " + now.Name + " by itself", nil
		case t.listed() && (fresh || !values.Widens(*was, now)):
			return "the source has rewritten column " + now.Name, nil
		case inKey && (fresh || !values.Widens(*was, now) || was.Collation != now.Collation || was.DataType != now.DataType && t.Tracked):
			return "key column " + now.Name + " has changed", nil
		case !exactZone && (now.DataType == "timestamp") != (was != nil && was.DataType == "timestamp") && (was != nil || len(displaced) > 0):
			return "the target does not know the session's time zone", nil
		}
	}
	switch {
	case c.RemovesRows() && (t.listed() || t.Key != nil || !t.Created):
		return "partitions were emptied", nil
	case next.Upsert() && !t.Tracked && !next.KeyIsUnique():
		return "rows may now share its upsert key", nil
	case t.Intent != nil && len(displaced) > 1 && t.plan.Target.Create == t.Intent.Before && old.Source.Create == next.Source.Create:
		return "the target cannot show whether its columns were swapped", nil
	}
	return f.whyCopyForCascades(t, c, next)
}

// whyCopyForCascades looks at the cascading foreign keys that the statement adds.
func (f *follower) whyCopyForCascades(t *table, c change, next *plan.Pair) (string, error) {
	for _, key := range next.Source.ForeignKeys {
		known := slices.ContainsFunc(t.Definition.ForeignKeys, func(old schema.ForeignKey) bool { return old.Parent == key.Parent && old.Cascades() })
		if !key.Cascades() || (known && !t.listed() && t.Key == nil) {
			continue
		}
		parents := f.tables.bySource[key.Parent]
		if len(parents) == 0 {
			return "", fmt.Errorf("changes of %s now cascade into %s, and the binlog does not hold cascades; select that table too", key.Parent, t.Source)
		}
		plain := func(t *table) bool { return !t.listed() && t.Key == nil && !f.merged(t) }
		if !known && (!plain(t) || !plain(parents[0]) || !f.live(parents[0], c.piece) || unfinished(parents[0])) {
			return "it has a new cascading foreign key", nil // the copy checks that the target can follow it
		}
	}
	return "", nil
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
	if t.Key != nil {
		statement = statement.ColumnsOnly()
	}
	alter := f.rewriter(t).Alter(statement, t.plan.Target)
	if err := f.intend(ctx, t.plan.Target.Create, t); err != nil || alter == "" {
		return err
	}
	err := errors.Join(settings.Exec(ctx, f.run.Session, alter), f.run.Session.Exec(ctx, "BEGIN"))
	if err == nil || conn.Code(err) == 0 || conn.Transient(err) {
		return err
	}
	t.Intent = nil
	f.save(t)
	return cannotReplay(t, c, errors.Join(err, f.settle(ctx)))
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
		return cannotReplay(t, c, err)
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
