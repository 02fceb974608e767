package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/mend"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/view"
)

// apply runs the statements. A table that a sync has progress for is compared
// once more, at a position that the sync then goes on from: otherwise a row that
// was merely late would be written twice.
func (r *run) apply(ctx context.Context) error {
	if _, err := r.readProgress(ctx); err != nil {
		return err
	}
	session, err := r.plan.Target.WriteSession(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	if err := session.Exec(ctx, mend.Preamble); err != nil {
		return err
	}
	done := map[schema.Name]bool{}
	for _, t := range r.mended() {
		stored := r.progressOf(t)
		switch {
		case done[t.Name()]:
		case len(stored) == 0:
			err = t.script.Apply(ctx, session, context.Cause)
		case slices.ContainsFunc(stored, func(p *progress.Pair) bool { return p.Running }):
			err = r.again(ctx, t.Pairs, func(fresh *run, team []*worker) error { return fresh.applyHeld(ctx, team, session) })
		default:
			group := tiedTo(t.Name(), r.plan.Pairs)
			for _, pair := range group {
				done[pair.Route.Target] = true
			}
			err = r.again(ctx, group, func(fresh *run, team []*worker) error { return fresh.applySeized(ctx, team, session) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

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

// again gives work a new run over these pairs, with all its workers connected.
func (r *run) again(ctx context.Context, pairs []*plan.Pair, work func(*run, []*worker) error) error {
	options := r.options
	options.Settle = 0
	fresh := newMendingRun(r.plan, options)
	defer fresh.discardScripts()
	for _, merged := range plan.ByTarget(pairs) {
		if err := fresh.addTable(merged); err != nil {
			return err
		}
		if t := fresh.tables[len(fresh.tables)-1]; t.cursor == nil || slices.ContainsFunc(merged, lacksColumn) {
			return fmt.Errorf("%s: the target lacks the table or a column, so its stored progress cannot move; run sync first", t.Name())
		}
	}
	fresh.hire()
	defer fresh.dismiss()
	if err := fresh.learnLabels(ctx); err != nil {
		return err
	}
	team := fresh.reinforce(fresh.tables[0], []*worker{<-fresh.idle})
	defer disconnect(team)
	if err := fresh.connect(ctx, team); err != nil {
		return err
	}
	return work(fresh, team)
}

func lacksColumn(pair *plan.Pair) bool {
	return slices.ContainsFunc(pair.Columns, func(link plan.Link) bool { return pair.Target.Column(link.Target) == nil })
}

// readInViews compares every table in the views that the team has open, and then closes them.
func (r *run) readInViews(ctx context.Context, team []*worker) error {
	defer disconnect(team)
	for _, t := range r.tables {
		if _, err := r.readRanges(ctx, t, team, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) applyScripts(ctx context.Context, session *conn.Session, permit func(context.Context) error) error {
	for _, t := range r.mended() {
		if err := t.script.Apply(ctx, session, permit); err != nil {
			return err
		}
	}
	return nil
}

// applyHeld repairs one table while its running sync is held.
func (r *run) applyHeld(ctx context.Context, team []*worker, session *conn.Session) error {
	t := r.tables[0]
	if !t.Target.Transactional() || slices.ContainsFunc(t.Pairs, func(p *plan.Pair) bool { return !p.Source.Transactional() }) {
		return fmt.Errorf("%s: without InnoDB on both sides it cannot be repaired beside a sync; use sync --recopy", t.Name())
	}
	hold, err := r.hold(ctx, t, team)
	if err != nil {
		return fmt.Errorf("hold the running sync to repair %s: %w", t.Name(), err)
	}
	defer hold.Release()
	if err := r.readInViews(ctx, team); err != nil {
		return err
	}
	return r.applyScripts(ctx, session, hold.Check)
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
