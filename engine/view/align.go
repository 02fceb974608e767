package view

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// ErrNotFollowed says that no running sync has finished copying all the pairs.
var ErrNotFollowed = errors.New("no running sync follows the table")

// Align opens views of the pairs' source tables and of their one target table
// at the same position, beside the sync that follows them. It returns with the
// sync still held there: release the hold at once, unless the target is to be written.
// The readers are prepared; target readers may be left out.
func (l *Locker) Align(ctx context.Context, store *progress.Store, pairs []*plan.Pair, source, target []Reader) (position.Position, *progress.Hold, error) {
	run, err := follower(ctx, store, pairs, position.Position{})
	if err != nil {
		return position.Position{}, nil, err
	}
	tables, err := l.withCascades(ctx, pairs)
	if err != nil {
		return position.Position{}, nil, err
	}
	// Catching up first keeps the hold and the source's views short.
	at, err := position.Current(ctx, l.source)
	if err == nil {
		err = store.Await(ctx, run, at)
	}
	if err != nil {
		return at, nil, err
	}
	hold, err := store.Hold(ctx, run)
	if err != nil {
		return at, nil, err
	}
	if at, err = l.Open(ctx, tables, source...); err == nil {
		err = hold.RunTo(ctx, at)
	}
	if err == nil {
		err = Begin(ctx, []schema.Name{pairs[0].Route.Target}, target...)
	}
	if err == nil {
		var still int64
		if still, err = follower(ctx, store, pairs, at); err == nil && still != run {
			err = ErrNotFollowed
		}
	}
	if err == nil {
		err = hold.Check(ctx)
	}
	if err != nil {
		hold.Release()
		return at, nil, err
	}
	return at, hold, nil
}

// follower is the live run that follows all the pairs, and has not passed the limit if one is given.
func follower(ctx context.Context, store *progress.Store, pairs []*plan.Pair, limit position.Position) (int64, error) {
	stored, err := store.Pairs(ctx, pairs[0].Route.Target)
	if err != nil {
		return 0, err
	}
	var run int64
	for _, pair := range pairs {
		found := progress.Find(stored, pair.Source.Name, pair.Route.Target)
		if found == nil || !found.Running || found.Phase != status.Following || (!limit.IsZero() && !limit.Covers(found.Position)) {
			return 0, fmt.Errorf("%s: %w", pair, ErrNotFollowed)
		}
		run = found.Run
	}
	return run, nil
}

// withCascades lists the pairs' source tables and every table whose changes cascade into them.
func (l *Locker) withCascades(ctx context.Context, pairs []*plan.Pair) ([]schema.Name, error) {
	var names []schema.Name
	var queue []*schema.Table
	for _, pair := range pairs {
		if !slices.Contains(names, pair.Source.Name) {
			names, queue = append(names, pair.Source.Name), append(queue, pair.Source)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, key := range queue[0].ForeignKeys {
			if !key.Cascades() || slices.Contains(names, key.Parent) {
				continue
			}
			parent, err := schema.LoadOne(ctx, l.source, key.Parent)
			if err != nil {
				return nil, err
			}
			if parent != nil {
				names, queue = append(names, key.Parent), append(queue, parent)
			}
		}
	}
	slices.Reverse(names) // applications mostly write a parent before its child
	return names, nil
}
