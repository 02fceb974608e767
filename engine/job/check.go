package job

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/userfile"
)

// mention is a place where the job names tables.
type mention struct {
	what, text string
	patterns   []Pattern
}

// CheckNames fails if the job names a table that is not among the source's, or
// sends one into the same target twice. Only an exclusion may match nothing.
func (j Job) CheckNames(tables []schema.Name) error {
	mentions := j.mentions()
	var byTable index[int]
	for i, m := range mentions {
		byTable.add(i, m.patterns...)
	}
	matched := make([]bool, len(mentions))
	router := j.routing()
	for _, table := range tables {
		for _, i := range byTable.find(table) {
			matched[i] = true
		}
		routes := router.routes(table)
		for i, route := range routes {
			if slices.ContainsFunc(routes[:i], func(r Route) bool { return r.Target == route.Target }) {
				return fmt.Errorf("the job sends %s into %s twice; keep one of the two", table, route.Target)
			}
		}
	}
	if i := slices.Index(matched, false); i >= 0 {
		return mentions[i].unmatched(tables)
	}
	return nil
}

func (j Job) mentions() []mention {
	var mentions []mention
	seen := map[[2]string]bool{}
	add := func(what string, entries []string) {
		for _, text := range entries {
			if key := [2]string{what, text}; !seen[key] {
				seen[key] = true
				mentions = append(mentions, mention{what, text, globs(text)})
			}
		}
	}
	for _, flow := range j.Flows {
		for _, source := range flow.Sources {
			// A job file's table may be missing when --tables or the source's URL leaves it out.
			if len(flow.Tables) == 0 && (j.Source.Database == "" || source.Database.Matches(j.Source.Database)) {
				mentions = append(mentions, mention{"the job file", source.String(), []Pattern{source}})
			}
		}
		add("--tables", flow.Tables)
		add("--rename", slices.Sorted(maps.Keys(flow.Rename)))
		add("--upsert-key", slices.Sorted(maps.Keys(flow.UpsertKeys)))
	}
	add("--recopy", j.Recopy)
	return mentions
}

func (m mention) unmatched(tables []schema.Name) error {
	pattern := m.patterns[0]
	if pattern.Table.Name() == "" || len(tables) == 0 {
		return fmt.Errorf("%s: no table of the source matches %q", m.what, m.text)
	}
	names := make([]string, len(tables))
	for i, table := range tables {
		if names[i] = table.String(); pattern.Database.text == "" {
			names[i] = table.Table
		}
	}
	return fmt.Errorf("%s: %w", m.what, userfile.Unknown("source table", m.text, names))
}
