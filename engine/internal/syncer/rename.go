package syncer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// origins says, for each name in a list of renames, which name its table had before. A name left without a table maps to none.
func origins(renames []schema.Name) map[schema.Name]schema.Name {
	origin := map[schema.Name]schema.Name{}
	for step := range slices.Chunk(renames, 2) {
		from, moved := origin[step[0]]
		if !moved {
			from = step[0]
		}
		origin[step[1]], origin[step[0]] = from, schema.Name{}
	}
	// A name that was free before and is free again was only passed through.
	held := slices.Collect(maps.Values(origin))
	maps.DeleteFunc(origin, func(name, from schema.Name) bool {
		return name == from || (from == schema.Name{} && !slices.Contains(held, name))
	})
	return origin
}

// renamed follows a RENAME: by the same on the target if every table in it is a plain mirror, and else by copying.
func (f *follower) renamed(c change) action {
	origin := origins(c.Tables)
	names := slices.SortedFunc(maps.Keys(origin), schema.Name.Compare)
	concerns := slices.ContainsFunc(names, func(name schema.Name) bool {
		if origin[name] != (schema.Name{}) && f.appears(name, c) {
			return true
		}
		return slices.ContainsFunc(f.tables.bySource[name], func(t *table) bool {
			return (f.live(t, c.piece) && !f.historic(t, c)) || (t.Phase == status.Gone && origin[name] == schema.Name{})
		})
	})
	if !concerns {
		return nil
	}
	return func(ctx context.Context) error {
		moves, err := f.planMoves(ctx, c, names, origin)
		if err != nil {
			return err
		}
		if moves != nil {
			return f.move(ctx, moves)
		}
		return f.renameByCopy(ctx, c, names, origin)
	}
}

// move is a target table on its way to the name of another source table.
type move struct {
	from  *table
	to    schema.Name
	route job.Route
}

// planMoves returns nil unless the rename only trades the names of whole, plain mirrors.
func (f *follower) planMoves(ctx context.Context, c change, names []schema.Name, origin map[schema.Name]schema.Name) ([]move, error) {
	var moves []move
	var arrivals []schema.Name
	for _, name := range names {
		own, routes := f.tables.bySource[name], f.plan.Routes(name)
		if len(routes) != 1 || len(own) > 1 || (len(own) == 1 && !f.movable(own[0], c)) {
			return nil, nil
		}
		route, from := routes[0], f.tables.bySource[origin[name]]
		switch {
		case origin[name] == schema.Name{}:
		case len(from) != 1 || route.From != nil || route.To != nil || route.Key != nil || !route.Snapshot.Mode.Follows():
			return nil, nil
		case len(own) == 0:
			arrivals = append(arrivals, route.Target)
			fallthrough
		default:
			moves = append(moves, move{from[0], name, route})
		}
	}
	if len(c.Clauses) > 0 || c.logged.Failed || len(moves) == 0 {
		return nil, nil
	}
	if moves[0].from.Intent != nil {
		return moves, nil // an earlier run has checked the names, and may have taken them
	}
	taken, err := schema.Load(ctx, f.plan.Target, arrivals)
	if err != nil || len(taken) > 0 {
		return nil, err
	}
	return moves, nil
}

func (f *follower) movable(t *table, c change) bool {
	tied := len(t.foreignKeys)+len(f.tables.children[t.Source]) > 0
	return f.live(t, c.piece) && t.Phase == status.Following && !tied && !t.listed() && t.Key == nil && !f.merged(t)
}

// move renames the targets in one statement. A marker table is renamed with
// them, so a later run can tell whether a swap of two like tables has happened.
func (f *follower) move(ctx context.Context, moves []move) error {
	marker, spent := f.store.Name(fmt.Sprintf("rename_%x", moves[0].from.id)), f.store.Name(fmt.Sprintf("renamed_%x", moves[0].from.id))
	out, in := []string{marker.SQL() + " TO " + spent.SQL()}, []string(nil)
	var leaving, arriving []*table
	for _, m := range moves {
		if err := f.plan.CheckRoute(m.to, m.route); err != nil {
			return err
		}
		if err := f.run.Lock(ctx, []schema.Name{m.route.Target}); err != nil {
			return err
		}
		between := schema.Name{Database: m.from.Target.Database, Table: fmt.Sprintf("%s%x_via", plan.ShadowPrefix, m.from.id)}.SQL()
		out, in = append(out, m.from.Target.SQL()+" TO "+between), append(in, between+" TO "+m.route.Target.SQL())
		leaving, arriving = append(leaving, m.from), append(arriving, m.arrival())
	}
	if leaving[0].Intent == nil {
		if err := f.ddl(ctx, fmt.Sprintf("DROP TABLE IF EXISTS %s, %s; CREATE TABLE %[1]s (id INT PRIMARY KEY)", marker.SQL(), spent.SQL())); err != nil {
			return err
		}
		if err := f.intend(ctx, marker.Table, leaving...); err != nil {
			return err
		}
	}
	waiting, err := schema.LoadOne(ctx, f.plan.Target, marker)
	if err == nil && waiting != nil {
		err = f.renameTargets(ctx, arriving, strings.Join(append(out, in...), ", "))
	}
	if err != nil {
		return err
	}
	for _, t := range leaving {
		f.forget(t)
	}
	for _, t := range arriving {
		if err := f.readTarget(ctx, t); err != nil {
			return err
		}
		f.tables.all, f.owed = append(f.tables.all, t), append(f.owed, f.store.SetRows(t.Pair, t.Rows))
		f.save(t)
	}
	f.tables.index()
	for _, t := range leaving {
		f.remember(t)
	}
	f.afterCommit = append(f.afterCommit, func(ctx context.Context) error { return f.run.Session.Exec(ctx, "DROP TABLE IF EXISTS "+spent.SQL()) })
	return nil
}

func (f *follower) renameTargets(ctx context.Context, arriving []*table, renames string) error {
	databases, err := schema.Databases(ctx, f.plan.Target)
	for _, t := range arriving {
		if err == nil && !slices.Contains(databases, t.Target.Database) {
			err = f.createDatabase(ctx, f.run.Session, t)
		}
	}
	if err == nil {
		err = f.ddl(ctx, "RENAME TABLE "+renames)
	}
	if err != nil {
		return fmt.Errorf("rename the tables of the target: %w", err)
	}
	return nil
}

// arrival is the table under its new name.
func (m move) arrival() *table {
	pair, definition := *m.from.Pair, *m.from.Definition
	definition.Name = m.to
	pair.Source, pair.Target, pair.Definition, pair.Intent = m.to, m.route.Target, &definition, nil
	return &table{Pair: &pair, id: pair.ID(), route: m.route, plan: &plan.Pair{Source: &definition, Route: m.route}}
}

// renameByCopy copies each name that now holds another table, and gives up each that holds none.
func (f *follower) renameByCopy(ctx context.Context, c change, names []schema.Name, origin map[schema.Name]schema.Name) error {
	var obsolete []*table
	for _, name := range names {
		// The foreign keys of these now lead to another name.
		for _, child := range where(f.tables.children[name], func(t *table) bool { return f.live(t, c.piece) && !slices.Contains(names, t.Source) }) {
			if err := f.recopy(child, "a table that it refers to was renamed"); err != nil {
				return err
			}
		}
		selectedThere := slices.ContainsFunc(names, func(to schema.Name) bool {
			return origin[to] == name && len(f.plan.Routes(to)) > 0 && !slices.ContainsFunc(f.tables.bySource[to], func(t *table) bool { return t.Kept })
		})
		for _, t := range f.tables.bySource[name] {
			switch live := f.live(t, c.piece) && !f.historic(t, c); {
			case !live && t.Phase != status.Gone:
			case origin[name] != schema.Name{} && live:
				if err := f.recopy(t, "another table was renamed into its place"); err != nil {
					return err
				}
			case origin[name] != schema.Name{}:
			case (selectedThere && !t.Kept) || t.listed() || t.Definition == nil:
				obsolete = append(obsolete, t)
			case live:
				f.log.Warn("the source table was renamed; its old target stays as it is", "table", t.Source.String())
				t.Phase, t.plan = status.Gone, nil
				f.save(t)
			}
		}
	}
	// Dropping stores its intent, and nothing that follows from the rename may be stored before it is whole.
	owed := f.owed
	f.owed = nil
	if err := f.drop(ctx, obsolete); err != nil {
		return err
	}
	f.owed = append(owed, f.owed...)
	for _, name := range names {
		if origin[name] != (schema.Name{}) {
			if err := f.enlist(ctx, name, c); err != nil {
				return err
			}
		}
	}
	return nil
}
