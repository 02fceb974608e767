package syncer

import (
	"context"
	"errors"
	"slices"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
)

// Selection is a job's pairs: the source's tables that it selects now, and those
// with stored progress, whose DROP or RENAME may still lie ahead in the binlog.
type Selection struct {
	Pairs   []Selected
	catalog map[schema.Name]bool
}

// Selected is one pair of a job.
type Selected struct {
	Source schema.Name
	Route  job.Route
	Stored *progress.Pair // nil if there is no progress
}

// Select lists a job's pairs.
func Select(ctx context.Context, p *plan.Plan, store *progress.Store) (*Selection, error) {
	names, err := p.SourceTables(ctx)
	stored, storeErr := store.Pairs(ctx)
	if storeErr != nil {
		return nil, storeErr
	}
	s := &Selection{catalog: map[schema.Name]bool{}}
	for _, name := range names {
		s.catalog[name] = true
	}
	progressOf := map[[2]schema.Name]*progress.Pair{}
	for _, pair := range stored {
		if slices.ContainsFunc(p.Routes(pair.Source), func(r job.Route) bool { return r.Target == pair.Target }) {
			progressOf[[2]schema.Name{pair.Source, pair.Target}], names = pair, append(names, pair.Source)
		}
	}
	if err != nil && (!errors.Is(err, plan.ErrNoDatabase) || len(progressOf) == 0) {
		return nil, err
	}
	if names, err = p.Select(slices.Compact(slices.SortedFunc(slices.Values(names), schema.Name.Compare))); err != nil {
		return nil, err
	}
	for _, name := range names {
		for _, route := range p.Routes(name) {
			if err := p.CheckRoute(name, route); err != nil {
				return nil, err
			}
			if pair := progressOf[[2]schema.Name{name, route.Target}]; pair != nil || s.catalog[name] {
				s.Pairs = append(s.Pairs, Selected{name, route, pair})
			}
		}
	}
	return s, nil
}

// Exists reports whether the source has the table now.
func (s *Selection) Exists(table schema.Name) bool { return s.catalog[table] }

// Targets lists the pairs' target tables.
func (s *Selection) Targets() []schema.Name {
	targets := make([]schema.Name, len(s.Pairs))
	for i, pair := range s.Pairs {
		targets[i] = pair.Route.Target
	}
	return targets
}
