package load

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/userfile"
)

const maxSettings = 200 // of one table or block

// setting is an option as a job file gives it.
type setting struct {
	name, value string
	place       userfile.Place
}

func (s setting) fail(err error) error { return s.place.Errorf("%s: %w", s.name, err) }

// settings are in the file's order. Of two with one name, the later counts.
type settings []setting

func (all settings) find(name string) (setting, bool) {
	for _, s := range slices.Backward(all) {
		if strings.EqualFold(s.name, name) {
			return s, true
		}
	}
	return setting{}, false
}

func (all settings) value(name string) string {
	s, _ := all.find(name)
	return s.value
}

// take removes a setting, under any of its names.
func (all *settings) take(names ...string) (taken setting, found bool) {
	for _, name := range names {
		if s, ok := all.find(name); ok {
			taken, found = s, true
			*all = slices.DeleteFunc(slices.Clone(*all), func(s setting) bool { return strings.EqualFold(s.name, name) })
		}
	}
	return taken, found
}

// structuralNames are taken out by the readers of files before the table is asked.
var structuralNames = names{
	cdcSource | hostSink:       {"connector", "database-name", "table-name", "type", "tables", "tables.exclude"},
	jdbcTable:                  {"connector", "table-name", "tableName"},
	mysqlCatalog | jdbcCatalog: {"type", "default-database"},
}

// apply runs a file's settings through the table of options.
func (d *draft) apply(where scope, given settings, flow *job.Flow, to *server) error {
	if len(given) > maxSettings {
		return given[maxSettings].place.Errorf("there are more options than the limit of %d", maxSettings)
	}
	// An unknown name comes first: it may be the cause of any other fault.
	var params []conn.Param
	for _, s := range given {
		if slices.ContainsFunc(options, func(o option) bool { return o.keys.has(where, s.name) }) {
			continue
		}
		param, err := d.classify(where, s)
		if err != nil {
			return err
		}
		params = append(params, param...)
	}
	for _, o := range options {
		for _, s := range given {
			if !o.keys.has(where, s.name) {
				continue
			}
			if err := d.applyOne(o, s.value, flow, to); err != nil {
				return s.fail(err)
			}
		}
	}
	if len(params) == 0 {
		return nil
	}
	_, err := to.Set(params...) // together, since useSSL and sslMode bear on each other
	return err
}

func (d *draft) applyOne(o option, value string, flow *job.Flow, to *server) error {
	switch {
	case o.onServer != nil:
		return o.onServer(to, value)
	case o.onFlow != nil:
		return o.onFlow(flow, value)
	}
	return o.onJob(&d.job, value)
}

// classify deals with a setting that the table does not have. It may be a parameter of the connection.
func (d *draft) classify(where scope, s setting) ([]conn.Param, error) {
	switch {
	case refusedOptions.has(where, s.name):
		return nil, s.place.Errorf("%q would change the result, and is not supported; remove it", s.name)
	case unusedOptions.has(where, s.name):
		d.job.Unused = append(d.job.Unused, s.name)
		return nil, nil
	}
	for _, prefix := range driverPrefixes {
		if name, ok := strings.CutPrefix(s.name, prefix); ok && where&anyServer != 0 {
			param := conn.Param{Name: strings.ReplaceAll(name, ".", "-"), Value: s.value}
			unused, err := new(conn.Endpoint).Set(param)
			if err != nil {
				return nil, s.place.Errorf("%w", err)
			}
			if len(unused) > 0 {
				d.job.Unused = append(d.job.Unused, s.name)
			}
			return []conn.Param{param}, nil
		}
	}
	known := slices.Concat(structuralNames.within(where), unusedOptions.within(where))
	for _, o := range options {
		known = append(known, o.keys.within(where)...)
	}
	known = slices.DeleteFunc(known, func(name string) bool { return strings.EqualFold(name, s.name) })
	return nil, s.place.Errorf("%w", userfile.Unknown("option", s.name, known))
}

// applySource reads the settings of one source into its flow.
func (d *draft) applySource(where scope, given settings, flow *job.Flow, to *server) error {
	zone := d.job.TimeZone
	given = d.dropOverruledStart(given)
	if err := d.apply(where, given, flow, to); err != nil {
		return err
	}
	if s, ok := given.find("server-time-zone"); ok && zone != nil && zone.String() != d.job.TimeZone.String() {
		return s.place.Errorf("a job has one server-time-zone, and an earlier table has %s", zone)
	}
	if err := checkStart(flow.Snapshot); err != nil {
		mode, _ := given.take(startupKey, debeziumKey)
		return mode.fail(err)
	}
	return nil
}

// need takes a setting that must be there, under any of its names.
func (all *settings) need(at userfile.Place, names ...string) (setting, error) {
	s, found := all.take(names...)
	if found {
		if err := setText(&s.value, s.value); err != nil {
			return s, s.fail(err)
		}
		return s, nil
	}
	for _, other := range *all {
		if userfile.Near(other.name, names[0]) {
			return s, other.place.Errorf("%w", userfile.Unknown("option", other.name, names))
		}
	}
	return s, at.Errorf("the option %q is missing", names[0])
}

func (all *settings) takeChoice(name string, at userfile.Place, choices ...string) (choice string, err error) {
	s, err := all.need(at, name)
	if err != nil {
		return "", err
	}
	if err := setChoice(&choice, s.value, choices...); err != nil {
		return "", s.fail(err)
	}
	return choice, nil
}

func (all settings) only(known ...string) error {
	for _, s := range all {
		if !slices.Contains(known, strings.ToLower(s.name)) {
			return s.place.Errorf("%w", userfile.Unknown("option", s.name, known))
		}
	}
	return nil
}
