package load

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/internal/flinksql"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/userfile"
)

// insert turns an INSERT INTO ... SELECT into a flow.
func (s *script) insert(in *flinksql.Insert) error {
	if in.Rest != nil {
		return refuseRest(in.Rest)
	}
	source, err := s.find(in.Source)
	if err != nil {
		return err
	}
	sink, err := s.find(in.Sink)
	if err != nil {
		return err
	}
	shape, err := matchColumns(in, source, sink)
	if err != nil {
		return err
	}
	flow := job.Flow{Shapes: []job.Shape{shape}}
	if err := s.readSource(source, readOptions(in.SourceHints, in.LateHints), &flow); err != nil {
		return err
	}
	target, err := s.readSink(sink, readOptions(in.SinkHints))
	flow.Sinks = []job.Sink{{Target: target}}
	s.job.Flows = append(s.job.Flows, flow)
	return err
}

func refuseRest(rest *flinksql.Rest) error {
	at, word := flinksql.Place(rest.Pos), strings.ToUpper(string(rest.First))
	switch word {
	case "INSERT", "CREATE", "SET", "END":
		return at.Errorf("a semicolon is missing before this %s", word)
	case ",", "JOIN", "LEFT", "RIGHT", "INNER", "FULL", "CROSS", "NATURAL":
		word = "a JOIN"
	case "WHERE", "GROUP", "ORDER", "LIMIT", "UNION":
	default:
		word = "anything after the source table"
	}
	return at.Errorf("%s is not supported: a job copies whole tables, column by column", word)
}

func matchColumns(in *flinksql.Insert, source, sink *table) (job.Shape, error) {
	shape := job.Shape{To: sink.stored(), Key: sink.key, Catalog: sink.catalog != nil}
	var err error
	if shape.From, err = selected(in, source); err != nil {
		return shape, err
	}
	if in.Columns != nil {
		if shape.To, err = sink.resolve(in.Columns); err != nil {
			return shape, err
		}
	}
	at := flinksql.Place(in.Sink.Pos)
	if sink.catalog == nil && shape.To == nil {
		return shape, at.Errorf("%s declares no plain column", sink.name)
	}
	if shape.From != nil && shape.To != nil && len(shape.From) != len(shape.To) {
		return shape, at.Errorf("%s takes %d columns (%s), and the query selects %d (%s)",
			sink.name, len(shape.To), strings.Join(shape.To, ", "), len(shape.From), strings.Join(shape.From, ", "))
	}
	for _, name := range shape.Key {
		if !slices.Contains(shape.To, name) {
			return shape, at.Errorf("the column list leaves out %q, which is part of the primary key of %s", name, sink.name)
		}
	}
	return shape, nil
}

// selected lists the query's columns. It is nil for all of a catalog's table.
func selected(in *flinksql.Insert, source *table) ([]string, error) {
	var columns []string
	for _, item := range in.Items {
		at := flinksql.Place(item.Pos)
		qualifier, name, star, ok := item.Column()
		names := []string{name}
		switch {
		case !ok:
			return nil, at.Errorf("an expression is not supported: select plain columns, or *")
		case qualifier != "" && !strings.EqualFold(qualifier, source.name) && !strings.EqualFold(qualifier, string(in.Alias)):
			return nil, at.Errorf("%w", userfile.Unknown("table", qualifier, []string{source.name}))
		case star && len(in.Items) > 1:
			return nil, at.Errorf("* beside other columns is not supported; list them all")
		case star:
			names = nil
			for _, c := range source.columns {
				names = append(names, c.name)
			}
		}
		for _, name := range names {
			found, err := source.column(name, at)
			if err != nil {
				return nil, err
			}
			columns = append(columns, found)
		}
	}
	return columns, nil
}

// locate takes the settings that say which real table this is. The database is
// missing for a jdbc or rds table, whose URL names it.
func (t *table) locate(given *settings, hosted scope) (where scope, database, name setting, err error) {
	if t.catalog != nil {
		return t.catalog.scope, setting{value: t.database}, setting{value: t.name}, nil
	}
	connectors := []string{"jdbc", "rds", "mysql"}
	if hosted == cdcSource {
		connectors = slices.Insert(connectors, 0, "mysql-cdc")
	}
	connector, err := given.takeChoice("connector", t.place, connectors...)
	if err != nil {
		return 0, database, name, err
	}
	if where = jdbcTable; strings.HasPrefix(connector, "mysql") {
		where = hosted
		if database, err = given.need(t.place, "database-name"); err != nil {
			return 0, database, name, err
		}
	}
	name, err = given.need(t.place, "table-name", "tableName")
	return where, database, name, err
}

// realName is the one table that a sink, or a source that is no CDC table, stands for.
func (t *table) realName(database, name setting, at server) (schema.Name, error) {
	if database.value != "" {
		return schema.Name{Database: database.value, Table: name.value}, nil
	}
	found := job.ParseName(name.value)
	if found.Database == "" {
		found.Database = at.Database
	}
	if found.Database == "" && at.Address != "" {
		return found, t.place.Errorf("%s: the url names no database; write jdbc:mysql://host:port/database", t.name)
	}
	return found, nil
}

func (s *script) readSource(t *table, hints settings, flow *job.Flow) error {
	given := slices.Concat(t.settings, hints)
	where, database, name, err := t.locate(&given, cdcSource)
	if err != nil {
		return err
	}
	var at server
	if err := s.applySource(where|cdcSource, given, flow, &at); err != nil {
		return err
	}
	var pattern job.Pattern
	if where == cdcSource {
		if pattern.Database, err = job.Regexp(database.value); err != nil {
			return database.fail(err)
		}
		if pattern.Table, err = job.Regexp(name.value); err != nil {
			return name.fail(err)
		}
	} else {
		found, err := t.realName(database, name, at)
		if err != nil {
			return err
		}
		if found.Database == "" {
			return t.place.Errorf("the option %q is missing", "url")
		}
		pattern = job.Pattern{Database: job.Exactly(found.Database), Table: job.Exactly(found.Table)}
	}
	flow.Sources = []job.Pattern{pattern}
	return s.source.adopt(at, t.place)
}

func (s *script) readSink(t *table, hints settings) (schema.Name, error) {
	given := slices.Concat(t.settings, hints)
	where, database, name, err := t.locate(&given, hostSink)
	if err != nil {
		return schema.Name{}, err
	}
	var at server
	if err := s.apply(where|hostSink, given, nil, &at); err != nil {
		return schema.Name{}, err
	}
	found, err := t.realName(database, name, at)
	if err != nil {
		return found, err
	}
	return found, s.target.adopt(at, t.place)
}
