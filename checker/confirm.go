package checker

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/view"
)

// confirm reads again, whole and in one view, each table that looked equal in
// several queries while its source was written: a row that the target lacks may
// have slipped between them.
func (r *run) confirm(ctx context.Context) error {
	doubted := slices.DeleteFunc(slices.Clone(r.tables), func(t *table) bool {
		oneQuery := t.SourceQueries() < 2 && t.tally.Resumed == 0
		return t.aligned || t.oneView || oneQuery || !t.complete() || t.tally.Differences()+t.tally.Moving > 0
	})
	if len(doubted) == 0 {
		return nil
	}
	stamps, err := r.stamps(ctx, doubted, diff.Source)
	if err != nil {
		for _, t := range doubted {
			r.readAgain(t)
		}
		return fmt.Errorf("ask whether the source was written meanwhile: %w", err)
	}
	for _, t := range doubted {
		if slices.ContainsFunc(t.names(diff.Source), func(name schema.Name) bool { return stamps[name].Updated >= r.since }) {
			r.log.Info("the source was written meanwhile, so the table is read again in one view", "table", t.Name().String())
			r.readAgain(t)
		}
	}
	return r.readAll(ctx)
}

// readAgain takes back what was counted of a table, and makes it one range.
func (r *run) readAgain(t *table) {
	r.tablesDone.Add(-1)
	r.rowsRead.Add(-t.tally.SourceRows)
	t.tally.Counts, t.tally.Resumed, t.tally.ranges = result.Counts{}, 0, nil
	t.cursor, t.oneView = t.Whole(r.rangeBytes()), true
	t.fingerprint += " whole"
}

// openViews makes all the queries of a worker see one state of each side.
func (r *run) openViews(ctx context.Context, t *table, team []*worker) error {
	for _, side := range diff.Sides {
		readers := readers(team, side)
		if r.borrowed { // its isolation level is the caller's, and it may be in a transaction
			for _, statement := range []string{"ROLLBACK", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"} {
				if err := readers[0].Exec(ctx, statement); err != nil {
					return err
				}
			}
		}
		if err := view.Begin(ctx, t.names(side), readers...); err != nil {
			return err
		}
	}
	return nil
}

func closeViews(ctx context.Context, team []*worker) error {
	return view.End(ctx, slices.Concat(readers(team, diff.Source), readers(team, diff.Target))...)
}
