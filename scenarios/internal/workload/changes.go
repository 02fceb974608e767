package workload

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/schema"
)

// table is a definition as the writers see it.
type table struct {
	*schema.Table
	span  int  // whole numbers mostly stay below it
	fixed bool // no DDL may touch it
}

func (t table) name() string { return conn.Quote(t.Name.Table) }

func (t table) cascades() bool { return slices.ContainsFunc(t.ForeignKeys, schema.ForeignKey.Cascades) }

func (t table) writable() []schema.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), schema.Column.Generated)
}

const (
	savepoint       = "SAVEPOINT s"
	backToSavepoint = "ROLLBACK TO s"
)

var quotedName = regexp.MustCompile("`(?:[^`]|``)+`")

// TableOf is the table that a workload's statement writes; it is empty for one such as COMMIT.
func TableOf(statement string) string { return job.Unquote(quotedName.FindString(statement)) }

// transaction draws the statements of one transaction.
func (d dice) transaction(tables []table) []string {
	change := func() string { return d.change(tables[d.IntN(len(tables))]) }
	if d.chance(70) {
		return []string{change()}
	}
	statements := []string{"BEGIN", change()}
	if d.chance(20) {
		statements = append(statements, savepoint, change(), backToSavepoint)
	}
	for range 1 + d.IntN(3) {
		statements = append(statements, change())
	}
	return append(statements, d.one("COMMIT", "COMMIT", "COMMIT", "ROLLBACK"))
}

func (d dice) change(t table) string {
	switch n := d.IntN(100); {
	case n < 25:
		return d.insert(t, d.one("INSERT IGNORE", "INSERT IGNORE", "INSERT IGNORE", "REPLACE"), 1+d.IntN(2)*d.IntN(4))
	case n < 40:
		return d.twin(t)
	case n < 75:
		columns := t.writable()
		c := columns[d.IntN(len(columns))]
		return fmt.Sprintf("UPDATE IGNORE %s SET %s = %s %s", t.name(), conn.Quote(c.Name), d.cells(t)(c), d.someRows(t))
	}
	return fmt.Sprintf("DELETE FROM %s %s", t.name(), d.someRows(t))
}

func (d dice) insert(t table, verb string, count int) string {
	columns := t.writable()
	rows := make([]string, count)
	for i := range rows {
		rows[i] = "(" + list(columns, d.cells(t)) + ")"
	}
	return fmt.Sprintf("%s INTO %s (%s) VALUES %s", verb, t.name(), list(columns, quoted), strings.Join(rows, ", "))
}

// twin inserts a copy of a row: an identical one, or one that repeats some of its values.
func (d dice) twin(t table) string {
	columns, identical, cell := t.writable(), d.chance(50), d.cells(t)
	values := list(columns, func(c schema.Column) string {
		if identical || d.chance(60) {
			return quoted(c)
		}
		return cell(c)
	})
	return fmt.Sprintf("INSERT IGNORE INTO %s (%s) SELECT %s FROM %[1]s %[4]s", t.name(), list(columns, quoted), values, d.someRows(t))
}

// cells draws the values of one row. The columns of a foreign key come from one row of its parent.
func (d dice) cells(t table) func(schema.Column) string {
	picks := map[string]int{}
	return func(c schema.Column) string {
		for _, key := range t.ForeignKeys {
			i := slices.Index(key.Columns, c.Name)
			if i < 0 || key.Parent == t.Name || key.Parent.Database != t.Name.Database {
				continue
			}
			if _, picked := picks[key.Name]; !picked {
				picks[key.Name] = d.IntN(1000)
			}
			return fmt.Sprintf("(SELECT %s FROM %s ORDER BY MD5(CONCAT_WS(',', X'%04X', %s)) LIMIT 1)",
				conn.Quote(key.ParentColumns[i]), conn.Quote(key.Parent.Table), picks[key.Name], conn.QuoteAll(key.ParentColumns))
		}
		return d.value(c, t.span)
	}
}

// someRows picks rows without knowing them, so that a statement still finds
// some after shrinking has removed those before it.
func (d dice) someRows(t table) string {
	limit := 1 + d.IntN(2)*d.IntN(3)
	if len(t.Indexes) > 0 {
		if c := t.Column(t.Indexes[0].Parts[0].Column); c != nil && integerBits[c.DataType] > 0 && d.chance(80) {
			return fmt.Sprintf("WHERE %s <= %d ORDER BY %[1]s DESC LIMIT %[3]d", quoted(*c), d.IntN(t.span), limit)
		}
	}
	return fmt.Sprintf("ORDER BY RAND(%d) LIMIT %d", d.IntN(1000), limit)
}

// added matches the columns and indexes that ddl made; it changes no others.
var added = regexp.MustCompile(`^added_\d+$`)

func (d dice) ddl(t table) string {
	alter, fresh := "ALTER TABLE "+t.name()+" ", fmt.Sprintf("added_%d", d.IntN(10000))
	choices := []string{
		alter + "ADD COLUMN " + fresh + " " + d.columnType() + d.one("", " FIRST"),
		alter + "ADD COLUMN " + fresh + " INT DEFAULT 7, ADD INDEX (" + fresh + ")",
		d.one(alter+"FORCE", "TRUNCATE TABLE "+t.name()),
	}
	for _, c := range t.Columns {
		if added.MatchString(c.Name) {
			choices = append(choices, alter+"DROP COLUMN "+c.Name, alter+"CHANGE COLUMN "+c.Name+" "+fresh+" "+c.Type+" NULL")
		}
	}
	for _, index := range t.Indexes {
		if added.MatchString(index.Name) {
			choices = append(choices, alter+"DROP INDEX "+index.Name)
		}
	}
	return d.one(choices...)
}

func quoted(c schema.Column) string { return conn.Quote(c.Name) }

func list(columns []schema.Column, item func(schema.Column) string) string {
	items := make([]string, len(columns))
	for i, c := range columns {
		items[i] = item(c)
	}
	return strings.Join(items, ", ")
}
