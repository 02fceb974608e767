package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/judge"
	"github.com/rowtally/rowtally/scenarios/internal/sqlrows"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// check waits for the sync, and then tests the target.
func (p *player) check(ctx context.Context, test func() error) error {
	if err := p.wait(ctx, script.Step{}); err != nil {
		return err
	}
	return p.settle(ctx, test)
}

// settle gives another pipeline a while to pass the test. Our own engine gets no second try.
func (p *player) settle(ctx context.Context, test func() error) error {
	began := time.Now()
	for {
		err := test()
		if err == nil || p.Pipeline == nil || !p.sync.Running() || time.Since(began) > p.Pipeline.Settle {
			return err
		}
		if err := cmp.Or(p.sync.Check(), sleep(ctx, 50*time.Millisecond)); err != nil {
			return err
		}
	}
}

func (p *player) expect(ctx context.Context, step script.Step) error {
	return p.check(ctx, func() error {
		for _, rows := range step.Rows {
			found, err := p.read(ctx, rows)
			if conn.Missing(err) && rows.Side == script.Target {
				return &outcome.Failure{Kind: outcome.WrongRows, Message: err.Error()}
			} else if err != nil {
				return err
			}
			if err := judge.Exactly(cmp.Or(rows.Table, strings.TrimSpace(rows.Query)), rows.Rows, found); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *player) read(ctx context.Context, rows script.Rows) (sqlrows.Table, error) {
	side := p.sandbox.Side(rows.Side)
	if rows.Table != "" {
		return sqlrows.Query(ctx, side.DB, "SELECT * FROM "+side.Database+"."+conn.Quote(rows.Table))
	}
	session, err := side.Session(ctx)
	if err != nil {
		return sqlrows.Table{}, err
	}
	var table sqlrows.Table
	err = p.boundedSQL(ctx, func(ctx context.Context) (err error) {
		table, err = sqlrows.Query(ctx, session, p.sandbox.Expand(rows.Query))
		return err
	})
	return table, err
}

func (p *player) verify(ctx context.Context, step script.Step) error {
	return p.check(ctx, func() error { return p.checkVerdict(ctx, step.Verdict) })
}

func (p *player) checkVerdict(ctx context.Context, wanted script.Verdict) error {
	j, err := p.sandbox.Job(p.flags)
	if err != nil {
		return err
	}
	v, err := checker.Verify(ctx, j, checker.Options{Samples: 20})
	if err != nil {
		return fmt.Errorf("verify: %w", err)
	}
	total, right := v.Total(), v.Verdict == map[bool]result.Verdict{true: result.Equal, false: result.Different}[wanted.Equal]
	found := script.Verdict{Counts: map[string]int64{}}
	for name, count := range map[string]int64{"missing": total.Missing, "extra": total.Extra, "changed": total.Changed, "duplicated": total.Duplicated, "hidden": total.Hidden} {
		expected, given := wanted.Counts[name]
		counts := given || (name != "hidden" && len(wanted.Counts) > 0)
		right = right && (!counts || count == expected)
		if given || (count > 0 && name != "hidden") {
			found.Counts[name] = count
		}
	}
	if right {
		return nil
	}
	message := fmt.Sprintf("expected %s, and the checker says %s", wanted, v.Verdict)
	if len(found.Counts) > 0 {
		message += " " + found.String()
	}
	return &outcome.Failure{Kind: outcome.WrongVerdict, Message: message, Verification: &v}
}

func (p *player) expectSynced(ctx context.Context, _ script.Step) error {
	return p.check(ctx, func() error {
		if err := p.checkVerdict(ctx, script.Verdict{Equal: true}); err != nil {
			return err
		}
		resolved, err := p.sandbox.Plan(ctx, p.flags)
		if err != nil {
			return err
		}
		err = judge.Synced(ctx, resolved, &p.history)
		if failure, ok := errors.AsType[*outcome.Failure](err); ok {
			failure.Message += "; the checker says equal"
		}
		return err
	})
}

func (p *player) expectError(ctx context.Context, step script.Step) error {
	var err error
	if p.sync.Running() && len(step.Flags) == 0 {
		err = p.wait(ctx, step)
	} else {
		err = p.bounded(ctx, func(ctx context.Context) error { return p.engine.Once(ctx, step.Flags) })
	}
	failure, failed := errors.AsType[*outcome.Failure](err)
	switch {
	case err == nil:
		return &outcome.Failure{Kind: outcome.WrongError, Message: fmt.Sprintf("expected an error with %q, but the sync caught up", step.Error)}
	case !failed || failure.Kind != outcome.SyncStopped:
		return err
	}
	for _, text := range step.Error {
		if !strings.Contains(strings.ToLower(failure.Message), strings.ToLower(p.sandbox.Expand(text))) {
			return &outcome.Failure{Kind: outcome.WrongError, Message: fmt.Sprintf("expected an error with %q, and got: %s", text, failure.Message)}
		}
	}
	return nil
}
