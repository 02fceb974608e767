// Package schema holds table definitions and reads them from a server.
package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
)

// Name is a table's name with its database.
type Name struct {
	Database string `json:"database"`
	Table    string `json:"table"`
}

// String is the name for people.
func (n Name) String() string { return n.Database + "." + n.Table }

// SQL is the name for statements.
func (n Name) SQL() string { return conn.Quote(n.Database) + "." + conn.Quote(n.Table) }

// Compare orders names by database, then table.
func (n Name) Compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Database, other.Database), cmp.Compare(n.Table, other.Table))
}

// On is the name as that server stores it.
func (n Name) On(server conn.Server) Name {
	if server.FoldsNames() {
		return Name{strings.ToLower(n.Database), strings.ToLower(n.Table)}
	}
	return n
}

// Table is the definition of a base table.
type Table struct {
	Name        Name         `json:"name"`
	Engine      string       `json:"engine"`
	Collation   string       `json:"collation"`
	Columns     []Column     `json:"columns"`
	Indexes     []Index      `json:"indexes,omitempty"` // the primary key first
	ForeignKeys []ForeignKey `json:"foreignKeys,omitempty"`
	// Create is the server's SHOW CREATE TABLE, without the AUTO_INCREMENT counter.
	Create string `json:"create"`

	AutoIncrement uint64 `json:"-"` // the next value; 0 if the server shows none
	EstimatedRows int64  `json:"-"`
	DataBytes     int64  `json:"-"`
}

// Index is a key of a table.
type Index struct {
	Name   string      `json:"name"`
	Unique bool        `json:"unique,omitempty"`
	Type   string      `json:"type"` // BTREE, HASH, FULLTEXT or SPATIAL
	Hidden bool        `json:"hidden,omitempty"`
	Parts  []IndexPart `json:"parts"`
}

// IndexPart is one column of an index, or an expression.
type IndexPart struct {
	Column     string `json:"column,omitempty"` // empty for an expression
	Expression string `json:"expression,omitempty"`
	Prefix     int    `json:"prefix,omitempty"` // 0 for the whole column
	Descending bool   `json:"descending,omitempty"`
}

// PrimaryName is the name of every primary key.
const PrimaryName = "PRIMARY"

// Columns lists the index's columns; an expression is an empty name.
func (i Index) Columns() []string {
	names := make([]string, len(i.Parts))
	for n, part := range i.Parts {
		names[n] = part.Column
	}
	return names
}

// Whole reports whether every part is a whole column.
func (i Index) Whole() bool {
	return !slices.ContainsFunc(i.Parts, func(p IndexPart) bool { return p.Column == "" || p.Prefix > 0 })
}

// ForeignKey is a reference from this table to its parent.
type ForeignKey struct {
	Name          string   `json:"name"`
	Columns       []string `json:"columns"`
	Parent        Name     `json:"parent"`
	ParentColumns []string `json:"parentColumns"`
	OnDelete      Action   `json:"onDelete"`
	OnUpdate      Action   `json:"onUpdate"`
}

// Action is what a foreign key does to the child when its parent changes.
type Action string

// The actions. NO ACTION, which InnoDB treats as RESTRICT, reads as [Restrict].
const (
	Restrict Action = "RESTRICT"
	Cascade  Action = "CASCADE"
	SetNull  Action = "SET NULL"
)

// Cascades reports whether a change of the parent can change this table, unseen by the binlog.
func (f ForeignKey) Cascades() bool { return f.OnDelete != Restrict || f.OnUpdate != Restrict }

// Transactional reports whether the table has consistent views and rollback.
func (t *Table) Transactional() bool { return t.Engine == "InnoDB" }

// Position is the index of the named column, whatever its letter case, or -1.
func (t *Table) Position(column string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return strings.EqualFold(c.Name, column) })
}

// Column finds a column by name, whatever its letter case, or returns nil.
func (t *Table) Column(name string) *Column {
	if i := t.Position(name); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// Identities lists the unique indexes that name exactly one row: those whose
// parts are all NOT NULL columns. The primary key is first.
func (t *Table) Identities() []Index {
	var found []Index
	for _, index := range t.Indexes {
		if index.Unique && !slices.ContainsFunc(index.Parts, func(p IndexPart) bool {
			return p.Column == "" || t.Column(p.Column).Nullable
		}) {
			found = append(found, index)
		}
	}
	return found
}
