package job

import (
	"cmp"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
)

// router is a job's flows, indexed by source table.
type router struct {
	sourceDB, targetDB string
	flows              []indexedFlow
	bySource           index[int] // into flows
	databases          map[string]Part
	recopy             index[string]
}

type indexedFlow struct {
	Flow
	tables, exclude, rename index[string]
	keys                    index[[]string]
	skip                    index[bool]
	sinks, shapes           index[int]
}

func newRouter(j Job) *router {
	r := &router{sourceDB: j.Source.Database, targetDB: j.Target.Database, databases: map[string]Part{}, recopy: indexList(j.Recopy)}
	for i, flow := range j.Flows {
		r.flows = append(r.flows, indexFlow(flow))
		sources := flow.Sources
		switch {
		case len(sources) > 0:
		case r.sourceDB != "":
			sources = []Pattern{{}}
		default:
			for _, text := range flow.Tables {
				sources = append(sources, Glob(text))
			}
		}
		r.bySource.add(i, sources...)
		for _, source := range sources {
			r.databases[source.Database.text] = source.Database
		}
	}
	return r
}

func indexFlow(flow Flow) indexedFlow {
	f := indexedFlow{
		Flow: flow, tables: indexList(flow.Tables), exclude: indexList(flow.Exclude),
		rename: indexMap(flow.Rename), keys: indexMap(flow.UpsertKeys),
	}
	f.Snapshot.Mode = cmp.Or(f.Snapshot.Mode, Initial)
	f.Snapshot.ChunkSize = cmp.Or(f.Snapshot.ChunkSize, DefaultChunkSize)
	f.skip.add(true, flow.Skip...)
	for i, sink := range flow.Sinks {
		f.sinks.add(i, sink.Match)
	}
	for i, shape := range flow.Shapes {
		f.shapes.add(i, shape.Match)
	}
	return f
}

func (r *router) reads(database string) bool {
	if r.sourceDB != "" {
		return database == r.sourceDB
	}
	for _, part := range r.databases {
		if part.Matches(database) {
			return true
		}
	}
	return false
}

func (r *router) routes(source schema.Name) []Route {
	if r.sourceDB != "" && source.Database != r.sourceDB {
		return nil
	}
	flows := r.bySource.find(source)
	slices.Sort(flows)
	var routes []Route
	for _, i := range slices.Compact(flows) {
		flow := &r.flows[i]
		if (len(flow.Tables) > 0 && !flow.tables.has(source)) || flow.exclude.has(source) || flow.skip.has(source) {
			continue
		}
		route := flow.shape(source)
		for _, route.Target = range flow.targets(source, cmp.Or(r.targetDB, source.Database)) {
			routes = append(routes, route)
		}
	}
	return routes
}

func (f *indexedFlow) shape(source schema.Name) Route {
	route := Route{Snapshot: f.Snapshot}
	if shapes := f.shapes.find(source); len(shapes) > 0 {
		shape := f.Shapes[slices.Min(shapes)]
		route.From, route.To, route.Key, route.Catalog = shape.From, shape.To, shape.Key, shape.Catalog
	}
	if keys := f.keys.find(source); len(keys) > 0 {
		route.Key = keys[0]
	}
	return route
}

func (f *indexedFlow) targets(source schema.Name, database string) []schema.Name {
	var targets []schema.Name
	for _, i := range f.sinks.find(source) {
		target := f.Sinks[i].target(source)
		target.Database = cmp.Or(target.Database, database)
		targets = append(targets, target)
	}
	if len(targets) == 0 {
		targets = []schema.Name{{Database: database, Table: source.Table}}
	}
	if renames := f.rename.find(source); len(renames) > 0 {
		target := ParseName(renames[0])
		target.Database = cmp.Or(target.Database, targets[0].Database)
		return []schema.Name{target}
	}
	slices.SortFunc(targets, schema.Name.Compare)
	return slices.Compact(targets)
}
