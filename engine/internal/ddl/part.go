package ddl

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/schema"
)

// Part is an index or a constraint of a table.
type Part struct {
	Name       string
	Constraint bool
	Fulltext   bool
	// Parent is set for a foreign key, and Cascades if that changes rows.
	Parent   schema.Name
	Cascades bool
}

// PartOf reads a clause of [Creation.Deferred].
func PartOf(clause string) Part { return partOf(sqltext.Scan(clause, sqltext.Dialect{})) }

func partOf(clause sqltext.Tokens) Part {
	part := Part{Constraint: clause.Starts("CONSTRAINT"), Fulltext: clause.Starts("FULLTEXT")}
	head, _, _ := clause.Group()
	if at := slices.IndexFunc(head, func(t sqltext.Token) bool { return t.Kind == sqltext.Identifier }); at >= 0 {
		part.Name = head[at].Value
	} else if clause.Starts("PRIMARY") {
		part.Name = schema.PrimaryName
	}
	if at := clause.Find("REFERENCES"); at >= 0 {
		part.Parent, _ = name(clause[at+1:], "")
		part.Cascades = clause.Find("CASCADE") >= 0 || clause.Find("SET", "NULL") >= 0
	}
	return part
}

// In reports whether the table has an index or a constraint of the part's name.
func (p Part) In(table *schema.Table) bool { return p.clause(table) != nil }

// Constraint is the clause that would give the table this constraint again.
func Constraint(table *schema.Table, name string) string {
	return Part{Name: name, Constraint: true}.clause(table).String()
}

func (p Part) clause(table *schema.Table) sqltext.Tokens {
	_, body, _ := sqltext.Scan(table.Create, sqltext.Dialect{}).Group()
	for _, clause := range body.Split() {
		if own := partOf(clause); clause.At(0).Is(keyWords...) && own.Constraint == p.Constraint && strings.EqualFold(own.Name, p.Name) {
			return clause
		}
	}
	return nil
}

// fitted is a rewritten clause of an ALTER less what the table has no use for: it may lack the source's indexes and partitions.
func (s Statement) fitted(clause sqltext.Tokens, table *schema.Table) sqltext.Tokens {
	what := clause[1:].Skip("UNIQUE")
	index := Part{Name: what.At(1).Value}
	moot := false
	switch {
	case !partitioned(table) && ofPartitions(clause) && !clause.Starts("PARTITION", "BY"):
		moot = true
	case clause.Starts("DROP", "PRIMARY"):
		moot = !Part{Name: schema.PrimaryName}.In(table)
	case clause.Starts("DROP", "FOREIGN", "KEY"), clause.At(0).Is("DROP", "ALTER") && what.Starts("CHECK"):
		moot = !Part{Name: clause.At(constraintAt(clause)).Value, Constraint: true}.In(table)
	case clause.At(0).Is("DROP", "ALTER", "RENAME") && what.At(0).Is("INDEX", "KEY"):
		moot = !index.In(table)
	case clause.Starts("ADD") && what.At(0).Is("INDEX", "KEY"):
		moot = index.In(table) && !s.has(func(c sqltext.Tokens) bool { return c.At(0).Is("DROP", "RENAME") })
	}
	if moot {
		return nil
	}
	return clause
}

func partitioned(table *schema.Table) bool {
	return sqltext.Scan(table.Create, sqltext.Dialect{}).Find("PARTITION", "BY") >= 0
}
