package checker

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/view"
)

// tiedTo lists the pairs whose positions must move with a target table's: those
// that merge into it or share a cascade with it, and so on.
func tiedTo(target schema.Name, pairs []*plan.Pair) (tied []*plan.Pair) {
	cascades := plan.ByCascade(pairs)
	for targets := []schema.Name{target}; len(targets) > 0; targets = targets[1:] {
		for i, group := range cascades {
			if slices.ContainsFunc(group, func(p *plan.Pair) bool { return p.Route.Target == targets[0] }) {
				for _, pair := range group {
					tied, targets = append(tied, pair), append(targets, pair.Route.Target)
				}
				cascades[i] = nil
			}
		}
	}
	return tied
}

// applySeized repairs tables whose sync is stopped, and moves their stored position to the source's views.
func (r *run) applySeized(ctx context.Context, team []*worker, session *conn.Session) error {
	var pairs []*plan.Pair
	for _, t := range r.tables {
		pairs = append(pairs, t.Pairs...)
	}
	name := r.tables[0].Name()
	seizure, err := team[0].locker.Seize(ctx, r.store, pairs, readers(team, diff.Source)...)
	if err != nil {
		return fmt.Errorf("take %s from its stopped sync: %w", name, err)
	}
	defer seizure.Close()
	moves, err := r.mustMove(ctx, seizure)
	if err == nil {
		err = r.readInViews(ctx, team)
	}
	if err != nil {
		return err
	}
	if !moves {
		return r.applyScripts(ctx, session, context.Cause)
	}
	if err := seizure.Begin(ctx); err != nil {
		return err
	}
	if err := r.applyScripts(ctx, session, context.Cause); err != nil {
		return err
	}
	return seizure.Finish(ctx)
}

// mustMove reports whether the stored position lies before the source's views. It
// fails if the repair could not stand in for the changes between them.
func (r *run) mustMove(ctx context.Context, seizure *view.Seizure) (moves bool, err error) {
	if _, err := r.readProgress(ctx); err != nil || !seizure.Moves() {
		return false, err
	}
	partial := r.options.Where != "" || len(r.options.IgnoreColumns) > 0
	for _, t := range r.tables {
		for _, pair := range t.Pairs {
			switch stored := progress.Find(r.stored, pair.Source.Name, t.Name()); {
			case stored == nil || !stored.Positioned() || stored.Tracked || stored.Position.Covers(seizure.At):
			case partial:
				return false, fmt.Errorf("%s: a repair of only some rows or columns would put it out of step with its stored progress; "+
					"repair it whole, or while the sync runs, or after rowtally reset", t.Name())
			case stored.Definition != nil && stored.Definition.Create != pair.Source.Create:
				return false, fmt.Errorf("%s has a schema change that the sync has yet to apply; run sync first, with --recopy if it cannot get there", pair.Source.Name)
			case !pair.Source.Transactional():
				return false, fmt.Errorf("%s has no consistent views, so its stored position cannot move; use sync --recopy", pair.Source.Name)
			default:
				moves = true
			}
		}
	}
	return moves, nil
}
