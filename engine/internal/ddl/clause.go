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
	return clause.At(1).Is("PARTITION") || clause.Starts("REMOVE", "PARTITIONING") || clause.Starts("PARTITION", "BY")
}

// ChangesColumns reports whether an ALTER changes a column, or the default of later ones.
func (s Statement) ChangesColumns() bool {
	return s.has(func(c sqltext.Tokens) bool { return ofColumns(c) || ofCharset(c) })
}

// ChangesCascades reports whether an ALTER may add or drop a cascading foreign key.
func (s Statement) ChangesCascades() bool {
	return s.has(func(c sqltext.Tokens) bool {
		return c.Starts("DROP", "FOREIGN") || c.Starts("DROP", "CONSTRAINT") || partOf(c).Cascades
	})
}

// DropsPrimaryKey reports whether an ALTER does so.
func (s Statement) DropsPrimaryKey() bool {
	return s.has(func(c sqltext.Tokens) bool {
		return c.Starts("DROP", "PRIMARY") || (c.Starts("DROP") && c.At(1).Is("INDEX", "KEY") && strings.EqualFold(c.At(2).Value, schema.PrimaryName))
	})
}

// WithoutPrimaryKey is the ALTER for a target with a primary key of its own.
func (s Statement) WithoutPrimaryKey() Statement {
	s.Clauses = slices.DeleteFunc(slices.Clone(s.Clauses), func(c sqltext.Tokens) bool { return !ofColumns(c) && c.Find("PRIMARY", "KEY") >= 0 })
	return s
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
