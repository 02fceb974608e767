package checker

import (
	"slices"
	"sync"
	"time"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/mend"
	"github.com/rowtally/rowtally/checker/internal/schemadiff"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// table is a table under comparison.
type table struct {
	*compare.Table
	triggers    []schemadiff.Object // of the target
	fingerprint string
	// aligned says that both sides are read at one position of a running sync.
	aligned bool
	// oneView says that the table is one range, and that each reading of it sees one state of each side.
	oneView bool
	// parted says that --where may select some rows of an upsert key and not others.
	parted  bool
	settle  time.Duration
	altered bool

	queue     sync.Mutex
	cursor    *compare.Cursor // nil if no row can be read
	again     []task          // to be read before any new range
	unsettled []task
	open      int // ranges that have been cut and have no result yet

	counting sync.Mutex
	tally    tally
	script   *mend.Table // of a repair; nil until a row differs
}

func (t *table) names(side diff.Side) []schema.Name {
	if side == diff.Target {
		return []schema.Name{t.Name()}
	}
	names := make([]schema.Name, len(t.Pairs))
	for i, pair := range t.Pairs {
		names[i] = pair.Source.Name
	}
	return names
}

// transactional reports whether both sides have consistent views.
func (t *table) transactional() bool {
	return t.Target.Transactional() && !slices.ContainsFunc(t.Pairs, func(p *plan.Pair) bool { return !p.Source.Transactional() })
}
