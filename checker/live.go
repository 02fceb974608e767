package checker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/engine/view"
)

const (
	firstPoll = 50 * time.Millisecond
	// unalignedSettle is the least time that rows get to settle beside our own sync, when it cannot be held.
	unalignedSettle = 5 * time.Second
)

// awaitSync reads the stored progress, and waits until a running sync has copied
// the job's tables and caught up: only then do the definitions of both sides compare.
func (r *run) awaitSync(ctx context.Context) error {
	for pause := firstPoll; !r.borrowed; pause = min(pause*3/2, time.Second) {
		running, err := r.readProgress(ctx)
		if err != nil || len(running) == 0 {
			return err
		}
		copying := slices.IndexFunc(running, func(p *progress.Pair) bool { return p.Phase != status.Following })
		if copying < 0 {
			return r.awaitPosition(ctx, running)
		}
		if pause == firstPoll {
			r.log.Info("waiting for the running sync to finish its copy", "table", running[copying].Target.String())
		}
		if err := progress.Pause(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}

// readProgress returns the job's pairs that a sync is running on.
func (r *run) readProgress(ctx context.Context) (running []*progress.Pair, err error) {
	if r.stored, err = r.store.Pairs(ctx); conn.Denied(err) {
		return nil, nil // to this account, our sync is like any other pipeline
	}
	for _, stored := range r.stored {
		for _, route := range r.plan.Routes(stored.Source) {
			if route.Target == stored.Target && stored.Running && stored.Phase != status.Gone {
				running = append(running, stored)
			}
		}
	}
	return running, err
}

func (r *run) awaitPosition(ctx context.Context, running []*progress.Pair) error {
	now, err := position.Current(ctx, r.plan.Source)
	for i := 0; err == nil && i < len(running); i++ {
		if pair := running[i]; r.follows(pair) && (i == 0 || pair.Run != running[i-1].Run) {
			err = r.store.Await(ctx, pair.Run, now)
		}
	}
	if err != nil && !conn.Denied(err) && !errors.Is(err, progress.ErrNotRunning) && !errors.Is(err, position.ErrNoBinlog) {
		return fmt.Errorf("wait for the running sync: %w", err)
	}
	_, err = r.readProgress(ctx)
	return err
}

// follows reports whether a sync is running on the pair, from this very source server.
func (r *run) follows(pair *progress.Pair) bool {
	return pair != nil && pair.Running && pair.Phase == status.Following && pair.Position.Server == r.plan.Source.Server.UUID
}

// progressOf lists the stored progress of the table's pairs.
func (r *run) progressOf(t *table) (found []*progress.Pair) {
	for _, pair := range t.Pairs {
		if stored := progress.Find(r.stored, pair.Source.Name, t.Name()); stored != nil {
			found = append(found, stored)
		}
	}
	return found
}

// followed reports whether the table can be read at one position of a running
// sync. If one is running and it cannot, the table is left to settle.
func (r *run) followed(t *table) bool {
	stored := r.progressOf(t)
	if !slices.ContainsFunc(stored, func(p *progress.Pair) bool { return p.Running }) {
		return false
	}
	exact := len(stored) == len(t.Pairs) && t.transactional()
	for i := 0; exact && i < len(stored); i++ {
		exact = r.follows(stored[i]) && stored[i].Run == stored[0].Run
	}
	if !exact {
		r.unalign(t, errors.New("it takes InnoDB on both sides, and one sync that follows this source"))
	}
	return exact
}

func (r *run) unalign(t *table, cause error) {
	t.aligned, t.settle, t.tally.Position = false, max(t.settle, unalignedSettle), ""
	r.log.Warn("cannot read at one position beside the sync; rows that differ will be read again", "table", t.Name().String(), "cause", cause)
}

// hold opens the team's views of both sides at one position, and leaves the sync held there.
func (r *run) hold(ctx context.Context, t *table, team []*worker) (*progress.Hold, error) {
	at, hold, err := team[0].locker.Align(ctx, r.store, t.Pairs, readers(team, diff.Source), readers(team, diff.Target))
	if err == nil {
		t.tally.Position = at.String()
	}
	return hold, err
}

// align is [run.hold] for a verification, which goes on without views where it cannot have them.
func (r *run) align(ctx context.Context, t *table, team []*worker) error {
	r.holding.Lock()
	defer r.holding.Unlock()
	hold, err := r.hold(ctx, t, team)
	if err == nil {
		hold.Release()
		return nil
	}
	if !conn.Denied(err) && !errors.Is(err, view.ErrNotFollowed) && !errors.Is(err, progress.ErrNotRunning) && !errors.Is(err, view.ErrBusy) {
		return fmt.Errorf("read %s at one position beside the sync: %w", t.Name(), err)
	}
	r.unalign(t, err)
	return closeViews(ctx, team)
}
