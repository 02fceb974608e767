package syncer

import (
	"context"
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/status"
)

const (
	// checkpointInterval is how often events that concern no table move the stored position.
	checkpointInterval = time.Second
	idleInterval       = 250 * time.Millisecond
)

// follower applies one stream. A change to any table's definition ends it, and a new one goes on from there.
type follower struct {
	*attempt
	stream     *binlog.Stream
	batch      *apply.Batch
	subscribed []*table // by subscription ID
	marks      map[*table]binlog.Mark
	start      binlog.Mark
	until      position.Position
	partial    bool // a subscribed table is partly copied

	pieces  []*binlog.Piece   // read, and not yet applied
	began   position.Position // of the open batch
	counts  map[*table]*count
	moved   bool // the cursor is past the stored position,
	foreign bool // and not just by our own writes
	wanted  int64
	savedAt time.Time
}

// follow applies the binlog up to a position, or for good if that is zero. It
// also ends, between two commits, when interrupted says so.
func (a *attempt) follow(ctx context.Context, until position.Position, interrupted func(drained bool) bool) error {
	for !interrupted(false) {
		if a.cursor.Reached(until) {
			return a.checkpoint(ctx)
		}
		f, err := a.openFollower(ctx, until)
		if err != nil {
			return err
		}
		stop := false
		for shape := a.reshapes; err == nil && !stop && shape == a.reshapes && !a.cursor.Reached(until); {
			if err = f.step(ctx); err == nil {
				stop = interrupted(len(f.pieces) == 0 && f.stream.Drained() && shape == a.reshapes)
			}
		}
		if f.stream.Close(); err != nil {
			return err
		}
		if stop {
			break
		}
	}
	return a.checkpoint(ctx)
}

// checkpoint stores the cursor, outside a batch.
func (a *attempt) checkpoint(ctx context.Context) error {
	if at := a.cursor.Position(); at != a.stored {
		a.owed, a.stored = append(a.owed, a.run.Advance(at, 0)), at
		a.board.advance(at, 0)
	}
	return a.settle(ctx)
}

func (a *attempt) openFollower(ctx context.Context, until position.Position) (*follower, error) {
	at := a.cursor.Position()
	f := &follower{
		attempt: a, batch: apply.NewBatch(a.run.Session, a.plan.Target.Server, a.store), until: until,
		marks: map[*table]binlog.Mark{}, start: binlog.NewMark(at), counts: map[*table]*count{},
		moved: at != a.stored, foreign: at != a.stored,
	}
	var subscriptions []binlog.Subscription
	for _, t := range a.tables.where((*table).subscribed) {
		after := at.Merge(t.Position)
		if f.marks[t] = binlog.NewMark(after); t.Intent != nil {
			continue // its next event is the schema change
		}
		writer, err := a.writerOf(t)
		if err != nil {
			return nil, err
		}
		needed := writer.Needed()
		if t.Phase == status.Copying {
			f.partial = true
			for _, at := range t.key.Positions() {
				needed[at] = true
			}
		}
		subscriptions = append(subscriptions, binlog.Subscription{ID: len(f.subscribed), Table: t.plan.Source, After: after, Needed: needed})
		f.subscribed = append(f.subscribed, t)
	}
	var err error
	f.stream, err = binlog.Open(ctx, a.plan.Source, a.job, at, subscriptions)
	return f, err
}

// step takes what has arrived, and applies as much of it as may commit together.
func (f *follower) step(ctx context.Context) (err error) {
	if len(f.pieces) == 0 {
		wait := idleInterval
		if f.foreign {
			wait = 2 * progress.PollInterval
		}
		if f.pieces, err = f.stream.Take(ctx, wait); err != nil {
			return err
		}
	}
	busy := slices.ContainsFunc(f.pieces, func(p *binlog.Piece) bool { return !p.Idle() })
	readGate := f.run.Peek
	if busy {
		readGate = f.run.Enter
	}
	gate, err := readGate(ctx)
	if err != nil {
		return err
	}
	allowed := slices.IndexFunc(f.pieces, func(p *binlog.Piece) bool {
		return (gate.Held && beyond(p, gate.Limit)) || (!f.until.IsZero() && beyond(p, f.until))
	})
	stopped := allowed >= 0
	if !stopped {
		allowed = len(f.pieces)
	}
	f.began = f.cursor.Offset()
	wrote, lag, err := f.applyPieces(ctx, allowed)
	if err != nil {
		return err
	}
	due := gate.Wanted != f.wanted || (gate.Held && f.cursor.Reached(gate.Limit)) || f.began.File != f.cursor.Offset().File ||
		(f.foreign && time.Since(f.savedAt) > checkpointInterval)
	if wrote || (f.moved && due) {
		f.wanted = gate.Wanted
		return f.commit(ctx, lag)
	}
	if busy {
		if err := f.run.Session.Exec(ctx, "ROLLBACK"); err != nil {
			return err
		}
	}
	if stopped || (allowed > 0 && allowed < 100) {
		return progress.Pause(ctx, progress.PollInterval/2) // a busy server's other traffic must not make us spin
	}
	return nil
}

// beyond reports whether a piece lies past a limit between two transactions. Everything is past a zero limit.
func beyond(p *binlog.Piece, limit position.Position) bool {
	if !p.Start.Comparable(limit) {
		return true
	}
	if p.Ends() {
		return !limit.Covers(p.End)
	}
	return p.Start.Covers(limit)
}

// applyPieces applies the first of that many pieces, and with it all that can share its commit.
func (f *follower) applyPieces(ctx context.Context, allowed int) (wrote bool, lag time.Duration, err error) {
	var changes []binlog.Change
	var newest time.Time
	for taken, alone := 0, false; taken < allowed && !alone; taken++ {
		piece := f.pieces[0]
		actions, err := f.inspect(ctx, piece)
		if alone = err != nil || len(actions) > 0 || piece.Split; alone && taken > 0 {
			break // what came before it commits first, and is not lost if it stops the run
		}
		if err != nil {
			return false, 0, err
		}
		wrote = wrote || alone || len(piece.Changes) > 0 || piece.Resolve != binlog.Unresolved
		if alone || piece.XID != "" {
			if err := f.applyChanges(ctx, changes); err != nil {
				return false, 0, err
			}
			if piece, err = f.applyAlone(ctx, actions); err != nil {
				return false, 0, err
			}
			changes = nil
		} else {
			changes = append(changes, piece.Changes...)
			f.pieces[0], f.pieces = nil, f.pieces[1:]
		}
		f.cursor.Advance(piece)
		f.moved = f.moved || piece.End != piece.Start
		if !piece.Time.IsZero() {
			newest, f.foreign = piece.Time, f.foreign || !piece.Own
		}
	}
	if !newest.IsZero() && (len(f.pieces) > 0 || !f.stream.Drained()) {
		lag = max(0, time.Since(newest)-time.Second) // an event's time is in whole seconds
	}
	return wrote, lag, f.applyChanges(ctx, changes)
}

// applyAlone applies the next transaction, however many pieces it has, and returns the last.
func (f *follower) applyAlone(ctx context.Context, actions []action) (*binlog.Piece, error) {
	for {
		piece := f.pieces[0]
		f.pieces[0], f.pieces = nil, f.pieces[1:]
		for _, act := range actions {
			if err := act(ctx); err != nil {
				return nil, &binlog.EventError{At: piece.Start, Cause: err}
			}
		}
		if err := f.applyPiece(ctx, piece); err != nil || piece.Ends() {
			return piece, err
		}
		err := f.batch.Flush(ctx)
		for err == nil && len(f.pieces) == 0 {
			f.pieces, err = f.stream.Take(ctx, idleInterval)
		}
		if err == nil {
			actions, err = f.inspect(ctx, f.pieces[0])
		}
		if err != nil {
			return nil, err
		}
	}
}

// commit ends the open transaction with the cursor's position.
func (f *follower) commit(ctx context.Context, lag time.Duration) error {
	if err := f.batch.Flush(ctx); err != nil {
		return &binlog.EventError{At: f.began, Cause: err}
	}
	at := f.cursor.Position()
	f.owed = append(f.owed, f.run.Advance(at, lag))
	for t, c := range f.counts {
		if c.rows != 0 && t.Positioned() {
			f.owed = append(f.owed, f.store.AddRows(t.Pair, c.rows))
		}
	}
	if err := f.end(ctx); err != nil {
		return err
	}
	for t, c := range f.counts {
		t.Rows = max(0, t.Rows+c.rows)
		f.board.show(t, 0, c.changes)
	}
	clear(f.counts)
	f.board.advance(at, lag)
	f.stored, f.savedAt, f.moved, f.foreign = at, time.Now(), false, false
	return nil
}

// end commits the open transaction with what is owed.
func (f *follower) end(ctx context.Context) error {
	if err := f.run.Finish(ctx, f.run.Session, f.owed...); err != nil {
		return err
	}
	for f.owed = nil; len(f.afterCommit) > 0; f.afterCommit = f.afterCommit[1:] {
		if err := f.afterCommit[0](ctx); err != nil {
			return err
		}
	}
	return nil
}
