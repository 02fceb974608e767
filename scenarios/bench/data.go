package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// Databases of the source that outlive a row.
const (
	numbersDB = "numbers"
	ordersDB  = "orders"
)

const (
	mainRows = 1_000_000
	fillRows = 100_000 // rows per INSERT
)

// table is a definition, and the values of its row number n.
type table struct {
	name, columns, values string
	rows                  int
}

// The main table has eight mixed columns. All of its values follow from n, so every run has the same data.
const (
	orderColumns = `id BIGINT NOT NULL, customer INT NOT NULL, status ENUM('new','paid','sent') NOT NULL, amount DECIMAL(12,2) NOT NULL,
		score DOUBLE NOT NULL, created DATETIME NOT NULL, email VARCHAR(64) NOT NULL, note VARCHAR(100)`
	orderKeys = ", KEY (customer), KEY (created)"
	// orderFields are the values after the id.
	orderFields = `CRC32(n) MOD 100000, 1 + n MOD 3, CRC32(n+1) MOD 10000000 / 100, CRC32(n+2) / 7e0,
		'2020-01-01' + INTERVAL CRC32(n+3) MOD 100000000 SECOND, CONCAT(LEFT(MD5(n),12),'@example.com'), IF(n MOD 5, SHA1(n), NULL)`
)

func orders(rows int) table {
	return table{"t", orderColumns + ", PRIMARY KEY (id)" + orderKeys, "n, " + orderFields, rows}
}

func (l *lab) makeNumbers(ctx context.Context) error {
	statements := []string{"CREATE DATABASE " + numbersDB, "USE " + numbersDB, "CREATE TABLE numbers (i INT PRIMARY KEY)", "INSERT INTO numbers VALUES (0)"}
	for have := 1; have < fillRows; have *= 2 {
		statements = append(statements, fmt.Sprintf("INSERT INTO numbers SELECT i + %d FROM numbers", have))
	}
	return l.source.exec(ctx, "", statements...)
}

// inserts are the statements that add the table's rows, batch at a time.
func (t table) inserts(batch int) []string {
	var statements []string
	for first := 0; first < t.rows; first += batch {
		statements = append(statements, fmt.Sprintf("INSERT INTO %s SELECT %s FROM (SELECT i + %d AS n FROM %s.numbers WHERE i < %d) numbered",
			t.name, t.values, first, numbersDB, min(batch, t.rows-first)))
	}
	return statements
}

// generate makes a database of the source, outside its binlog.
func (l *lab) generate(ctx context.Context, database string, tables ...table) (place, error) {
	statements := []string{"CREATE DATABASE " + database + " CHARACTER SET utf8mb4", "USE " + database}
	for _, t := range tables {
		statements = append(append(statements, fmt.Sprintf("CREATE TABLE %s (%s)", t.name, t.columns)), t.inserts(fillRows)...)
	}
	return l.source.at(database), l.source.exec(ctx, "", unlogged(statements...)...)
}

func unlogged(statements ...string) []string {
	return slices.Concat([]string{"SET sql_log_bin=0"}, statements, []string{"SET sql_log_bin=1"})
}

// mainTable makes the table of the copy and verify rows, once.
func (l *lab) mainTable(ctx context.Context) (place, error) {
	databases, err := schema.Databases(ctx, l.source.db)
	if err != nil || slices.Contains(databases, ordersDB) {
		return l.source.at(ordersDB), err
	}
	return l.generate(ctx, ordersDB, orders(l.scaled(mainRows)))
}

// each spells a format once for every number below count.
func each(count int, format string) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return all
}
