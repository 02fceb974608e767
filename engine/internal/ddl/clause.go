package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/schema"
)

var keyWords = []string{"PRIMARY", "UNIQUE", "KEY", "INDEX", "FULLTEXT", "SPATIAL", "CONSTRAINT", "FOREIGN", "CHECK"}

func (s Statement) has(match func(sqltext.Tokens) bool) bool {
	return slices.ContainsFunc(s.Clauses, match)
}

// BringsRows reports whether an ALTER puts rows into its tables that the binlog does not hold.
func (s Statement) BringsRows() bool {
	return s.has(func(c sqltext.Tokens) bool { return c.At(0).Is("EXCHANGE", "IMPORT", "DISCARD") })
}

// DefinesTimestamp reports whether an ALTER spells out a TIMESTAMP column.
func (s Statement) DefinesTimestamp() bool {
	return s.has(func(c sqltext.Tokens) bool { return c.Find("TIMESTAMP") >= 0 })
}

// RemovesRows reports whether an ALTER empties partitions.
func (s Statement) RemovesRows() bool {
	return s.has(func(c sqltext.Tokens) bool { return c.Starts("DROP", "PARTITION") || c.Starts("TRUNCATE", "PARTITION") })
}

// Displaced lists the columns whose name an ALTER drops or gives up; a column of that name afterwards is another one.
func (s Statement) Displaced() []string {
	var names []string
	for _, clause := range s.Clauses {
		column := clause[1:].Skip("COLUMN")
		switch {
		case clause.Starts("DROP") && ofColumns(clause), clause.Starts("RENAME", "COLUMN"),
			clause.Starts("CHANGE") && !strings.EqualFold(column.At(0).Value, column.At(1).Value):
			names = append(names, column.At(0).Value)
		}
	}
	return names
}

// RenamedColumns maps the old name of each renamed column, in lower case, to its new one.
func (s Statement) RenamedColumns() map[string]string {
	renames := map[string]string{}
	for _, clause := range s.Clauses {
		column := clause[1:].Skip("COLUMN")
		if old, now := column.At(0).Value, column.From(1).Skip("TO").At(0).Value; old != now && (clause.Starts("CHANGE") || clause.Starts("RENAME", "COLUMN")) {
			renames[strings.ToLower(old)] = now
		}
	}
	return renames
}

// RenameReferences changes a definition as the server does when columns of a parent are renamed.
func RenameReferences(child *schema.Table, parent schema.Name, renames map[string]string) {
	renamed := func(column string) string { return cmp.Or(renames[strings.ToLower(column)], column) }
	for _, key := range child.ForeignKeys {
		for i := 0; key.Parent == parent && i < len(key.ParentColumns); i++ {
			key.ParentColumns[i] = renamed(key.ParentColumns[i])
		}
	}
	tokens := sqltext.Scan(child.Create, sqltext.Dialect{})
	for i, token := range tokens {
		if referenced, rest := name(tokens[i+1:], child.Name.Database); token.Is("REFERENCES") && referenced == parent {
			_, columns, _ := rest.Group()
			for _, column := range columns.Split() {
				column[0] = identifier(renamed(column[0].Value))
			}
		}
	}
	child.Create = tokens.String()
}

// ofColumns reports whether a clause of an ALTER changes columns.
func ofColumns(clause sqltext.Tokens) bool {
	return clause.Starts("CONVERT") ||
		(clause.At(0).Is("ADD", "DROP", "CHANGE", "MODIFY", "ALTER", "RENAME") && !clause.At(1).Is(keyWords...) && !clause.At(1).Is("PARTITION"))
}

// ofCharset reports whether a clause of an ALTER sets the default of later columns.
func ofCharset(clause sqltext.Tokens) bool {
	return clause.Skip("DEFAULT").At(0).Is("CHARSET", "CHARACTER", "COLLATE")
}

// ofPartitions reports whether a clause of an ALTER is a partition command.
func ofPartitions(clause sqltext.Tokens) bool {
	return clause.At(1).Is("PARTITION", "PARTITIONING") || clause.Starts("PARTITION", "BY")
}

// ChangesColumns reports whether an ALTER changes a column, or the default of later ones.
func (s Statement) ChangesColumns() bool {
	return s.has(func(c sqltext.Tokens) bool { return ofColumns(c) || ofCharset(c) })
}

// DropsPrimaryKey reports whether an ALTER does so.
func (s Statement) DropsPrimaryKey() bool {
	return s.has(func(c sqltext.Tokens) bool {
		return c.Starts("DROP", "PRIMARY") || (c.Starts("DROP") && c.At(1).Is("INDEX", "KEY") && strings.EqualFold(c.At(2).Value, schema.PrimaryName))
	})
}

// UsesDatabaseDefault reports whether an ALTER asks for the database's character set, which the binlog does not name.
func (s Statement) UsesDatabaseDefault() bool {
	return s.has(func(c sqltext.Tokens) bool {
		return (ofCharset(c) || c.Starts("CONVERT")) && slices.ContainsFunc(c[1:], func(t sqltext.Token) bool { return t.Is("DEFAULT") })
	})
}

// HasForeignText reports whether an ALTER holds a string with more than ASCII in it.
func (s Statement) HasForeignText() bool {
	return s.has(func(c sqltext.Tokens) bool {
		return slices.ContainsFunc(c, func(t sqltext.Token) bool { return t.Kind == sqltext.String && !sqltext.ASCII(t.Value) })
	})
}

// Narrowed is the ALTER for a target whose keys are not the source's: what
// lifts a foreign key, and if asked, what changes columns or lifts any other rule.
func (s Statement) Narrowed(columns, rules bool) Statement {
	s.Clauses = slices.DeleteFunc(slices.Clone(s.Clauses), func(c sqltext.Tokens) bool {
		lifts := c.At(0).Is("DROP", "ALTER", "RENAME") && c.At(1).Is(keyWords...)
		return !c.Starts("DROP", "FOREIGN") && (!rules || !lifts) && (!columns || (!ofColumns(c) && !ofCharset(c)))
	})
	for i, clause := range s.Clauses {
		s.Clauses[i] = unpartitioned(clause)
	}
	return s
}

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
func (p Part) In(table *schema.Table) bool {
	_, body, _ := sqltext.Scan(table.Create, sqltext.Dialect{}).Group()
	return slices.ContainsFunc(body.Split(), func(clause sqltext.Tokens) bool {
		own := partOf(clause)
		return clause.At(0).Is(keyWords...) && own.Constraint == p.Constraint && strings.EqualFold(own.Name, p.Name)
	})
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
