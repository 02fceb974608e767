package apply

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/progress"
)

// Batch applies changes on one session.
type Batch struct {
	script script
	store  *progress.Store
	dirty  []*Table // in the order of their first change
	nets   map[*Table]*net
	live   map[int64][]liveChange // by target
	// cascadedIn is the last statement in which a delete cascaded.
	cascadedIn int
	buffers    [2][]byte // that one loader leaves to the next
}

// NewBatch returns a batch that writes through the session, to that server.
func NewBatch(session *conn.Session, server conn.Server, store *progress.Store) *Batch {
	return &Batch{script: script{session: session, server: server}, store: store, nets: map[*Table]*net{}, live: map[int64][]liveChange{}}
}

func (b *Batch) liveRows() liveRows { return liveRows{b.store.Name("live_rows").SQL(), &b.script} }

// Add takes the next change. It is written by [Batch.Flush] at the latest.
func (b *Batch) Add(ctx context.Context, t *Table, c binlog.Change) error {
	cascades := t.Cascades(c)
	// A DELETE from a parent and its child logs the child's rows as they were before the cascade reached them.
	reached := c.Statement != 0 && c.Statement == b.cascadedIn && c.After == nil && (t.Cascade.Deleted || len(t.Cascade.Nulled) > 0)
	if cascades && c.After == nil {
		b.cascadedIn = c.Statement
	}
	if cascades || reached || c.Before.Partial() || c.After.Partial() || (t.extra && len(t.key) > 0 && !t.Progress.Tracked && (c.Before != nil || t.replaces)) {
		return b.inOrder(ctx, t, c, cascades, reached)
	}
	b.tally(t, c.Before, -1)
	b.tally(t, c.After, +1)
	return nil
}

func (b *Batch) tally(t *Table, row values.Row, copies int) {
	switch {
	case row == nil:
	case t.Progress.Tracked:
		b.live[t.targetID] = append(b.live[t.targetID], liveChange{table: t, row: row, ends: copies < 0})
	default:
		if b.nets[t] == nil {
			b.nets[t], b.dirty = &net{}, append(b.dirty, t)
		}
		b.nets[t].add(t.fields, row, copies)
	}
}

// inOrder writes a change after all those before it. The binlog does not hold
// what a cascade did, so the target's own foreign keys must do it again.
func (b *Batch) inOrder(ctx context.Context, t *Table, c binlog.Change, cascades, reached bool) error {
	if err := b.writeNets(ctx); err != nil {
		return err
	}
	if !cascades {
		return t.single(ctx, &b.script, c, reached)
	}
	if err := b.script.exec(ctx, "SET foreign_key_checks=1"); err != nil {
		return err
	}
	if err := t.single(ctx, &b.script, c, reached); err != nil {
		return err
	}
	return b.script.exec(ctx, "SET foreign_key_checks=0")
}

// Step sets a savepoint of a split transaction, or returns to one.
func (b *Batch) Step(ctx context.Context, c binlog.Change) error {
	if err := b.writeNets(ctx); err != nil {
		return err
	}
	if c.Undo {
		return b.script.exec(ctx, fmt.Sprintf("ROLLBACK TO s%d", c.Savepoint))
	}
	return b.script.exec(ctx, fmt.Sprintf("SAVEPOINT s%d", c.Savepoint))
}

// Flush writes all changes so far, and checks them. It does not commit.
func (b *Batch) Flush(ctx context.Context) error {
	if err := b.writeNets(ctx); err != nil {
		return err
	}
	return b.script.flush(ctx)
}

// writeNets deletes from every table before it inserts into any, since a row may move between merged shards.
func (b *Batch) writeNets(ctx context.Context) error {
	pending := make([]writes, len(b.dirty))
	for i, t := range b.dirty {
		gone, added := b.nets[t].result(t.exact)
		remove := t.deleteKeys
		switch {
		case len(t.key) == 0:
			pending[i], remove = writes{gone: gone, added: added}, t.deleteCopies
		case t.replaces:
			pending[i] = t.pairUp(append(gone, b.nets[t].passing()...), added)
		default:
			pending[i] = t.pairUp(gone, added)
		}
		if err := remove(ctx, &b.script, pending[i].gone); err != nil {
			return err
		}
	}
	for i, t := range b.dirty {
		if err := t.store(ctx, &b.script, pending[i]); err != nil {
			return err
		}
	}
	for _, changes := range b.live {
		if err := b.liveRows().apply(ctx, changes); err != nil {
			return err
		}
	}
	b.dirty = nil
	clear(b.nets)
	clear(b.live)
	return nil
}
