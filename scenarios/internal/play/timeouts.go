package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/scenarios/outcome"
)

const (
	defaultTimeout = time.Minute     // of a wait for Rowtally's own engine
	sqlTimeout     = 5 * time.Minute // of a scenario's own SQL
)

// bounded gives the sync the scenario's time to do something.
func (p *player) bounded(ctx context.Context, do func(context.Context) error) error {
	limit := defaultTimeout
	if p.Pipeline != nil {
		limit = p.Pipeline.Timeout
	}
	limit = cmp.Or(p.scenario.Timeout, limit)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := do(ctx)
	if _, failed := errors.AsType[*outcome.Failure](err); err != nil && !failed && ctx.Err() != nil {
		return &outcome.Failure{Kind: outcome.NeverCaughtUp, Message: fmt.Sprintf("still waiting for the sync after %s", limit)}
	}
	return err
}

// boundedSQL gives the scenario's own SQL its time. Running out of it says nothing about the sync.
func (p *player) boundedSQL(ctx context.Context, do func(context.Context) error) error {
	limit := cmp.Or(p.scenario.Timeout, sqlTimeout)
	if p.sync == nil { // the tables are still being set up
		limit = max(limit, sqlTimeout)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := do(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("still running after %s; if it is not waiting for a lock, raise the scenario's timeout", limit)
	}
	return err
}
