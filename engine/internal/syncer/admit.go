package syncer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// refresh reads the present definitions of the pending tables, and checks that they can be synced. It only reads.
func (a *attempt) refresh(ctx context.Context) error {
	pending := a.tables.where(func(t *table) bool { return t.Phase == status.Pending && t.plan == nil })
	var names []schema.Name
	for _, t := range pending {
		names = append(names, t.Source)
	}
	pairs, err := a.plan.Load(ctx, slices.Compact(names))
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		for _, t := range a.tables.bySource[pair.Source.Name] {
			if t.Target == pair.Route.Target && t.Phase == status.Pending && t.plan == nil {
				t.plan = pair
			}
		}
	}
	for _, t := range where(pending, func(t *table) bool { return t.plan == nil }) {
		t.Phase = status.Gone // its DROP or RENAME lies ahead in the binlog
		a.save(t)
	}
	a.reshaped()
	if err := a.checkParents(pending); err != nil {
		return err
	}
	if err := a.checkBlockers(ctx); err != nil {
		return err
	}
	return a.claimRows(ctx, where(pending, func(t *table) bool { return t.plan != nil }))
}

func (a *attempt) checkBlockers(ctx context.Context) error {
	checked := *a.plan
	for _, t := range a.tables.where(func(t *table) bool { return t.plan != nil }) {
		pair, source := *t.plan, *t.plan.Source
		// A selected parent that does not exist, as while a dump is loaded, cascades nothing.
		source.ForeignKeys = slices.DeleteFunc(slices.Clone(source.ForeignKeys), func(key schema.ForeignKey) bool {
			planned := slices.ContainsFunc(a.tables.bySource[key.Parent], func(parent *table) bool { return parent.plan != nil })
			return !planned && len(a.plan.Routes(key.Parent)) > 0
		})
		pair.Source = &source
		if len(t.Deferred) > 0 || (t.Phase == status.Pending && a.rebuilds(t)) {
			pair.Target = nil // the table is not yet what it will be
		}
		if t.Phase == status.Pending && t.saved {
			pair.Route.Snapshot.Mode = job.Initial
		}
		checked.Pairs = append(checked.Pairs, &pair)
	}
	return preflight.Blockers(ctx, &checked)
}

// copies reports whether a pending table is to be copied. One whose progress is stored already is, in any mode.
func (t *table) copies() bool { return t.saved || t.route.Snapshot.Mode.Copies() }

// claimRows decides what becomes of rows in the targets that no progress accounts for.
func (a *attempt) claimRows(ctx context.Context, pending []*table) error {
	var names []schema.Name
	pending = where(pending, func(t *table) bool { return t.plan.Target != nil && !t.Replace && (!t.Kept || t.Definition != nil) })
	for _, t := range pending {
		names = append(names, t.Target)
	}
	holding, err := a.holdingRows(ctx, names)
	if err != nil {
		return err
	}
	for _, t := range pending {
		siblings := a.tables.byTarget[t.Target]
		accounted := slices.IndexFunc(siblings, func(other *table) bool { return other.Positioned() || other.Replace })
		switch {
		case accounted >= 0:
			t.Kept = siblings[accounted].Kept
		case !holding[t.Target]:
			t.Kept = false
		case !t.copies() || a.job.Existing == job.Keep:
			t.Kept = true
		case a.job.Existing == job.Truncate:
			t.Replace, t.Kept = true, false
		default:
			return a.refuse(ctx, t)
		}
	}
	return nil
}

func (a *attempt) refuse(ctx context.Context, t *table) error {
	const most = 100_000
	rows, err := a.plan.Target.Records(ctx, fmt.Sprintf("SELECT FORMAT(LEAST(COUNT(*),%d),0) AS n, COUNT(*) AS total FROM (SELECT 1 FROM %s LIMIT %d) head", most, t.Target.SQL(), most+1))
	if err != nil {
		return err
	}
	count, why := rows[0]["n"]+" rows", "and no stored progress"
	switch total := rows[0].Int("total"); {
	case total == 1:
		count = "1 row"
	case total > most:
		count = "over " + count
	}
	if t.Definition != nil {
		why = "from an earlier snapshot, and the snapshot mode is always"
	}
	return fmt.Errorf("%s: the target holds %s %s; pass --existing truncate to replace them, or --existing keep to copy on top of them", t.Target, count, why)
}

// holdingRows says which of these target tables are not empty.
func (a *attempt) holdingRows(ctx context.Context, names []schema.Name) (map[schema.Name]bool, error) {
	holding := map[schema.Name]bool{}
	for some := range slices.Chunk(names, 100) {
		probes := make([]string, len(some))
		for i, name := range some {
			probes[i] = fmt.Sprintf("(SELECT %d AS n FROM %s LIMIT 1)", i, name.SQL())
		}
		rows, err := a.plan.Target.Records(ctx, strings.Join(probes, " UNION ALL "))
		if err != nil {
			return nil, fmt.Errorf("look for rows in the target: %w", err)
		}
		for _, row := range rows {
			holding[some[row.Int("n")]] = true
		}
	}
	return holding, nil
}

// creation is a target table that is yet to be created.
type creation struct {
	table *table
	body  string
}

// join positions the new tables that are followed without a copy, and returns the targets that they lack.
func (a *attempt) join(ctx context.Context) ([]creation, error) {
	joining := a.tables.where(func(t *table) bool { return t.Phase == status.Pending && !t.copies() })
	if len(joining) == 0 {
		return nil, nil
	}
	// The definitions were read before this, so they hold at the log's end unless they differ now.
	log, err := binlog.Inspect(ctx, a.plan.Source, a.job)
	if err != nil {
		return nil, err
	}
	starts := map[job.Snapshot]position.Position{}
	var missing []creation
	for _, t := range joining {
		if same, err := t.plan.Source.Unchanged(ctx, a.plan.Source); err != nil || !same {
			return nil, cmp.Or(err, errReplan)
		}
		if _, ok := starts[t.route.Snapshot]; !ok {
			if starts[t.route.Snapshot], err = log.Locate(ctx, t.route.Snapshot); err != nil {
				return nil, err
			}
		}
		first := !slices.ContainsFunc(a.tables.byTarget[t.Target], positioned)
		a.position(t, starts[t.route.Snapshot], status.Following)
		if t.DefinedAt = log.End; t.plan.Target == nil {
			t.Phase, t.Created = status.Indexing, true
			c := creation{table: t}
			if first {
				if c.body, err = a.design(ctx, t, false); err != nil {
					return nil, err
				}
			}
			missing = append(missing, c)
		}
	}
	for snapshot, start := range starts {
		if err := a.checkHistory(ctx, log, start, where(joining, func(t *table) bool { return t.route.Snapshot == snapshot })); err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// position starts a pending table's progress at a place in the binlog.
func (a *attempt) position(t *table, at position.Position, phase status.Phase) {
	t.Phase, t.Position, t.DefinedAt, t.Definition, t.Rows = phase, at, position.Position{}, t.plan.Source, 0
	t.From, t.To, t.Key = t.plan.Route.From, t.plan.Route.To, t.plan.Route.Key
	t.Tracked = t.plan.Upsert() && (a.merged(t) || !t.plan.KeyIsUnique())
	t.FullCopy, t.Intent, t.done, t.writer = phase == status.Copying, nil, nil, nil
}

func (a *attempt) createAll(ctx context.Context, missing []creation) error {
	for _, c := range missing {
		if c.body != "" {
			if err := a.create(ctx, a.run.Session, c.table, c.body); err != nil {
				return err
			}
		}
		if err := a.readTarget(ctx, c.table); err != nil {
			return err
		}
	}
	return nil
}

// readTarget reads the definition of the table being written.
func (a *attempt) readTarget(ctx context.Context, t *table) error {
	target, err := schema.LoadOne(ctx, a.plan.Target, t.written())
	if err == nil && target == nil {
		err = fmt.Errorf("%s: the target has drifted: its table is missing; pass --recopy %s", t, t.Source.Table)
	}
	if err != nil {
		return err
	}
	route := t.plan.Route
	route.Catalog = false // its columns and key have been settled
	t.plan, err = plan.NewPair(t.plan.Source, target, route)
	t.writer = nil
	return err
}
