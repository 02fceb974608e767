package syncer

import (
	"context"
	"slices"

	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/status"
)

// count is what the open transaction has done to a table.
type count struct {
	changes, rows int64
}

// applyPiece applies a piece's changes or, in an XA transaction, stores them until it is resolved.
func (f *follower) applyPiece(ctx context.Context, piece *binlog.Piece) error {
	if piece.XID == "" {
		return f.applyChanges(ctx, piece.Changes)
	}
	for _, c := range piece.Changes {
		var err error
		if c.Savepoint != 0 {
			err = f.batch.Step(ctx, c)
		} else if t := f.subscribed[c.Table]; t.Positioned() {
			err = f.batch.Prepare(ctx, piece.XID, t.writer, c)
		}
		if err != nil {
			return err
		}
	}
	if piece.Resolve == binlog.Unresolved {
		return nil
	}
	pairs := map[int64]int{}
	for id, t := range f.subscribed {
		if !f.marks[t].Includes(piece) {
			pairs[t.id] = id
		}
	}
	if piece.Resolve == binlog.Rollback {
		return f.batch.Resolve(ctx, piece.XID, pairs, nil)
	}
	return f.batch.Resolve(ctx, piece.XID, pairs, func(changes []binlog.Change) error {
		if err := f.applyChanges(ctx, changes); err != nil {
			return err
		}
		return f.batch.Flush(ctx)
	})
}

func (f *follower) applyChanges(ctx context.Context, changes []binlog.Change) error {
	if len(changes) == 0 {
		return nil
	}
	err := f.confine(ctx, changes)
	for i := 0; err == nil && i < len(changes); i++ {
		err = f.applyChange(ctx, changes[i])
	}
	if err != nil {
		return &binlog.EventError{At: f.began, Cause: err}
	}
	return nil
}

func (f *follower) applyChange(ctx context.Context, c binlog.Change) error {
	if c.Savepoint != 0 {
		return f.batch.Step(ctx, c)
	}
	t := f.subscribed[c.Table]
	if !t.Positioned() || (c.Before == nil && c.After == nil) {
		return nil
	}
	tally := f.counts[t]
	if tally == nil {
		tally = &count{}
		f.counts[t] = tally
	}
	switch tally.changes++; {
	case c.Before == nil:
		tally.rows++
	case c.After == nil:
		tally.rows--
	}
	writer, err := f.writerOf(t)
	if err != nil {
		return err
	}
	return f.batch.Add(ctx, writer, c)
}

// confine cuts the changes of partly copied tables down to the rows that are on
// the target. The others are left to a later round, which will find them changed.
func (f *follower) confine(ctx context.Context, changes []binlog.Change) error {
	if !f.partial {
		return nil
	}
	images := map[*table][]*values.Row{}
	for i := range changes {
		c := &changes[i]
		if c.Savepoint != 0 {
			continue
		}
		t := f.subscribed[c.Table]
		if err := f.checkConfinable(t, *c); err != nil {
			return err
		}
		for _, image := range []*values.Row{&c.Before, &c.After} {
			if t.Phase == status.Copying && *image != nil {
				images[t] = append(images[t], image)
			}
		}
		c.Cascades = c.Cascades && t.Phase != status.Copying // half an update must not look like a delete that cascades
	}
	for t, own := range images {
		within, err := f.within(ctx, t, own)
		if err != nil {
			return err
		}
		for i, image := range own {
			if !within[i] {
				*image = nil
			}
		}
	}
	return nil
}

func (f *follower) within(ctx context.Context, t *table, images []*values.Row) ([]bool, error) {
	if t.done == nil {
		return make([]bool, len(images)), nil
	}
	rows := make([]values.Row, len(images))
	for i, image := range images {
		rows[i] = *image
	}
	source, err := f.ask(ctx)
	if err != nil {
		return nil, err
	}
	return t.key.Within(ctx, source, t.done, rows)
}

// checkConfinable restarts the copies that a change would make wrong. To be sure of ending, they then take one round.
func (f *follower) checkConfinable(t *table, c binlog.Change) error {
	if !t.Positioned() {
		return nil
	}
	writer, err := f.writerOf(t)
	if err != nil {
		return err
	}
	var hit []*table
	why := "a cascade reached it while it was partly copied"
	switch {
	case writer.Cascades(c):
		hit = []*table{t}
		for i := 0; i < len(hit); i++ {
			hit = append(hit, where(f.tables.cascadingInto(hit[i]), func(child *table) bool { return !slices.Contains(hit, child) })...)
		}
	case t.done != nil && (c.Before.Partial() || c.After.Partial()):
		hit, why = []*table{t}, "the binlog holds only part of a row"
	}
	for _, reached := range where(hit, func(t *table) bool { return t.Phase == status.Copying }) {
		reached.OneRound = true
		if err := f.recopy(reached, why); err != nil {
			return err
		}
	}
	return nil
}
