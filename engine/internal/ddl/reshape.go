package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// CreateFor is the table that a pair's job describes: the source's, cut down to
// the listed columns, with an index for the upsert key. Shared says that it
// will hold rows which the source's keys and references do not speak for.
func (r Rewriter) CreateFor(pair *plan.Pair, shared bool, later Later) Creation {
	d := r.define(pair.Source)
	if pair.Listed() {
		d = project(d, pair)
	}
	if shared {
		d.clauses = slices.DeleteFunc(d.clauses, func(c sqltext.Tokens) bool { return c.Find("FOREIGN", "KEY") >= 0 })
	}
	if pair.Upsert() {
		d, later.Indexes = keyed(d, pair, shared), false
	}
	if pair.Listed() {
		later.Indexes = false
	}
	return r.create(pair.Source, d, later)
}

// project keeps the listed columns, as plain ones under their new names, and the keys that need no others.
func project(d definition, pair *plan.Pair) definition {
	projected := definition{options: unpartitioned(d.options)}
	for _, link := range pair.Columns {
		column := slices.Clone(d.clauses[pair.Source.Position(link.Source.Name)])
		if at := column.Find("GENERATED"); at >= 0 {
			column = column[:at]
		}
		column[0] = identifier(link.Target)
		projected.clauses = append(projected.clauses, slices.DeleteFunc(column, func(t sqltext.Token) bool { return t.Is("AUTO_INCREMENT", "INVISIBLE") }))
	}
	for _, clause := range d.clauses[len(pair.Source.Columns):] {
		clause = slices.Clone(clause)
		_, parts, _ := clause.Group()
		carried := !clause.At(2).Is("CHECK")
		for _, part := range parts.Split() {
			at := slices.IndexFunc(pair.Columns, func(l plan.Link) bool { return strings.EqualFold(l.Source.Name, part.At(0).Value) })
			if carried = carried && at >= 0; carried {
				part[0] = identifier(pair.Columns[at].Target)
			}
		}
		if carried {
			projected.clauses = append(projected.clauses, clause)
		}
	}
	return projected
}

func identifier(name string) sqltext.Token {
	return sqltext.Token{Kind: sqltext.Identifier, Text: conn.Quote(name), Value: name}
}

func unpartitioned(options sqltext.Tokens) sqltext.Tokens {
	if at := max(options.Find("PARTITION", "BY"), options.Find("REMOVE", "PARTITIONING")); at >= 0 {
		return options[:at]
	}
	return options
}

// keyed gives the definition an index on the upsert key, a unique one if the key fits into it whole.
func keyed(d definition, pair *plan.Pair, shared bool) definition {
	d.options = unpartitioned(d.options) // every unique key would have to hold the partitioning's columns
	primary, indexed := false, false
	for i, clause := range d.clauses {
		if !clause.At(0).Is("PRIMARY", "UNIQUE") {
			continue
		}
		_, parts, after := clause.Group()
		isKey := len(parts.Split()) == len(pair.Route.Key) && !slices.ContainsFunc(parts.Split(), func(part sqltext.Tokens) bool {
			return len(part) > 1 || !slices.ContainsFunc(pair.Route.Key, func(name string) bool { return strings.EqualFold(name, part[0].Value) })
		})
		switch {
		case isKey:
			indexed = true
		case shared:
			d.clauses[i] = sqltext.Tokens{sqltext.SQL("KEY"), sqltext.SQL("(" + parts.String() + ")"), sqltext.SQL(after.String())}
		default:
			primary = primary || clause.Starts("PRIMARY")
		}
	}
	parts, whole, nullable := keyParts(pair)
	kind := "KEY"
	switch {
	case indexed || len(parts) == 0:
		return d
	case whole && !primary && !nullable:
		kind = "PRIMARY KEY"
	case whole:
		kind = "UNIQUE KEY"
	}
	return definition{append(d.clauses, sqltext.Tokens{sqltext.SQL(kind + " (" + strings.Join(parts, ",") + ")")}), d.options}
}

// keyParts spells the key's columns for an index; whole is false if InnoDB can index only part of them.
func keyParts(pair *plan.Pair) (parts []string, whole, nullable bool) {
	const mostParts, prefix = 16, 32
	room, widest := int64(3072), int64(3072)
	if strings.Contains(pair.Source.Create, "ROW_FORMAT=COMPACT") || strings.Contains(pair.Source.Create, "ROW_FORMAT=REDUNDANT") {
		widest = 767
	}
	var columns []schema.Column
	whole = len(pair.Route.Key) <= mostParts
	for _, name := range pair.Route.Key[:min(mostParts, len(pair.Route.Key))] {
		column := pair.Link(name).Source
		column.Name = name
		room -= max(column.Octets, 32)
		long := strings.HasSuffix(column.DataType, "text") || strings.HasSuffix(column.DataType, "blob")
		if column.DataType == "json" || column.Spatial() {
			whole = false
			continue
		}
		whole, nullable = whole && !long && room >= 0 && column.Octets <= widest, nullable || column.Nullable || column.Virtual()
		columns = append(columns, column)
	}
	for _, column := range columns {
		if part := conn.Quote(column.Name); whole || column.Length <= prefix || column.DataType == "enum" || column.DataType == "set" {
			parts = append(parts, part)
		} else {
			parts = append(parts, fmt.Sprintf("%s(%d)", part, prefix))
		}
	}
	return parts, whole, nullable
}
