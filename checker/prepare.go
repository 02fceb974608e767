package checker

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/stamp"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
)

// prepare finds out all that a run must know before it reads a row.
func (r *run) prepare(ctx context.Context) error {
	if shard := r.options.Shard; shard != (result.Shard{}) {
		if _, err := result.ParseShard(shard.String()); err != nil {
			return err
		}
	}
	if err := r.awaitSync(ctx); err != nil {
		return err
	}
	visible, selected, err := r.selectTables(ctx)
	if err != nil {
		return err
	}
	// On a slow link, none of these need wait for another.
	var catalogs [2]catalog
	group, together := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		r.plan.Pairs, err = r.plan.Load(together, selected)
		return err
	})
	for side, server := range map[diff.Side]*result.Server{diff.Source: &r.report.Source, diff.Target: &r.report.Target} {
		group.Go(func() (err error) {
			if err := checkUnlimited(together, side, r.db(side)); err != nil {
				return err
			}
			*server = identify(together, r.db(side))
			catalogs[side], err = r.readCatalog(together, side, selected)
			return err
		})
	}
	group.Go(func() (err error) {
		if r.since, err = stamp.Clock(together, r.plan.Source); err != nil {
			return fmt.Errorf("read the source's clock: %w", err)
		}
		return nil
	})
	group.Go(func() error { return r.connectEarly(together, len(selected)) })
	if err := group.Wait(); err != nil {
		return err
	}
	if err := r.layOut(ctx, selected); err != nil {
		return err
	}
	r.compareDefinitions(catalogs[diff.Source], catalogs[diff.Target], visible)
	return nil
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
