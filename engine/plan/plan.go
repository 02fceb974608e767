// Package plan resolves a job against both servers into pairs of tables. It only reads.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/schema"
)

// ShadowPrefix starts the name of a table that is being copied again beside its target.
const ShadowPrefix = "_rowtally_"

// ErrNoDatabase says that the database of the source's URL is not there.
var ErrNoDatabase = errors.New("the source has no database")

// Plan is a job with its connections and the tables that it selects now.
type Plan struct {
	Job            job.Job // with its defaults filled in
	Source, Target *conn.DB
	Pairs          []*Pair // by source name
}

// Connect opens both servers. The plan has no pairs until [Plan.Resolve].
func Connect(ctx context.Context, j job.Job) (*Plan, error) {
	source, target, err := both(
		func() (*conn.DB, error) { return conn.Open(ctx, j.Source) },
		func() (*conn.DB, error) { return conn.Open(ctx, j.Target) })
	if err == nil {
		return &Plan{Job: j.WithDefaults(), Source: source, Target: target}, nil
	}
	if opened := cmp.Or(source, target); opened != nil {
		err = errors.Join(err, opened.Close())
	}
	return nil, err
}

// both asks the two servers at once. If both fail, the error is the source's.
func both[T any](ofSource, ofTarget func() (T, error)) (source, target T, err error) {
	var asking sync.WaitGroup
	var targetErr error
	asking.Go(func() { target, targetErr = ofTarget() })
	source, err = ofSource()
	switch asking.Wait(); {
	case err != nil:
		err = fmt.Errorf("source: %w", err)
	case targetErr != nil:
		err = fmt.Errorf("target: %w", targetErr)
	}
	return source, target, err
}

// Open connects and resolves the job. A job that selects no table is an error.
func Open(ctx context.Context, j job.Job) (*Plan, error) {
	p, err := Connect(ctx, j)
	if err != nil {
		return nil, err
	}
	if err := p.Resolve(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Close closes both pools.
func (p *Plan) Close() error { return errors.Join(p.Source.Close(), p.Target.Close()) }

// Shared reports whether source and target are one server.
func (p *Plan) Shared() bool { return p.Source.Server.Same(p.Target.Server) }

// Resolve fills in the pairs from the tables that the source has now.
func (p *Plan) Resolve(ctx context.Context) error {
	tables, err := p.SourceTables(ctx)
	if err != nil {
		return err
	}
	selected, err := p.Select(tables)
	if err != nil {
		return err
	}
	p.Pairs, err = p.Load(ctx, selected)
	return err
}

// SourceTables lists the base tables of the source databases that the job reads.
func (p *Plan) SourceTables(ctx context.Context) ([]schema.Name, error) {
	databases, err := schema.Databases(ctx, p.Source)
	if err != nil {
		return nil, err
	}
	if name := p.Job.Source.Database; name != "" && p.Job.ReadsDatabase(name) && !slices.Contains(databases, name) {
		return nil, fmt.Errorf("%w %q, or %s may not see it", ErrNoDatabase, name, p.Job.Source.User)
	}
	var tables []schema.Name
	for _, database := range databases {
		if !p.Job.ReadsDatabase(database) || (schema.System(database) && database != p.Job.Source.Database) {
			continue
		}
		listed, err := schema.List(ctx, p.Source, database)
		if err != nil {
			return nil, err
		}
		tables = append(tables, listed...)
	}
	return tables, nil
}

// Routes lists where a source table goes. Rowtally's own tables go nowhere.
func (p *Plan) Routes(source schema.Name) []job.Route {
	own := strings.HasPrefix(source.Table, ShadowPrefix) || (source.Database == p.Job.StateDB && p.Shared())
	if own || (schema.System(source.Database) && source.Database != p.Job.Source.Database) {
		return nil
	}
	routes := p.Job.Routes(source)
	for i := range routes {
		routes[i].Target = routes[i].Target.On(p.Target.Server)
	}
	return routes
}

// Select keeps the tables that the job selects. On a shared server, the job's targets are left out.
func (p *Plan) Select(tables []schema.Name) ([]schema.Name, error) {
	if err := p.Job.CheckNames(tables); err != nil {
		return nil, err
	}
	written := map[schema.Name]bool{}
	for _, table := range tables {
		for _, route := range p.Routes(table) {
			written[route.Target] = written[route.Target] || (p.Shared() && route.Target != table)
		}
	}
	selected := slices.DeleteFunc(slices.Clone(tables), func(table schema.Name) bool {
		return len(p.Routes(table)) == 0 || written[table]
	})
	if len(selected) == 0 {
		return nil, fmt.Errorf("the job selects no table of %s", p.Job.Source)
	}
	return selected, nil
}

// Load reads the definitions of these source tables and of their targets.
func (p *Plan) Load(ctx context.Context, names []schema.Name) ([]*Pair, error) {
	var targetNames []schema.Name
	for _, name := range names {
		for _, route := range p.Routes(name) {
			if err := p.CheckRoute(name, route); err != nil {
				return nil, err
			}
			targetNames = append(targetNames, route.Target)
		}
	}
	sources, targets, err := both(
		func() (map[schema.Name]*schema.Table, error) { return schema.Load(ctx, p.Source, names) },
		func() (map[schema.Name]*schema.Table, error) { return schema.Load(ctx, p.Target, targetNames) })
	if err != nil {
		return nil, err
	}
	var pairs []*Pair
	for _, name := range names {
		if sources[name] == nil {
			if err := p.checkGone(ctx, name); err != nil {
				return nil, err
			}
			continue // dropped since it was listed
		}
		for _, route := range p.Routes(name) {
			pair, err := NewPair(sources[name], targets[route.Target], route)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, checkMerges(pairs)
}

// checkGone fails if a source table without a definition is damaged, and not dropped.
// It looks several times, since one that is dropped and made again can look so once.
func (p *Plan) checkGone(ctx context.Context, name schema.Name) error {
	for range 5 {
		if listed, err := schema.List(ctx, p.Source, name.Database); err != nil || !slices.Contains(listed, name) {
			return err
		}
		if table, err := schema.LoadOne(ctx, p.Source, name); err != nil || table != nil {
			return err
		}
	}
	return fmt.Errorf("%s: the source lists it, but gives no definition; mend it, or --exclude it", name)
}

// CheckRoute fails if the route would write its own source or the stored progress.
func (p *Plan) CheckRoute(source schema.Name, route job.Route) error {
	if p.Shared() && route.Target == source {
		return fmt.Errorf("%s is both source and target; name another target database, or pass --tables and --rename", source)
	}
	if route.Target.Database == p.Job.StateDB {
		return fmt.Errorf("%s: the target database holds the stored progress; pass --state-db with another name", route.Target)
	}
	return nil
}
