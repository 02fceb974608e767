package job

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
)

// Flow selects source tables and says where they go.
type Flow struct {
	Tables, Exclude []string            // names or globs
	Rename          map[string]string   // source table to target table
	UpsertKeys      map[string][]string // by source table
	Snapshot        Snapshot
}

// Route is the way of one source table into one target table.
type Route struct {
	Target schema.Name
	// From and To are matched by position. A nil From is every source column;
	// a nil To is the same names as the source's.
	From, To []string
	// Key is the declared sink key, by the target's column names. Nil means mirror mode.
	Key      []string
	Snapshot Snapshot // with its defaults filled in
}

// ReadsDatabase reports whether the job may select a table of this source database.
func (j Job) ReadsDatabase(database string) bool { return database == j.Source.Database }

// Routes lists where a source table goes; it is empty if the job does not
// select the table. The table need not exist.
func (j Job) Routes(source schema.Name) []Route {
	if !j.ReadsDatabase(source.Database) {
		return nil
	}
	var routes []Route
	for _, flow := range j.WithDefaults().Flows {
		if (len(flow.Tables) > 0 && !matchesAny(flow.Tables, source)) || matchesAny(flow.Exclude, source) {
			continue
		}
		snapshot := flow.Snapshot
		snapshot.Mode = cmp.Or(snapshot.Mode, Initial)
		snapshot.ChunkSize = cmp.Or(snapshot.ChunkSize, DefaultChunkSize)
		routes = append(routes, Route{
			Target:   schema.Name{Database: cmp.Or(j.Target.Database, source.Database), Table: cmp.Or(flow.Rename[source.Table], source.Table)},
			Key:      flow.UpsertKeys[source.Table],
			Snapshot: snapshot,
		})
	}
	return routes
}

// Recopies reports whether the job asks for this source table to be copied again.
func (j Job) Recopies(source schema.Name) bool { return matchesAny(j.Recopy, source) }

// CheckNames fails if the job names a table that is not among the source's.
func (j Job) CheckNames(tables []schema.Name) error {
	for _, flow := range j.Flows {
		for _, pattern := range flow.Tables {
			if !slices.ContainsFunc(tables, func(n schema.Name) bool { return matchesAny([]string{pattern}, n) }) {
				return fmt.Errorf("no table of the source matches %q", pattern)
			}
		}
	}
	return nil
}

func matchesAny(patterns []string, name schema.Name) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name.Table)
		return matched || pattern == name.Table
	})
}
