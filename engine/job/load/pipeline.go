package load

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/userfile"
)

// readPipeline reads a Flink CDC pipeline file into one flow.
func (d *draft) readPipeline(file userfile.File) error {
	root, err := file.YAML()
	if err != nil {
		return err
	}
	if err := root.Only("source", "sink", "route", "transform", "pipeline"); err != nil {
		return err
	}
	d.job.Flows, d.pipeline = []job.Flow{{}}, true
	for _, block := range []struct {
		name     string
		required bool
		read     func(settings, userfile.Place) error
	}{
		{"source", true, d.readPipelineSource},
		{"sink", true, d.readPipelineSink},
		{"route", false, d.readRoute},
		{"transform", false, d.readTransform},
		{"pipeline", false, func(given settings, _ userfile.Place) error { return d.apply(pipelineBlock, given, nil, nil) }},
	} {
		nodes := root.Get(block.name).Each()
		if block.required && len(nodes) != 1 {
			return root.Place.Errorf("a pipeline needs exactly one %q block", block.name)
		}
		for _, node := range nodes {
			given, err := d.flatten("", node)
			if err != nil {
				return err
			}
			if err := block.read(given, node.Place); err != nil {
				return err
			}
		}
	}
	return nil
}

// flatten reads a block. Nested names are joined with dots, and the items of a list with commas.
func (d *draft) flatten(prefix string, block *userfile.Node) (settings, error) {
	if block.Kind != userfile.Mapping {
		return nil, block.Place.Errorf(`expected lines such as "name: value"`)
	}
	var all settings
	for _, field := range block.Fields {
		name := prefix + field.Name
		if field.Value.Kind == userfile.Mapping {
			nested, err := d.flatten(name+".", field.Value)
			if err != nil {
				return nil, err
			}
			all = append(all, nested...)
			continue
		}
		var items []string
		for _, item := range field.Value.Each() {
			if item.Kind != userfile.Scalar {
				return nil, field.Place.Errorf("%s: a list of anything but plain values is not supported", name)
			}
			items = append(items, item.Text)
		}
		value, err := d.expand(strings.Join(items, ","))
		if err != nil {
			return nil, field.Place.Errorf("%w", err)
		}
		all = append(all, setting{name, value, field.Place})
	}
	return all, nil
}

func (d *draft) readPipelineSource(given settings, at userfile.Place) (err error) {
	flow := &d.job.Flows[0]
	if _, err := given.takeChoice("type", at, "mysql"); err != nil {
		return err
	}
	given.take("name")
	if flow.Sources, err = given.needTables(at, "tables"); err != nil {
		return err
	}
	if skip, _ := given.take("tables.exclude"); skip.value != "" {
		if flow.Skip, err = tablePatterns(skip.value); err != nil {
			return skip.fail(err)
		}
	}
	if key, ok := given.find(chunkKeyKey); ok && strings.Contains(key.value, ":") {
		given.take(chunkKeyKey)
		d.job.Unused = append(d.job.Unused, key.name+" (per table; the best index of each is used)")
	}
	return d.applySource(cdcSource, given, flow, &d.source)
}

func (d *draft) readPipelineSink(given settings, at userfile.Place) error {
	if _, err := given.takeChoice("type", at, "mysql"); err != nil {
		return err
	}
	given.take("name")
	return d.apply(hostSink, given, nil, &d.target)
}

func (d *draft) readRoute(given settings, at userfile.Place) error {
	if err := given.only("source-table", "sink-table", "replace-symbol", "description"); err != nil {
		return err
	}
	patterns, err := given.needTables(at, "source-table")
	if err != nil {
		return err
	}
	sink, err := given.need(at, "sink-table")
	if err != nil {
		return err
	}
	flow := &d.job.Flows[0]
	route := job.Sink{Target: job.ParseName(sink.value), Symbol: given.value("replace-symbol"), Groups: !strings.Contains(sink.value, "`")}
	for _, route.Match = range patterns {
		if err := route.CheckGroups(); err != nil {
			return sink.fail(err)
		}
		flow.Sinks = append(flow.Sinks, route)
	}
	return nil
}

func (d *draft) readTransform(given settings, at userfile.Place) error {
	if filter, _ := given.take("filter"); filter.value != "" {
		return filter.place.Errorf("filter is not supported: a job copies whole tables, column by column")
	}
	if err := given.only("source-table", "projection", "primary-keys", "description"); err != nil {
		return err
	}
	patterns, err := given.needTables(at, "source-table")
	if err != nil {
		return err
	}
	var shape job.Shape
	if s, ok := given.find("projection"); ok {
		if shape.From, shape.To, err = projection(s.value); err != nil {
			return s.fail(err)
		}
	}
	if s, ok := given.find("primary-keys"); ok {
		if shape.Key, err = columnNames(s.value); err != nil {
			return s.fail(err)
		}
	}
	for _, shape.Match = range patterns {
		d.job.Flows[0].Shapes = append(d.job.Flows[0].Shapes, shape)
	}
	return nil
}

const columnName = "(`(?:[^`]|``)+`|[\\pL_$][\\pL\\pN_$]*)"

var projected = regexp.MustCompile(`^` + columnName + `(?:\s+(?i:AS)\s+` + columnName + `)?$`)

func projection(text string) (from, to []string, err error) {
	if star := strings.TrimSpace(text); star == "*" || star == `\*` {
		return nil, nil, nil
	}
	for _, item := range job.SplitNames(text, ',') {
		m := projected.FindStringSubmatch(item)
		if m == nil {
			return nil, nil, fmt.Errorf("%q is not supported: list plain columns, each with an optional AS, or \\* alone", item)
		}
		if m[2] == "" {
			m[2] = m[1]
		}
		from, to = append(from, job.Unquote(m[1])), append(to, job.Unquote(m[2]))
	}
	return from, to, nil
}
