package syncer

import (
	"slices"

	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/internal/snapshot"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// table is a pair's progress, and what the attempt has worked out from it.
type table struct {
	*progress.Pair
	id    int64
	route job.Route
	saved bool // its progress has been stored
	// plan holds the source's definition at the position, and that of the table being written.
	// While the table is pending, it holds the present ones, or is nil until they are read.
	plan   *plan.Pair
	writer *apply.Table // nil until needed
	key    snapshot.Key
	done   snapshot.Border // while copying: the rows up to here are on the target
	missed bool            // a round did not find the source table

	foreignKeys []schema.ForeignKey // of the source table, as far as they are known
	projected   bool                // the job lists its columns
}

func newTable(source schema.Name, route job.Route, run int64) *table {
	pair := &progress.Pair{Source: source, Target: route.Target, Phase: status.Pending, Run: run}
	return &table{Pair: pair, id: pair.ID(), route: route}
}

func unfinished(t *table) bool { return t.Phase == status.Pending || t.Phase == status.Copying }
func hasIntent(t *table) bool  { return t.Intent != nil }
func positioned(t *table) bool { return t.Positioned() }

func (t *table) follows() bool { return t.route.Snapshot.Mode.Follows() }

// subscribed reports whether the binlog is applied to the table now.
func (t *table) subscribed() bool { return t.Positioned() && t.Run != 0 }

// listed reports whether the job lists the table's columns.
func (t *table) listed() bool {
	return t.route.From != nil || t.route.To != nil || t.From != nil || t.To != nil
}

// written is the table that takes the rows.
func (t *table) written() schema.Name {
	if t.Shadow != "" {
		return schema.Name{Database: t.Target.Database, Table: t.Shadow}
	}
	return t.Target
}

func (t *table) String() string { return t.Source.String() + " -> " + t.Target.String() }

// publish settles what the rounds of other tables may read while this one's is changing it.
func (t *table) publish() {
	t.foreignKeys, t.projected = nil, t.listed()
	switch {
	case t.plan != nil:
		t.foreignKeys, t.projected = t.plan.Source.ForeignKeys, t.plan.Listed()
	case t.Definition != nil && t.Phase != status.Gone:
		t.foreignKeys = t.Definition.ForeignKeys
	}
}

// tables is the attempt's tables, with indexes that are rebuilt whenever the set or a definition changes.
type tables struct {
	all                          []*table
	bySource, byTarget, children map[schema.Name][]*table
}

func (ts *tables) index() {
	ts.bySource, ts.byTarget, ts.children = map[schema.Name][]*table{}, map[schema.Name][]*table{}, map[schema.Name][]*table{}
	for _, t := range ts.all {
		t.publish()
		ts.bySource[t.Source] = append(ts.bySource[t.Source], t)
		if t.Phase != status.Gone {
			ts.byTarget[t.Target] = append(ts.byTarget[t.Target], t)
		}
		for _, key := range t.foreignKeys {
			ts.children[key.Parent] = append(ts.children[key.Parent], t)
		}
	}
}

func (ts *tables) any(match func(*table) bool) bool { return slices.ContainsFunc(ts.all, match) }

func (ts *tables) where(match func(*table) bool) []*table { return where(ts.all, match) }

func where(some []*table, match func(*table) bool) []*table {
	return slices.DeleteFunc(slices.Clone(some), func(t *table) bool { return !match(t) })
}

// cascadingInto lists the tables that a change of this one reaches directly.
func (ts *tables) cascadingInto(parent *table) []*table {
	return where(ts.children[parent.Source], func(child *table) bool {
		return slices.ContainsFunc(child.foreignKeys, func(key schema.ForeignKey) bool { return key.Parent == parent.Source && key.Cascades() })
	})
}

// groups sorts the planned tables into those that are read at one position.
func (ts *tables) groups() [][]*table {
	var pairs []*plan.Pair
	of := map[*plan.Pair]*table{}
	for _, t := range ts.where(func(t *table) bool { return t.plan != nil }) {
		pairs, of[t.plan] = append(pairs, t.plan), t
	}
	var groups [][]*table
	for _, group := range plan.ByCascade(pairs) {
		members := make([]*table, len(group))
		for i, pair := range group {
			members[i] = of[pair]
		}
		groups = append(groups, members)
	}
	return groups
}

// reshaped follows any change to the set of tables or to a definition.
func (a *attempt) reshaped() {
	a.reshapes++
	a.tables.index()
	for _, t := range a.tables.all {
		t.writer = nil
	}
}

// merged reports whether other source tables write the table's target.
func (a *attempt) merged(t *table) bool {
	return slices.ContainsFunc(a.tables.byTarget[t.Target], func(other *table) bool { return other != t }) ||
		slices.ContainsFunc(a.strangers, func(p *progress.Pair) bool { return p.Target == t.Target && p.Positioned() })
}

// writerOf returns the writer of a positioned table.
func (a *attempt) writerOf(t *table) (_ *apply.Table, err error) {
	if t.writer == nil {
		if err := a.checkCascades(t); err != nil {
			return nil, err
		}
		t.writer, err = apply.NewTable(apply.Spec{
			Pair: t.plan, Progress: t.Pair, Zone: a.job.TimeZone, Merged: a.merged(t), Cascade: a.cascadeOf(t),
			Sibling: func(id int64) (*apply.Table, error) {
				for _, other := range a.tables.byTarget[t.Target] {
					if other.id == id && other.Positioned() {
						return a.writerOf(other)
					}
				}
				return nil, nil
			},
		})
	}
	return t.writer, err
}
