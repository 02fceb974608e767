package checker

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
)

// Verify compares the job's tables. Differences are a result, not an error.
// With an error comes what was found until then, and never the verdict "equal".
func Verify(ctx context.Context, j job.Job, options Options) (result.Verification, error) {
	p, err := plan.Connect(ctx, j)
	if err != nil {
		return result.Verification{Verdict: result.Inconclusive}, err
	}
	defer p.Close()
	return newRun(p, options).verify(ctx)
}

// Check fails if the options do not fit the job's source tables. It reads no row, and the targets need not exist yet.
func Check(ctx context.Context, j job.Job, options Options) error {
	where := strings.TrimSpace(options.Where)
	if where == "" && len(options.IgnoreColumns) == 0 {
		return nil
	}
	p, err := plan.Open(ctx, j)
	if err != nil {
		return err
	}
	defer p.Close()
	for i := 0; where != "" && i < len(p.Pairs); i++ {
		name := p.Pairs[i].Source.Name
		if _, err := p.Source.Records(ctx, "SELECT 1 FROM "+name.SQL()+" WHERE ("+where+"\n) LIMIT 0"); err != nil {
			return fmt.Errorf("--where does not fit %s: %w", name, err)
		}
	}
	return newRun(p, options).checkIgnored()
}

// VerifyDB is [Verify] through two pools of go-sql-driver/mysql that the caller
// opened. It needs no binlog and takes no lock. The job may be empty; of its
// servers only the databases are used, and they default to those of the pools.
func VerifyDB(ctx context.Context, source, target *sql.DB, j job.Job, options Options) (result.Verification, error) {
	var p plan.Plan
	var sourceErr, targetErr error
	p.Source, j.Source, sourceErr = wrap(ctx, "source", source, j.Source.Database)
	p.Target, j.Target, targetErr = wrap(ctx, "target", target, j.Target.Database)
	p.Job = j.WithDefaults()
	perWorker := 1
	if source == target {
		perWorker = 2
	}
	for _, pool := range []*sql.DB{source, target} {
		switch limit := pool.Stats().MaxOpenConnections; {
		case limit > 0 && limit < perWorker:
			sourceErr = errors.New("one pool for both sides must allow two connections")
		case limit == perWorker && len(j.Limits.MaxLoad) > 0:
			sourceErr = errors.New("watching the source's load takes one more connection than a pool allows")
		case limit > 0:
			p.Job.Threads = 1 // the caller may hold the rest of the pool
		}
	}
	if err := cmp.Or(sourceErr, targetErr); err != nil {
		return result.Verification{Verdict: result.Inconclusive}, err
	}
	r := newRun(&p, options)
	r.borrowed = true
	return r.verify(ctx)
}

func wrap(ctx context.Context, side string, pool *sql.DB, database string) (*conn.DB, conn.Endpoint, error) {
	db, err := conn.Wrap(ctx, pool)
	if err == nil && database == "" {
		err = pool.QueryRowContext(ctx, "SELECT COALESCE(DATABASE(),'')").Scan(&database)
	}
	if err != nil {
		return nil, conn.Endpoint{}, fmt.Errorf("%s: %w", side, err)
	}
	return db, conn.Endpoint{Database: database}, nil
}
