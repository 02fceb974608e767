package syncer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/status"
)

// start takes the job's tables and decides what each needs. It writes nothing until all is checked.
func (a *attempt) start(ctx context.Context) error {
	// The stream must begin before the tables are listed, or it could miss a CREATE.
	early, noPosition := position.Current(ctx, a.plan.Source)
	selection, err := Select(ctx, a.plan, a.store)
	if err != nil {
		return err
	}
	if err := a.take(ctx, selection); err != nil {
		return err
	}
	var log *binlog.Log
	if noPosition == nil {
		log, noPosition = binlog.Inspect(ctx, a.plan.Source, a.job)
	}
	if noPosition != nil {
		// Preflight has the better words for what is wrong with the server.
		return cmp.Or(a.refresh(ctx), noPosition)
	}
	if err := a.resume(ctx, log, selection); err != nil {
		return err
	}
	if a.tables.any(hasIntent) {
		a.tables.all = a.tables.where(func(t *table) bool { return t.saved })
		a.reshaped()
	} else if err := a.refresh(ctx); err != nil {
		return err
	}
	a.parkFinished()
	joining, err := a.join(ctx)
	if err != nil {
		return err
	}
	if err := a.place(ctx, log, early); err != nil {
		return err
	}
	if err := a.adopt(ctx); err != nil {
		return err
	}
	return a.createAll(ctx, joining)
}

// take locks the targets, as a standby while another run has them, and reads their progress.
func (a *attempt) take(ctx context.Context, selection *Selection) error {
	targets := selection.Targets()
	waited := false
	for {
		err := a.run.Lock(ctx, targets)
		if err == nil {
			break
		}
		if !errors.Is(err, progress.ErrOwned) {
			return err
		}
		if !waited {
			a.log.Info("waiting as a standby", "since", err.Error())
			a.board.enter(status.Standby)
		}
		waited = true
	}
	if waited {
		a.board.enter(status.Starting)
		return errReplan // the other run has moved on since the tables were listed
	}
	stored, err := a.run.Fence(ctx, targets)
	if err != nil {
		return err
	}
	byID := map[int64]*progress.Pair{}
	for _, pair := range stored {
		byID[pair.ID()] = pair
	}
	for _, selected := range selection.Pairs {
		t := newTable(selected.Source, selected.Route, a.run.ID)
		if pair := byID[t.id]; pair != nil {
			t.Pair, t.saved, pair.Run = pair, true, a.run.ID
			delete(byID, t.id)
		}
		a.tables.all = append(a.tables.all, t)
	}
	for _, pair := range byID {
		a.strangers = append(a.strangers, pair)
	}
	a.reshaped()
	return nil
}

// place puts the cursor before everything that a table still needs.
func (a *attempt) place(ctx context.Context, log *binlog.Log, early position.Position) error {
	early, err := log.Date(ctx, early)
	if err != nil {
		return err
	}
	positions := []position.Position{early}
	for _, t := range a.tables.where((*table).subscribed) {
		if !slices.Contains(positions, t.Position) {
			positions = append(positions, t.Position)
		}
	}
	start, err := log.Earliest(ctx, positions)
	a.cursor = binlog.NewCursor(start)
	return err
}

// adopt makes the tables this run's. It is the attempt's first write.
func (a *attempt) adopt(ctx context.Context) error {
	if err := a.run.Register(ctx); err != nil {
		return err
	}
	a.owed = nil
	for _, t := range a.tables.all {
		a.save(t)
	}
	if err := a.settle(ctx); err != nil {
		return err
	}
	a.started = a.started || !a.tables.any(hasIntent)
	return nil
}

// settle commits what is owed, outside a batch.
func (a *attempt) settle(ctx context.Context) error {
	owed := a.owed
	if a.owed = nil; len(owed) == 0 {
		return nil
	}
	return a.run.Commit(ctx, a.run.Session, owed...)
}
