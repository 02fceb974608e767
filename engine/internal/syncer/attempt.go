package syncer

import (
	"context"
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/engine/throttle"
)

// attempt is a run for as long as its connections last. All that it knows comes from the stored progress.
type attempt struct {
	*Sync
	plan       *plan.Plan
	store      *progress.Store
	run        *progress.Run
	throttle   *throttle.Throttle
	timestamps ddl.Timestamps
	crew       []*worker
	asker      *conn.Session // on the source, opened when first needed

	tables tables
	// strangers is the progress of other jobs' source tables into our targets.
	strangers []*progress.Pair
	cursor    *binlog.Cursor
	stored    position.Position // the run's position on the target

	// owed holds the statements that commit with the next position.
	owed []string
	// afterCommit is what to do once they have.
	afterCommit []func(context.Context) error
	// reshapes counts the changes to the set of tables and their definitions.
	reshapes int
	answers  map[string]string // of the source, by query
}

func (s *Sync) attempt(ctx context.Context) error {
	p, err := plan.Connect(ctx, s.job)
	if err != nil {
		return err
	}
	defer p.Close()
	s.connected = true
	a := &attempt{Sync: s, plan: p, store: progress.New(p.Target, s.job.StateDB), throttle: throttle.New(p.Source, s.job.Limits, s.log), answers: map[string]string{}}
	if a.run, err = a.store.NewRun(ctx); err != nil {
		return err
	}
	defer a.close()
	if a.timestamps, err = ddl.PreferExplicit(ctx, a.run.Session, p.Target.Server); err != nil {
		return err
	}
	if err := a.start(ctx); err != nil {
		return err
	}
	if a.tables.any(hasIntent) {
		// Until then, the target's tables are not those that the progress describes.
		if err := a.follow(ctx, position.Position{}, func(bool) bool { return !a.tables.any(hasIntent) }); err != nil {
			return err
		}
		return errReplan
	}
	err = a.work(ctx)
	if err == nil || ctx.Err() != nil {
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		if err == nil {
			brief = ctx
		}
		a.countHidden(brief)
	}
	return err
}

func (a *attempt) close() {
	a.dismiss()
	if a.asker != nil {
		a.asker.Close()
	}
	a.run.Close()
}

// work copies and follows in turn.
func (a *attempt) work(ctx context.Context) error {
	for announce := true; ; announce = a.tables.any(unfinished) {
		if err := a.copyAll(ctx); err != nil {
			return err
		}
		if err := a.park(ctx); err != nil {
			return err
		}
		if len(a.tables.all) > 0 && !a.tables.any(func(t *table) bool { return t.follows() }) {
			return a.finish(ctx, true)
		}
		var until position.Position
		if a.once {
			var err error
			if until, err = position.Current(ctx, a.plan.Source); err != nil {
				return err
			}
		}
		if a.board.enter(status.Following); announce {
			a.log.Info("following the binlog", "from", a.cursor.Position().String(), "tables", len(a.tables.all))
		}
		if err := a.follow(ctx, until, a.interruptions()); err != nil {
			return err
		}
		if a.once && a.cursor.Reached(until) && !a.tables.any(unfinished) {
			return a.finish(ctx, true)
		}
		if a.inStep() {
			if err := a.finish(ctx, true); err != nil {
				return err
			}
		}
	}
}

// newTablePatience is how long a new table waits for its copy behind a backlog, in which it may be dropped again.
const newTablePatience = 2 * time.Second

// interruptions says when following must give way: to a copy, or to the last foreign keys.
func (a *attempt) interruptions() func(drained bool) bool {
	var waiting time.Time
	seen, deferred := a.reshapes, a.tables.any(func(t *table) bool { return len(t.Deferred) > 0 })
	return func(drained bool) bool {
		if seen != a.reshapes {
			if seen = a.reshapes; a.tables.any(func(t *table) bool { return unfinished(t) && t.Replace }) {
				return true
			}
			if waiting.IsZero() && a.tables.any(unfinished) {
				waiting = time.Now()
			}
		}
		return (!waiting.IsZero() && (drained || time.Since(waiting) > newTablePatience)) || (deferred && a.inStep())
	}
}

// inStep reports whether all tables stand at one position, so that every foreign key holds on the target.
func (a *attempt) inStep() bool {
	at := a.cursor.Position()
	return !a.tables.any(func(t *table) bool { return unfinished(t) || (t.subscribed() && !at.Covers(t.Position)) })
}

// park fixes the position of the finished tables that are not to be followed.
func (a *attempt) park(ctx context.Context) error {
	var statements []string
	for _, t := range a.tables.all {
		if t.subscribed() && !t.follows() {
			t.Position, t.Run = a.cursor.Position().Merge(t.Position), 0
			statements = append(statements, a.store.Save(t.Pair))
			a.board.show(t, 0, 0)
		}
	}
	if len(statements) == 0 {
		return nil
	}
	return a.run.Commit(ctx, a.run.Session, statements...)
}

// countHidden makes sure that a collapsed row is not silent.
func (a *attempt) countHidden(ctx context.Context) {
	pairs := make([]*progress.Pair, len(a.tables.all))
	for i, t := range a.tables.all {
		pairs[i] = t.Pair
	}
	hidden, err := a.store.Hidden(ctx, pairs)
	if err != nil {
		a.log.Warn("could not count the hidden rows", "error", err)
		return
	}
	for _, t := range slices.DeleteFunc(slices.Clone(a.tables.all), func(t *table) bool { return !t.Tracked }) {
		var told int64
		a.board.update(func() { told, a.board.tables[t.id].Hidden = a.board.tables[t.id].Hidden, hidden[t.id] })
		if hidden[t.id] > 0 && hidden[t.id] != told {
			a.log.Warn("the upsert key hides source rows", "table", t.Source.String(), "hidden", hidden[t.id])
		}
	}
}

func (a *attempt) ask(ctx context.Context) (_ *conn.Session, err error) {
	if a.asker == nil {
		if a.asker, err = a.plan.Source.Session(ctx); err == nil {
			err = a.asker.Lease(ctx, time.Minute)
		}
	}
	return a.asker, err
}
