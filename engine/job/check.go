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
	// narrowed says that flags may have left the patterns' database out of the job.
	narrowed bool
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
	for i, m := range mentions {
		inDatabase := func(table schema.Name) bool { return m.patterns[0].Database.Matches(table.Database) }
		if !matched[i] && (!m.narrowed || slices.ContainsFunc(tables, inDatabase)) {
			return m.unmatched(tables)
		}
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
				mentions = append(mentions, mention{what: what, text: text, patterns: globs(text)})
			}
		}
	}
	for _, flow := range j.Flows {
		for _, source := range flow.Sources {
			// A job file's table may be missing when --tables or the source's URL leaves it out.
			if len(flow.Tables) == 0 && (j.Source.Database == "" || source.Database.Matches(j.Source.Database)) {
				mentions = append(mentions, mention{what: "the job file", text: source.String(), patterns: []Pattern{source}})
			}
		}
		add("--tables", flow.Tables)
		mentions = append(mentions, j.rules(flow)...)
		add("--rename", slices.Sorted(maps.Keys(flow.Rename)))
		add("--upsert-key", slices.Sorted(maps.Keys(flow.UpsertKeys)))
	}
	add("--recopy", j.Recopy)
	return mentions
}

// rules are the tables that a pipeline's routes and transforms name.
func (j Job) rules(flow Flow) []mention {
	narrowed := len(flow.Tables) > 0 || (j.Source.Database != "" &&
		slices.ContainsFunc(flow.Sources, func(p Pattern) bool { return p.Database.Name() != j.Source.Database }))
	var mentions []mention
	add := func(what string, match Pattern) {
		if match != (Pattern{}) {
			mentions = append(mentions, mention{what: what, text: match.String(), patterns: []Pattern{match}, narrowed: narrowed})
		}
	}
	for _, sink := range flow.Sinks {
		add("the job file's route", sink.Match)
	}
	for _, shape := range flow.Shapes {
		add("the job file's transform", shape.Match)
	}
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
