package view

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// Seizure owns target tables for a repair while their sync is stopped.
//
// A repair makes the target equal the source as it is now, so the stored
// position must move to now as well, or the next sync would apply rows twice.
type Seizure struct {
	// At is the position of the source's views; it is zero if no progress moves.
	At     position.Position
	run    *progress.Run
	moving []*progress.Pair
}

// Seize takes the pairs' target tables, failing with [progress.ErrOwned] if a
// sync has one, and opens views of their source tables in the prepared readers.
// The pairs are all those into their targets, and whole cascade groups. Nothing is written.
func (l *Locker) Seize(ctx context.Context, store *progress.Store, pairs []*plan.Pair, source ...Reader) (*Seizure, error) {
	run, err := store.NewRun(ctx)
	if err != nil {
		return nil, err
	}
	s := &Seizure{run: run}
	if err := s.open(ctx, l, pairs, source); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Seizure) open(ctx context.Context, l *Locker, pairs []*plan.Pair, source []Reader) error {
	var sources, targets []schema.Name
	for _, pair := range pairs {
		sources, targets = append(sources, pair.Source.Name), append(targets, pair.Route.Target)
	}
	if err := s.run.Lock(ctx, targets); err != nil {
		return err
	}
	stored, err := s.run.Fence(ctx, targets)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		found := progress.Find(stored, pair.Source.Name, pair.Route.Target)
		switch {
		case found == nil || !found.Positioned():
		case found.Phase != status.Following:
			return fmt.Errorf("%s: the copy is unfinished; run sync to finish it, or reset", pair)
		case !found.Tracked: // a tracked pair rewrites each changed key from its stored rows, wherever it stands
			found.Definition = pair.Source
			s.moving = append(s.moving, found)
		}
	}
	if len(s.moving) == 0 {
		return Begin(ctx, sources, source...)
	}
	if sources, err = l.withCascades(ctx, pairs); err != nil {
		return err
	}
	if s.At, err = l.Open(ctx, sources, source...); err != nil {
		return err
	}
	for _, pair := range s.moving {
		if same, err := pair.Definition.Unchanged(ctx, l.source); err != nil {
			return err
		} else if !same {
			return fmt.Errorf("%s changed its definition just now; run the repair again", pair.Source)
		}
	}
	return nil
}

// Moves reports whether stored progress depends on the repair, which must then
// cover every row and column of the pairs.
func (s *Seizure) Moves() bool { return len(s.moving) > 0 }

// Begin comes before the first write. If the repair dies, the next sync copies the tables again.
func (s *Seizure) Begin(ctx context.Context) error {
	return s.save(ctx, func(pair *progress.Pair) { pair.Phase, pair.Replace = status.Pending, true })
}

// Finish records that the targets now equal the source's views.
func (s *Seizure) Finish(ctx context.Context) error {
	return s.save(ctx, func(pair *progress.Pair) {
		pair.Phase, pair.Replace, pair.FullCopy, pair.Kept = status.Following, false, true, false
		pair.Position, pair.DefinedAt, pair.Intent = s.At, position.Position{}, nil
	})
}

func (s *Seizure) save(ctx context.Context, change func(*progress.Pair)) error {
	statements := []string{"BEGIN"}
	for _, pair := range s.moving {
		change(pair)
		pair.Run = 0
		statements = append(statements, s.run.Store.Save(pair), s.run.Store.DropPrepared(pair))
	}
	return s.run.Finish(ctx, s.run.Session, statements...)
}

// Close gives the tables back.
func (s *Seizure) Close() { s.run.Close() }
