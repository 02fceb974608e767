package job

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// Route is the way of one source table into one target table.
type Route struct {
	Target schema.Name
	// From and To are matched by position. A nil From is every source column;
	// a nil To is the same names as the source's.
	From, To []string
	// Key is the declared sink key, by the target's column names. Nil means mirror mode.
	Key      []string
	Snapshot Snapshot // with its defaults filled in
	// Catalog says that the job declares the sink by pointing at the real table; see [Route.Into].
	Catalog bool
}

// Routes lists where a source table goes; it is empty if the job does not
// select the table. The table need not exist.
func (j Job) Routes(source schema.Name) []Route { return j.routing().routes(source) }

// ReadsDatabase reports whether the job may select a table of this source database.
func (j Job) ReadsDatabase(database string) bool { return j.routing().reads(database) }

// Recopies reports whether the job asks for this source table to be copied again.
func (j Job) Recopies(source schema.Name) bool { return j.routing().recopy.has(source) }

func (j Job) routing() *router {
	if j.router == nil {
		return j.WithDefaults().router
	}
	return j.router
}

// Into completes a route into a catalog's table, which Flink fills by position
// and keys by its primary key. The target is nil if it does not exist.
func (r Route) Into(source, target *schema.Table) Route {
	if !r.Catalog || target == nil {
		return r
	}
	from := r.From
	if from == nil {
		from = visibleColumns(source)
	}
	if to := visibleColumns(target); r.To == nil && !slices.EqualFunc(from, to, strings.EqualFold) {
		r.To = to
	}
	if r.Key != nil {
		return r
	}
	// With the source's own key the two modes agree, and a table that the first
	// run created as a mirror stays one.
	key, own := primaryKey(target), primaryKey(source)
	sameKey := slices.EqualFunc(key, own, func(to, name string) bool {
		if i := slices.IndexFunc(from, func(c string) bool { return strings.EqualFold(c, name) }); i >= 0 && i < len(r.To) {
			name = r.To[i]
		}
		return strings.EqualFold(to, name)
	})
	if !sameKey {
		r.Key = key
	}
	return r
}

func visibleColumns(table *schema.Table) []string {
	var names []string
	for _, column := range table.Columns {
		if !column.Invisible() {
			names = append(names, column.Name)
		}
	}
	return names
}

// primaryKey leaves out a key that the server generated, which no job writes.
func primaryKey(table *schema.Table) []string {
	if len(table.Indexes) == 0 || table.Indexes[0].Name != "PRIMARY" {
		return nil
	}
	key := table.Indexes[0].Columns()
	if column := table.Column(key[0]); column != nil && column.Invisible() {
		return nil
	}
	return key
}
