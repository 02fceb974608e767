package checker

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/journal"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/throttle"
)

// run is one verification.
type run struct {
	plan     *plan.Plan
	options  Options
	log      *slog.Logger
	store    *progress.Store
	throttle *throttle.Throttle
	// borrowed says that the pools are the caller's, which can open no session.
	borrowed bool
	// mend, if set, is given every difference.
	mend func(*table, compare.Rows) error

	report  result.Verification
	since   int64 // the source's clock before the first row was read
	stored  []*progress.Pair
	tables  []*table
	journal *journal.Journal
	idle    chan *worker
	holding sync.Mutex // a sync takes one hold at a time

	rowsRead, differences, tablesDone, suspects, sampledCells atomic.Int64
}

func newRun(p *plan.Plan, options Options) *run {
	options.Samples = max(0, cmp.Or(options.Samples, DefaultSamples))
	log := cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &run{
		plan: p, options: options, log: log,
		store: progress.New(p.Target, p.Job.StateDB), throttle: throttle.New(p.Source, p.Job.Limits, log),
		report: result.Verification{
			Started: time.Now(), Pushdown: options.Pushdown, StrictSchema: options.StrictSchema, Where: options.Where, Shard: options.Shard,
			Tables: []result.Table{},
		},
	}
}

func (r *run) db(side diff.Side) *conn.DB {
	if side == diff.Target {
		return r.plan.Target
	}
	return r.plan.Source
}

func (r *run) verify(ctx context.Context) (result.Verification, error) {
	r.hire()
	defer r.dismiss()
	err := r.prepare(ctx)
	if err == nil && r.options.Resume != "" {
		r.journal, err = journal.Open(r.options.Resume)
	}
	if err == nil {
		err = r.compareAll(ctx)
		err = errors.Join(err, r.journal.Close(err == nil))
	}
	return r.conclude(err), err
}

func (r *run) compareAll(ctx context.Context) error {
	defer r.observe()()
	if err := r.learnLabels(ctx); err != nil {
		return err
	}
	if r.journal != nil {
		if err := r.fingerprint(ctx); err != nil {
			return err
		}
	}
	if err := r.readAll(ctx); err != nil {
		return err
	}
	if err := r.confirm(ctx); err != nil {
		return err
	}
	r.dismiss() // a borrowed pool may have no other connection
	return r.checkDefinitions(ctx)
}

func (r *run) readAll(ctx context.Context) error {
	if err := r.drain(ctx); err != nil {
		return err
	}
	return r.settle(ctx)
}
