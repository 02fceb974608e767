package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/schema"
)

// Creation is a table in two steps.
type Creation struct {
	// Body follows CREATE TABLE and a name.
	Body string
	// Deferred holds the clauses to ADD once the rows are there.
	Deferred []string
}

// Later says which clauses to defer.
type Later struct {
	Indexes, ForeignKeys, Checks bool
}

// definition is SHOW CREATE TABLE, cut up.
type definition struct {
	clauses []sqltext.Tokens
	options sqltext.Tokens
}

func (r Rewriter) define(table *schema.Table) definition {
	_, body, options := sqltext.Scan(table.Create, sqltext.Dialect{Release: r.ToRelease}).Group()
	return definition{body.Split(), options}
}

// Create is the table as it is, apart from its engine and where it is stored.
func (r Rewriter) Create(table *schema.Table, later Later) Creation {
	return r.create(table, r.define(table), later)
}

func (r Rewriter) create(table *schema.Table, d definition, later Later) Creation {
	var c Creation
	var now []string
	needed := lastNeeded(table, d.clauses)
	for i, clause := range d.clauses {
		index := clause.At(0).Is("KEY", "FULLTEXT", "SPATIAL")
		foreign, check := clause.Find("FOREIGN", "KEY") >= 0, clause.Starts("CONSTRAINT") && clause.At(2).Is("CHECK")
		if r.ImplicitTimestamps && clause.At(1).Is("timestamp") && clause.Find("NOT", "NULL") >= 0 && clause.Find("DEFAULT") < 0 && clause.Find("GENERATED") < 0 {
			clause = append(clause, sqltext.SQL("DEFAULT 0"))
		}
		switch clause = r.clause(r.pinCollation(clause)); {
		case clause == nil:
		case index && later.Indexes && i > needed, foreign && later.ForeignKeys, check && later.Checks:
			c.Deferred = append(c.Deferred, clause.String())
		default:
			now = append(now, clause.String())
		}
	}
	// Only MyISAM can count within a group, with a column that no index begins with.
	if at := slices.IndexFunc(d.clauses, counts); at >= 0 && needed < 0 {
		now = append(now, "KEY ("+d.clauses[at].At(0).Text+")")
	}
	counter := ""
	if table.AutoIncrement > 0 {
		counter = fmt.Sprintf("AUTO_INCREMENT=%d ", table.AutoIncrement)
	}
	c.Body = "(\n  " + strings.Join(now, ",\n  ") + "\n) " + counter + r.respell(r.pinCollation(portable(d.options))).String()
	return c
}

func counts(clause sqltext.Tokens) bool { return clause.Find("AUTO_INCREMENT") > 0 }

// lastNeeded is the place of the index that the AUTO_INCREMENT column needs, or -1.
// Those before it stay too, since indexes keep the order in which they were added.
func lastNeeded(table *schema.Table, clauses []sqltext.Tokens) int {
	return slices.IndexFunc(clauses, func(clause sqltext.Tokens) bool {
		_, parts, _ := clause.Group()
		first := table.Column(parts.At(0).Value)
		return clause.At(0).Is("PRIMARY", "UNIQUE", "KEY") && first != nil && first.AutoIncrement()
	})
}

// portable makes the options those of an InnoDB table in the server's own data folder.
func portable(options sqltext.Tokens) sqltext.Tokens {
	if options.Skip("ADD").At(0).Is(keyWords...) || options.At(0).Is("DROP", "RENAME", "ORDER", "ALTER", "TRUNCATE") {
		return options // these hold names, not options
	}
	var kept sqltext.Tokens
	for len(options) > 0 {
		switch value := options[1:].Skip("DIRECTORY").Skip("="); {
		case options.Starts("ENGINE"):
			kept, options = append(kept, sqltext.SQL("ENGINE=InnoDB")), value.From(1)
		case options.At(1).Is("DIRECTORY"), options.Starts("TABLESPACE"), options.Starts("ROW_FORMAT") && value.Starts("FIXED"):
			options = value.From(1)
		case options.Starts("BY"): // the columns of a partitioning may have any name
			before, columns, after := options.Group()
			kept, options = append(kept, options[:min(len(options), len(before)+len(columns)+2)]...), after
		default:
			kept, options = append(kept, options[0]), options[1:]
		}
	}
	return kept
}
