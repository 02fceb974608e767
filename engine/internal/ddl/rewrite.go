package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/schema"
)

// Rewriter aims clauses that were written for one table at another, on a server of another release.
type Rewriter struct {
	From, To               schema.Name
	FromRelease, ToRelease int
	// Parent is the table that stands for a referenced one; if there is none, the foreign key is left out.
	Parent func(schema.Name) (schema.Name, bool)
	// KeepNames leaves constraint names that the user chose as they are.
	KeepNames bool
	// ImplicitTimestamps says that the session would give a bare TIMESTAMP NOT NULL automatic values.
	ImplicitTimestamps bool
}

const (
	release8      = 80000
	releaseChecks = 80016 // before it, the server reads a CHECK and ignores it
)

// Alter is the ALTER TABLE statement for this table, or empty if none of the clauses applies to it.
func (r Rewriter) Alter(s Statement, table *schema.Table) string {
	var clauses []string
	collated := s.has(func(c sqltext.Tokens) bool { return c.Skip("DEFAULT").Starts("COLLATE") })
	for _, clause := range s.Clauses {
		if !collated || !ofCharset(clause) {
			clause = r.pinCollation(clause)
		}
		if !ofColumns(clause) {
			clause = portable(clause)
		}
		if clause = r.clause(clause); len(clause) > 0 && table != nil {
			clause = s.fitted(clause, table)
		}
		if len(clause) > 0 {
			clauses = append(clauses, clause.String())
		}
	}
	if len(clauses) == 0 {
		return ""
	}
	return "ALTER TABLE " + r.To.SQL() + " " + strings.Join(clauses, ", ")
}

// clause rewrites one clause of a CREATE or an ALTER, or returns nil to leave it out.
func (r Rewriter) clause(clause sqltext.Tokens) sqltext.Tokens {
	clause = slices.Clone(clause)
	if at := clause.Find("CHECK", "("); at >= 0 && r.FromRelease < releaseChecks {
		if clause.Skip("ADD").At(0).Is("CONSTRAINT", "CHECK") {
			return nil
		}
		_, _, after := clause[at:].Group()
		clause = append(clause[:at], after...)
	}
	if at := clause.Find("REFERENCES"); at >= 0 {
		parent, rest := name(clause[at+1:], r.From.Database)
		to, ok := r.Parent(parent)
		if !ok {
			if clause.Find("FOREIGN", "KEY") >= 0 {
				return nil
			}
			return r.respell(clause[:at]) // the server ignores a reference inside a column
		}
		clause = slices.Concat(clause[:at+1], sqltext.Tokens{sqltext.SQL(to.SQL())}, rest)
	}
	if at := constraintAt(clause); at >= 0 {
		renamed := r.constraint(clause[at].Value)
		clause[at] = sqltext.Token{Kind: sqltext.Identifier, Text: conn.Quote(renamed), Value: renamed, Spaced: true}
	}
	return r.respell(clause)
}

// constraintAt is the place of a name that must be unique in its database, or -1.
func constraintAt(clause sqltext.Tokens) int {
	switch at := clause.Find("CONSTRAINT"); {
	case clause.Starts("DROP", "FOREIGN", "KEY") && len(clause) > 3:
		return 3
	case clause.At(0).Is("DROP", "ALTER") && clause.At(1).Is("CHECK", "CONSTRAINT") && len(clause) > 2:
		return 2
	case at >= 0 && clause.At(at+1).IsName() && clause.At(at+2).Is("FOREIGN", "CHECK"):
		return at + 1
	}
	return -1
}

// constraint gives a renamed table's constraints names of their own, since it may share a database with its source.
func (r Rewriter) constraint(own string) string {
	const longest = 64
	renamed := own
	for _, generated := range []string{"_ibfk_", "_chk_"} {
		if number, ok := strings.CutPrefix(own, r.From.Table+generated); ok {
			renamed = r.To.Table + generated + number
		}
	}
	if renamed == own && !r.KeepNames && r.From.Table != r.To.Table {
		renamed = own + "_" + r.To.Table
	}
	if letters := []rune(renamed); len(letters) > longest {
		return fmt.Sprintf("%s_%08x", string(letters[:longest-9]), uint32(xxh3.HashString(renamed)))
	}
	return renamed
}

// pinCollation spells out the collation of utf8mb4, whose default changed in 8.0.
func (r Rewriter) pinCollation(clause sqltext.Tokens) sqltext.Tokens {
	if (r.FromRelease < release8) == (r.ToRelease < release8) || clause.Find("COLLATE") >= 0 || clause.Find("BINARY") >= 0 {
		return clause
	}
	collation := "utf8mb4_general_ci"
	if r.FromRelease >= release8 {
		collation = "utf8mb4_0900_ai_ci"
	}
	for i, token := range clause {
		before := clause.At(i - 1)
		if before.Is("=") {
			before = clause.At(i - 2)
		}
		if strings.EqualFold(token.Value, "utf8mb4") && before.Is("SET", "CHARSET") {
			return slices.Concat(clause[:i+1], sqltext.Tokens{sqltext.SQL("COLLATE"), sqltext.SQL(collation)}, clause[i+1:])
		}
	}
	return clause
}

// reserved lists the words that were plain names before 8.0 or 8.4.
var reserved = map[int][]string{
	release8: {
		"ARRAY", "CUBE", "CUME_DIST", "DENSE_RANK", "EMPTY", "EXCEPT", "FIRST_VALUE", "FUNCTION", "GROUPING", "GROUPS", "INTERSECT",
		"JSON_TABLE", "LAG", "LAST_VALUE", "LATERAL", "LEAD", "MEMBER", "NTH_VALUE", "NTILE", "OF", "OVER", "PERCENT_RANK", "RANK",
		"RECURSIVE", "ROW", "ROWS", "ROW_NUMBER", "SYSTEM", "WINDOW",
	},
	80400: {"MANUAL", "PARALLEL", "QUALIFY", "TABLESAMPLE"},
}

// respell changes, in place, the words that the other release would not understand.
func (r Rewriter) respell(clause sqltext.Tokens) sqltext.Tokens {
	for i, token := range clause {
		for release, words := range reserved {
			if r.FromRelease < release && r.ToRelease >= release && token.Is(words...) {
				clause[i].Text = conn.Quote(token.Value)
			}
		}
		lower := strings.ToLower(token.Value)
		collation := clause.At(i-1).Is("COLLATE") || (clause.At(i-1).Is("=") && clause.At(i-2).Is("COLLATE"))
		switch {
		case r.ToRelease < release8 && i > 0 && token.Is("geomcollection"):
			clause[i].Text = "geometrycollection"
		case r.ToRelease >= release8 || !collation:
		case strings.HasPrefix(lower, "utf8mb3_"):
			clause[i].Text = strings.Replace(lower, "utf8mb3", "utf8", 1)
		case strings.Contains(lower, "_0900_") && strings.HasSuffix(lower, "_ai_ci"):
			clause[i].Text = "utf8mb4_unicode_520_ci"
		case strings.Contains(lower, "_0900_"):
			clause[i].Text = "utf8mb4_bin"
		}
	}
	return clause
}

// Collate is the clause that asks for a collation, or for the nearest that the other release has.
func (r Rewriter) Collate(collation string) string {
	return r.respell(sqltext.Tokens{sqltext.SQL("COLLATE"), sqltext.SQL(collation)}).String()
}
