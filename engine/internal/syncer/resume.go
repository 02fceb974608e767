package syncer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/snapshot"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// resume checks the stored progress against the job and both servers.
func (a *attempt) resume(ctx context.Context, log *binlog.Log, selection *Selection) error {
	for _, t := range a.tables.where(func(t *table) bool { return t.saved }) {
		if err := a.restartIfAsked(t, selection.Exists(t.Source)); err != nil {
			return err
		}
	}
	resuming := a.tables.where(positioned)
	var names, filled []schema.Name
	for _, t := range resuming {
		names = append(names, t.written(), t.Target)
	}
	targets, err := schema.Load(ctx, a.plan.Target, names)
	if err != nil {
		return fmt.Errorf("target: %w", err)
	}
	for _, t := range resuming {
		if t.Phase == status.Indexing && targets[t.written()] == nil {
			targets[t.written()] = targets[t.Target] // the shadow has been swapped in
		}
		if target := targets[t.written()]; target != nil && t.Rows > 0 {
			filled = append(filled, target.Name)
		}
	}
	holding, err := a.holdingRows(ctx, filled)
	if err != nil {
		return err
	}
	for _, t := range resuming {
		target := targets[t.written()]
		if err := a.resumeTable(ctx, log, t, target, target != nil && t.Rows > 0 && !holding[target.Name]); err != nil {
			return err
		}
	}
	for _, parent := range a.tables.where(func(t *table) bool { return t.Phase != status.Gone }) {
		for _, child := range a.tables.cascadingInto(parent) {
			if child.Positioned() && (!parent.Positioned() || !child.Position.Covers(parent.Position)) {
				if err := a.recopy(child, "it has missed cascades from "+parent.Source.String()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// parkFinished leaves a table that is not followed where it is, unless cascades tie it to one that is still being copied.
func (a *attempt) parkFinished() {
	for _, group := range a.tables.groups() {
		for _, t := range group {
			if !t.follows() && !slices.ContainsFunc(group, unfinished) {
				t.Run = 0
			}
		}
	}
}

// restartIfAsked handles what is decided before a look at the servers.
func (a *attempt) restartIfAsked(t *table, exists bool) error {
	switch {
	case t.Phase == status.Gone && exists:
		return a.revive(t)
	case t.Phase == status.Gone || !exists:
	case !a.started && a.job.Recopies(t.Source):
		return a.recopy(t, "--recopy names it")
	case !a.started && t.route.Snapshot.Mode == job.Always && t.Positioned() && !t.Replace:
		if a.job.Existing == job.Truncate || t.Phase != status.Following {
			return a.recopy(t, "the snapshot mode is always")
		}
		// Its rows are now ones that a snapshot would land on.
		t.Phase, t.Intent = status.Pending, nil
	}
	if t.Phase == status.Copying && t.Replace {
		return a.recopy(t, "its copy had only just begun")
	}
	return nil
}

func (a *attempt) resumeTable(ctx context.Context, log *binlog.Log, t *table, target *schema.Table, emptied bool) (err error) {
	mode := t.route.Snapshot.Mode
	switch lost := t.Intent == nil && (target == nil || emptied); {
	case !t.Positioned(): // with another table
		return nil
	case lost && (mode.Copies() || t.Phase == status.Copying):
		t.Kept = false
		return a.recopy(t, "its target is missing or empty")
	case lost && target == nil && t.Phase == status.Indexing && !t.FullCopy:
		t.Phase, t.saved = status.Pending, false // the run that was to create it died
		return nil
	case lost && target == nil:
		return fmt.Errorf("%s: the target has drifted: its table is missing; pass --recopy %s, or run reset", t, t.Source.Table)
	}
	if t.plan, err = a.sameJob(t, target); err != nil {
		if a.job.Existing == job.Truncate && mode.Copies() {
			return a.recopy(t, "the job has changed")
		}
		return err
	}
	if !t.follows() && t.Phase != status.Copying {
		return nil
	}
	t.Position, err = log.Resume(ctx, t.Position)
	switch lost := errors.Is(err, binlog.ErrPurged) || errors.Is(err, binlog.ErrOtherSource); {
	case lost && mode == job.WhenNeeded && errors.Is(err, binlog.ErrPurged), lost && !t.follows():
		return a.recopy(t, "its position has been purged")
	case lost:
		return fmt.Errorf("%s: %w; pass --recopy '*' to copy again, or --snapshot-mode when_needed to do so whenever the binlog was purged", t, err)
	case err != nil || t.Phase != status.Copying:
		return err
	}
	ranges, err := a.store.Ranges(ctx, t.Pair)
	if len(ranges) > 0 {
		t.done = ranges[len(ranges)-1].High
	}
	t.key = snapshot.NewKey(t.Definition, t.ChunkKey)
	return err
}

// sameJob plans a stored pair, and fails if the job now asks for rows other than those on the target.
func (a *attempt) sameJob(t *table, target *schema.Table) (*plan.Pair, error) {
	now, err := plan.NewPair(t.Definition, target, t.route)
	if err != nil {
		return nil, err
	}
	then, err := plan.NewPair(t.Definition, target, job.Route{Target: t.Target, From: t.From, To: t.To, Key: t.Key})
	if err != nil {
		return nil, err
	}
	sameLink := func(a, b plan.Link) bool {
		return a.Source.Name == b.Source.Name && strings.EqualFold(a.Target, b.Target)
	}
	added := slices.ContainsFunc(now.Columns, func(l plan.Link) bool { return then.Link(l.Target) == nil || !sameLink(l, *then.Link(l.Target)) })
	changed := ""
	switch {
	case !slices.EqualFunc(now.Route.Key, t.Key, strings.EqualFold):
		changed = fmt.Sprintf("the upsert key (%s), not (%s)", strings.Join(t.Key, ", "), strings.Join(now.Route.Key, ", "))
	case added || (t.Tracked && !slices.EqualFunc(now.Columns, then.Columns, sameLink)):
		changed = "other columns"
	case now.Upsert() && !t.Tracked && t.Intent == nil && (a.merged(t) || !now.KeyIsUnique()):
		changed = "a key that no two rows could share"
	default:
		t.From, t.To = now.Route.From, now.Route.To
		return now, nil
	}
	return nil, fmt.Errorf("%s: the target was filled under %s; restore the job, or pass --recopy %s", t, changed, t.Source.Table)
}
