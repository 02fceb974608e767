package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/checker/internal/mend"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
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
	if !t.transactional() {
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
