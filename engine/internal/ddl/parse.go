package ddl

import (
	"slices"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/schema"
)

// Kind is what a statement does to tables.
type Kind int

// The kinds of statement.
const (
	Harmless   Kind = iota // it changes no base table
	Write                  // it changes rows, which the binlog then does not hold
	Unreadable             // it may do anything to the tables that it mentions
	Create
	Drop
	DropDatabase
	Truncate
	Rename
	Alter
)

// Statement is a statement of the binlog, as far as the sync must know it.
type Statement struct {
	Kind Kind
	// Tables lists the tables that it changes; for a write or an unreadable
	// statement, every name that may be one. A rename has pairs, from and to.
	// An ALTER has the table, and then any that it exchanges rows with or becomes.
	Tables   []schema.Name
	Database string           // DropDatabase
	Calls    []string         // Write: names that may be stored functions
	Clauses  []sqltext.Tokens // Alter
}

var (
	harmlessVerbs = []string{"GRANT", "REVOKE", "FLUSH", "ANALYZE", "OPTIMIZE", "REPAIR", "SET", "INSTALL", "UNINSTALL"}
	// harmlessObjects may follow CREATE, ALTER, DROP or RENAME.
	harmlessObjects = []string{
		"TEMPORARY", "DATABASE", "SCHEMA", "USER", "ROLE", "VIEW", "TRIGGER", "PROCEDURE", "FUNCTION", "EVENT", "SERVER", "INSTANCE",
		"DEFINER", "ALGORITHM", "SQL", "OR", "AGGREGATE", "TABLESPACE", "UNDO", "LOGFILE", "RESOURCE",
	}
)

// Parse reads a statement that ran with this default database.
func Parse(text, database string, dialect sqltext.Dialect) Statement {
	ts := sqltext.Scan(text, dialect)
	for ts.At(len(ts) - 1).Is(";") {
		ts = ts[:len(ts)-1]
	}
	verb := ts.At(0)
	switch {
	case len(ts) == 0, verb.Is(harmlessVerbs...):
		return Statement{}
	case verb.Is("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "SELECT", "DO", "WITH"):
		return parseWrite(ts, database)
	case ts.Starts("DROP", "DATABASE"), ts.Starts("DROP", "SCHEMA"):
		return Statement{Kind: DropDatabase, Database: ts[2:].Skip("IF", "EXISTS").At(0).Value}
	case verb.Is("CREATE", "ALTER", "DROP", "RENAME") && (ts.At(1).Is(harmlessObjects...) || ts[1:].Starts("SPATIAL", "REFERENCE")):
		return Statement{}
	}
	s := parseTableStatement(ts, database)
	broken := slices.ContainsFunc(ts, func(t sqltext.Token) bool { return t.Kind == sqltext.Broken || t.Is(";") })
	if broken || len(s.Tables) == 0 || slices.ContainsFunc(s.Tables, func(n schema.Name) bool { return n.Table == "" }) {
		return Statement{Kind: Unreadable, Tables: mentions(ts, database)}
	}
	return s
}

func name(ts sqltext.Tokens, database string) (n schema.Name, rest sqltext.Tokens) {
	n.Database, n.Table, rest = ts.TableName(database)
	return n, rest
}

func parseTableStatement(ts sqltext.Tokens, database string) (s Statement) {
	add := func(ts sqltext.Tokens) sqltext.Tokens {
		table, rest := name(ts, database)
		s.Tables = append(s.Tables, table)
		return rest
	}
	rest := ts.From(2)
	switch plural := ts.At(1).Is("TABLE", "TABLES"); {
	case ts.Starts("TRUNCATE"):
		s.Kind = Truncate
		add(ts[1:].Skip("TABLE"))
	case ts.Starts("CREATE", "TABLE"):
		s.Kind = Create
		add(rest.Skip("IF", "NOT", "EXISTS"))
	case ts.Starts("DROP") && plural:
		s.Kind = Drop
		for _, item := range rest.Skip("IF", "EXISTS").Split() {
			add(item)
		}
	case ts.Starts("RENAME") && plural:
		s.Kind = Rename
		for _, item := range rest.Split() {
			add(add(item).Skip("TO"))
		}
	case ts.Starts("ALTER", "TABLE"):
		s.Kind = Alter
		s.addClauses(add(rest), database)
	case ts.Starts("DROP", "INDEX") && rest.At(1).Is("ON"):
		s.Kind, s.Clauses = Alter, []sqltext.Tokens{ts[:3]}
		add(rest[2:])
	case ts.Starts("CREATE") && ts.Find("INDEX") > 0 && ts.Find("ON") > 0:
		on := ts.Find("ON")
		parts := add(ts[on+1:])
		for _, option := range []string{"ALGORITHM", "LOCK"} {
			if at := parts.Find(option); at >= 0 {
				parts = parts[:at]
			}
		}
		s.Kind, s.Clauses = Alter, []sqltext.Tokens{slices.Concat(sqltext.Tokens{sqltext.SQL("ADD")}, ts[1:on], parts)}
	}
	return s
}

// addClauses leaves out how the source ran the change, which another server may be unable to do alike.
func (s *Statement) addClauses(ts sqltext.Tokens, database string) {
	for ; len(ts) > 0; ts = ts.From(len(nextClause(ts)) + 1) {
		clause := nextClause(ts)
		switch columns := clause.Skip("ADD").Skip("COLUMN"); {
		case len(clause) == 0, clause.At(0).Is("ALGORITHM", "LOCK") && len(clause) <= 3:
		case clause.Starts("ADD") && columns.Starts("("):
			_, inside, _ := columns.Group()
			for _, column := range inside.Split() {
				column = slices.Clone(column)
				if len(column) > 0 {
					column[0].Spaced = true
				}
				s.Clauses = append(s.Clauses, slices.Concat(clause[:1], column))
			}
		case clause.Starts("RENAME") && !clause.At(1).Is("COLUMN", "INDEX", "KEY"):
			if to, _ := name(clause[1:].Skip("TO").Skip("AS").Skip("="), database); to != s.Tables[0] {
				s.Kind, s.Tables = Rename, append(s.Tables[:1], to)
			}
		case clause.Starts("EXCHANGE", "PARTITION"):
			with, _ := name(clause.From(3).Skip("WITH", "TABLE"), database)
			s.Tables, s.Clauses = append(s.Tables, with), append(s.Clauses, clause)
		default:
			s.Clauses = append(s.Clauses, clause)
		}
	}
}

// nextClause cuts at the next comma, except in a partition command: its list of names runs to the end.
func nextClause(ts sqltext.Tokens) sqltext.Tokens {
	if end := ts.Find(","); end >= 0 && !ofPartitions(ts) {
		return ts[:end:end]
	}
	return ts
}

// parseWrite keeps only the names that stand where a written table can.
func parseWrite(ts sqltext.Tokens, database string) Statement {
	s := Statement{Kind: Write}
	for i, token := range ts {
		if token.IsName() && ts.At(i+1).Is("(") && !slices.Contains(s.Calls, token.Value) {
			s.Calls = append(s.Calls, token.Value)
		}
	}
	written := ts[1:]
	switch verb := ts[0]; {
	case verb.Is("INSERT", "REPLACE", "LOAD"):
		if at := ts.Find("INTO", "TABLE"); at >= 0 {
			written = ts[at+2:]
		}
		for written.At(0).Is("LOW_PRIORITY", "DELAYED", "HIGH_PRIORITY", "IGNORE", "INTO") {
			written = written[1:]
		}
		_, rest := name(written, database)
		written = written[:len(written)-len(rest)]
	case verb.Is("UPDATE") && written.Find("SET") >= 0:
		written = written[:written.Find("SET")]
	case verb.Is("DELETE") && written.Find("WHERE") >= 0:
		written = written[:written.Find("WHERE")]
	case verb.Is("SELECT", "DO"):
		written = nil
	}
	s.Tables = mentions(written, database)
	return s
}

func mentions(ts sqltext.Tokens, database string) []schema.Name {
	seen := map[schema.Name]bool{}
	var names []schema.Name
	for len(ts) > 0 {
		if !ts[0].IsName() {
			ts = ts[1:]
			continue
		}
		var mentioned schema.Name
		if mentioned, ts = name(ts, database); !seen[mentioned] {
			seen[mentioned], names = true, append(names, mentioned)
		}
	}
	return names
}
