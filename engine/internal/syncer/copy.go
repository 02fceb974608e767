package syncer

import (
	"context"
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/status"
)

const (
	// roundLength bounds the life of a view, and so the undo log that it pins.
	roundLength = 5 * time.Second
	// smallRound cuts short the round of a table that is larger than its estimate.
	smallRound = 200 * time.Millisecond
	smallRows  = 20_000
	smallBytes = 8 << 20
	// chunkBytes bounds a chunk of wide rows.
	chunkBytes = 32 << 20
)

// small reports whether one worker copies the table about as fast as all of them.
func small(t *table) bool {
	return t.plan.Source.EstimatedRows <= smallRows && t.plan.Source.DataBytes <= smallBytes
}

// copyAll copies until no table is pending or partly copied.
func (a *attempt) copyAll(ctx context.Context) (err error) {
	defer a.dismiss()
	for copied := false; ; copied = true {
		if err := a.catchUp(ctx); err != nil {
			return err
		}
		var fresh, others [][]*table
		for _, group := range a.tables.groups() {
			switch {
			case !slices.ContainsFunc(group, unfinished):
			case len(group) == 1 && group[0].Phase == status.Pending && small(group[0]) && !a.merged(group[0]):
				fresh = append(fresh, group)
			default:
				others = append(others, group)
			}
		}
		switch {
		case len(fresh) > 0:
			// These need nothing from the binlog, so their rounds can run side by side.
			err = share(a.hire(len(fresh)), fresh, func(w *worker, group []*table) error { return a.round(ctx, group, []*worker{w}, smallRound) })
		case len(others) == 0:
			if copied && !a.once {
				a.countHidden(ctx)
			}
			return nil
		case len(others[0]) == 1 && len(others[0][0].plan.ChunkKey().Parts) == 0:
			err = a.round(ctx, others[0], a.hire(1), roundLength)
		default:
			err = a.round(ctx, others[0], a.hire(a.job.Threads), roundLength)
		}
		if err != nil {
			return err
		}
	}
}

// catchUp comes before each round. It leaves little to roll forward while views
// are open, and clears away the tables whose names and constraints a new one takes.
func (a *attempt) catchUp(ctx context.Context) (err error) {
	for goal := (position.Position{}); ; {
		if err := a.replan(ctx); err != nil {
			return err
		}
		if err := a.finish(ctx, false); err != nil || !a.tables.any(unfinished) {
			return err
		}
		if a.board.enter(status.Copying); goal.IsZero() && a.tables.any((*table).subscribed) {
			if goal, err = position.Current(ctx, a.plan.Source); err != nil {
				return err
			}
		}
		if goal.IsZero() || a.cursor.Reached(goal) {
			return nil
		}
		if _, err := a.rollForward(ctx, goal); err != nil {
			return err
		}
	}
}

// replan reads the tables that have become pending during the run.
func (a *attempt) replan(ctx context.Context) error {
	if a.tables.any(func(t *table) bool { return t.Phase == status.Pending && t.plan == nil }) {
		if err := a.refresh(ctx); err != nil {
			return err
		}
	}
	if err := a.settle(ctx); err != nil {
		return err
	}
	return a.untieStale(ctx)
}

// rollForward applies the binlog up to a position, and reports whether it got there with all tables as they were.
func (a *attempt) rollForward(ctx context.Context, to position.Position) (bool, error) {
	before := a.reshapes
	err := a.follow(ctx, to, func(bool) bool { return a.reshapes != before })
	return a.reshapes == before, err
}
