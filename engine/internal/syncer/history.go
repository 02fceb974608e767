package syncer

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/position"
)

// checkHistory reads ahead, from where tables start without a copy to the end of the binlog.
// Their rows will be read under today's definitions, so it fails if any was written under another.
func (a *attempt) checkHistory(ctx context.Context, log *binlog.Log, start position.Position, joining []*table) error {
	subscriptions := make([]binlog.Subscription, len(joining))
	for i, t := range joining {
		subscriptions[i] = binlog.Subscription{ID: i, Table: t.Definition, After: start}
	}
	written, before := map[*table]bool{}, binlog.NewMark(start)
	_, err := log.Walk(ctx, start, subscriptions, func(piece *binlog.Piece) (bool, error) {
		for _, c := range piece.Changes {
			if c.Savepoint == 0 {
				written[joining[c.Table]] = true
			}
		}
		for _, logged := range piece.Statements {
			c, err := a.read(ctx, logged)
			if err != nil {
				return false, err
			}
			for _, name := range c.Tables {
				for _, t := range a.tables.bySource[name] {
					if outdates(c, written[t], len(written) > 0) && slices.Contains(joining, t) && !before.Includes(piece) {
						return false, fmt.Errorf("%s was changed after the start position, and the binlog does not hold its earlier definition; "+
							"pass --start-position %s to start after the change, or --snapshot-mode initial to copy: %s", t.Source, piece.End, c.excerpt())
					}
				}
			}
		}
		return true, nil
	})
	return err
}

// outdates reports whether a statement makes the rows before it, of its table or of any, mean something else.
func outdates(c change, ownRows, anyRows bool) bool {
	return c.Kind == ddl.Rename ||
		(c.Kind == ddl.Alter && (c.BringsRows() || c.RemovesRows() || (c.ChangesColumns() && ownRows) || (c.ChangesCascades() && anyRows)))
}

// historic reports whether the table's definition was read after the statement ran.
func (f *follower) historic(t *table, c change) bool {
	return !t.DefinedAt.IsZero() && binlog.NewMark(t.DefinedAt).Includes(c.piece)
}
