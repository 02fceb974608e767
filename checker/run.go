package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/journal"
	"github.com/rowtally/rowtally/checker/internal/stamp"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/throttle"
)

const observeInterval = 200 * time.Millisecond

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

func (r *run) prepare(ctx context.Context) error {
	if shard := r.options.Shard; shard != (result.Shard{}) {
		if _, err := result.ParseShard(shard.String()); err != nil {
			return err
		}
	}
	if err := r.awaitSync(ctx); err != nil {
		return err
	}
	r.report.Source, r.report.Target = identify(ctx, r.plan.Source), identify(ctx, r.plan.Target)
	return r.layOut(ctx)
}

func identify(ctx context.Context, db *conn.DB) result.Server {
	server := result.Server{UUID: db.Server.UUID, Version: db.Server.Version}
	if db.Endpoint.Address != "" {
		server.Address = db.Endpoint.String()
	}
	// A server without a binlog, or an account with SELECT alone, gives none.
	if at, err := position.Current(ctx, db); err == nil {
		server.Position, server.GTIDs = at.String(), at.GTIDs
	}
	return server
}

func (r *run) compareAll(ctx context.Context) error {
	r.hire()
	defer r.dismiss()
	defer r.observe()()
	since, err := stamp.Clock(ctx, r.plan.Source)
	if err != nil {
		return fmt.Errorf("read the source's clock: %w", err)
	}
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
	if err := r.confirm(ctx, since); err != nil {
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

// observe reports progress until the returned function is called.
func (r *run) observe() (stop func()) {
	if r.options.Observe == nil {
		return func() {}
	}
	now := Progress{Tables: len(r.tables)}
	for _, t := range r.tables {
		rows, _ := t.Estimate()
		now.EstimatedRows += rows
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for last := false; !last; {
			select {
			case <-stopping:
				last = true
			case <-time.After(observeInterval):
			}
			now.TablesDone, now.Rows, now.Differences = int(r.tablesDone.Load()), r.rowsRead.Load(), r.differences.Load()
			r.options.Observe(now)
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// conclude gives the verdicts. After an error, that of the whole is never "equal".
func (r *run) conclude(err error) result.Verification {
	report := r.report
	if report.Verdict = schemaVerdict(report.Schema); err != nil {
		report.Verdict = report.Verdict.And(result.Inconclusive)
	}
	for _, t := range r.tables {
		concluded := t.conclude()
		report.Tables, report.Verdict = append(report.Tables, concluded), report.Verdict.And(concluded.Verdict)
	}
	if total := report.Total(); err == nil && report.Where != "" && total.SourceRows+total.TargetRows == 0 {
		report.Notes = append(report.Notes, "--where selects no row on either side")
	}
	report.Seconds = time.Since(report.Started).Seconds()
	return report
}

func schemaVerdict(findings []result.Finding) result.Verdict {
	for _, finding := range findings {
		if finding.Counts {
			return result.Different
		}
	}
	return result.Equal
}
