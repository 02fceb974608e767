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

// ColumnsOnly is the ALTER for a target whose keys are not the source's.
func (s Statement) ColumnsOnly() Statement {
	s.Clauses = slices.DeleteFunc(slices.Clone(s.Clauses), func(c sqltext.Tokens) bool { return !ofColumns(c) && !ofCharset(c) })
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

// moot reports whether a rewritten clause of an ALTER drops what the table lacks.
func moot(clause sqltext.Tokens, table *schema.Table) bool {
	what := clause[1:]
	switch {
	case clause.Starts("DROP", "PRIMARY"):
		return !Part{Name: schema.PrimaryName}.In(table)
	case clause.Starts("DROP", "FOREIGN", "KEY"), clause.Starts("DROP", "CHECK"):
		return !Part{Name: clause[len(clause)-1].Value, Constraint: true}.In(table)
	case clause.Starts("DROP") && what.At(0).Is("INDEX", "KEY"):
		return !Part{Name: what.At(1).Value}.In(table)
	}
	return false
}
