package syncer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// created follows a CREATE TABLE by copying the table. What the statement
// means depends on defaults and on other tables as they were at the time.
func (f *follower) created(c change) action {
	name := c.Tables[0]
	if !f.appears(name, c) {
		return nil
	}
	return func(ctx context.Context) error { return f.enlist(ctx, name, c) }
}

// appears reports whether a table that comes into being under this name needs a copy.
func (f *follower) appears(name schema.Name, c change) bool {
	return len(f.newRoutes(name)) > 0 || len(f.missed(name, c)) > 0
}

// missed lists the tables that came into being while no sync ran, and so joined the job empty at the end of the binlog.
func (f *follower) missed(name schema.Name, c change) []*table {
	return where(f.tables.bySource[name], func(t *table) bool {
		return t.subscribed() && !f.live(t, c.piece) && !t.FullCopy && !t.Kept && t.route.Snapshot.Mode == job.SchemaOnly && f.historic(t, c)
	})
}

// newRoutes lists the routes of a source table that have no table yet, or one that is gone.
func (f *follower) newRoutes(name schema.Name) []job.Route {
	if f.plan.Shared() && len(f.tables.byTarget[name]) > 0 {
		return nil // our own target
	}
	return slices.DeleteFunc(f.plan.Routes(name), func(route job.Route) bool {
		return !route.Snapshot.Mode.Follows() || slices.ContainsFunc(f.tables.bySource[name], func(t *table) bool {
			return t.Target == route.Target && t.Phase != status.Gone
		})
	})
}

// enlist makes a source table that has appeared a pending one.
func (f *follower) enlist(ctx context.Context, name schema.Name, c change) error {
	for _, t := range f.missed(name, c) {
		if err := f.recopy(t, "it appeared while the sync was stopped"); err != nil {
			return err
		}
	}
	for _, route := range f.newRoutes(name) {
		t, err := f.tableFor(ctx, name, route)
		if err != nil {
			return err
		}
		if err := f.revive(t); err != nil {
			return err
		}
	}
	return nil
}

// tableFor finds the table of a pair, or takes its target and adds it as one that is gone.
func (f *follower) tableFor(ctx context.Context, name schema.Name, route job.Route) (*table, error) {
	for _, t := range f.tables.bySource[name] {
		if t.Target == route.Target {
			return t, nil
		}
	}
	if err := f.plan.CheckRoute(name, route); err != nil {
		return nil, err
	}
	targets := []schema.Name{route.Target}
	if err := f.run.Lock(ctx, targets); err != nil {
		return nil, err
	}
	t := newTable(name, route, f.run.ID)
	t.Phase = status.Gone
	if len(f.tables.byTarget[route.Target]) == 0 {
		stored, err := f.run.Fence(ctx, targets)
		if err != nil {
			return nil, err
		}
		f.strangers = append(f.strangers, stored...)
	}
	f.tables.all = append(f.tables.all, t)
	f.tables.index()
	return t, nil
}

// dropped follows a DROP of tables, or of their database.
func (f *follower) dropped(c change) action {
	var gone, emptied []*table
	for _, name := range c.Tables {
		for _, t := range f.tables.bySource[name] {
			switch {
			case f.live(t, c.piece) && f.historic(t, c):
				emptied = append(emptied, t) // it exists now, so a CREATE follows
			case f.live(t, c.piece) || (!t.Positioned() && t.Run != 0 && (t.Definition != nil || t.Phase == status.Gone)):
				gone = append(gone, t)
			}
		}
	}
	if len(gone)+len(emptied) == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		for _, t := range emptied {
			if err := f.truncate(ctx, t, c); err != nil {
				return err
			}
		}
		return f.drop(ctx, gone)
	}
}

// drop removes the targets that the sync has written, and forgets the tables.
func (f *follower) drop(ctx context.Context, gone []*table) error {
	if at := slices.IndexFunc(gone, func(t *table) bool { return t.listed() && t.Positioned() }); at >= 0 {
		t := gone[at]
		return fmt.Errorf("%s is dropped or renamed here, and the job reads columns of it; once it is back, pass --recopy %s, or else take it out of the job", t.Source, t.Source.Table)
	}
	if err := f.intend(ctx, "", where(gone, positioned)...); err != nil {
		return err
	}
	for _, t := range gone {
		if t.Definition != nil && !t.listed() && !f.merged(t) {
			if err := f.ddl(ctx, "DROP TABLE IF EXISTS "+strings.Join(slices.Compact([]string{t.Target.SQL(), t.written().SQL()}), ",")); err != nil {
				return fmt.Errorf("drop %s: %w", t.Target, err)
			}
		}
		f.forget(t)
		f.remember(t)
	}
	return nil
}

// remember keeps a forgotten table as one that is gone, if the job would otherwise name a table that nobody knows.
func (f *follower) remember(t *table) {
	names := slices.Collect(maps.Keys(f.tables.bySource))
	if len(f.tables.bySource[t.Source]) == 0 && (len(names) == 0 || f.job.CheckNames(names) != nil) {
		gone := newTable(t.Source, t.route, f.run.ID)
		gone.Phase, f.tables.all = status.Gone, append(f.tables.all, gone)
		f.tables.index()
		f.save(gone)
	}
}

func (f *follower) forget(t *table) {
	f.owed = append(f.owed, f.store.Forget(t.Pair)...)
	f.tables.all = slices.DeleteFunc(f.tables.all, func(other *table) bool { return other == t })
	t.Phase, t.Intent = status.Gone, nil
	f.tables.index()
	f.board.update(func() { delete(f.board.tables, t.id) })
}

// truncate empties a target. Doing so twice does no harm, but an empty table must not be taken for a lost one.
func (f *follower) truncate(ctx context.Context, t *table, c change) error {
	if f.merged(t) {
		return fmt.Errorf("%s is emptied here, and other tables merge into %s; pass --recopy %s", t.Source, t.Target, t.Source.Table)
	}
	if err := f.intend(ctx, "", t); err != nil {
		return err
	}
	if err := f.ddl(ctx, "TRUNCATE TABLE "+t.Target.SQL()); err != nil {
		return fmt.Errorf("empty %s: %w", t.Target, err)
	}
	t.Rows, t.Kept, t.FullCopy = 0, false, true
	f.owed = append(f.owed, f.store.Clear(t.Pair)...)
	return f.pass(ctx, t, c)
}
