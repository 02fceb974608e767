package main

import (
	"fmt"
	"strings"
	"time"
)

// shapeRows is the size of the main shape. The others have about as many bytes.
const shapeRows = 150_000

// shape is a kind of data or setting that the goal rows do not cover.
type shape struct {
	name string
	// tables are the source's, given the rows of the main shape. One is named t.
	tables func(rows int) []table
	// target defines t on the target, if the sync is not to create it.
	target string
	flags  []string
	// shown is the condition of the source rows that the target must hold.
	shown string
	// backlog is written after the copy, and damage is done to the target. Both have defaults.
	backlog func(rows int) []string
	damage  string

	targetVersion string
	roundTrip     time.Duration
}

const (
	touch         = "UPDATE t SET amount = amount + 1"
	defaultDamage = touch + " WHERE CRC32(id) MOD 1000 = 0 OR id = '0'"
)

// defaultBacklog updates a tenth of the rows, in five transactions.
func defaultBacklog(int) []string { return each(5, touch+" WHERE CRC32(id) MOD 50 = #") }

func alone(columns, values string, divisor int) func(int) []table {
	return func(rows int) []table { return []table{{"t", columns, values, max(1, rows/divisor)}} }
}

func shapes() []shape {
	main := func(rows int) []table { return []table{orders(rows)} }
	const payload = "id BIGINT PRIMARY KEY, amount INT NOT NULL, "
	return []shape{
		{name: "main", tables: main},
		{name: "ten-rows", tables: func(int) []table { return main(10) }},
		{name: "many-tables", tables: manyTables},
		{name: "many-columns", tables: alone(payload+strings.Join(each(99, "i# INT, s# VARCHAR(20)"), ","),
			"n, 0, "+strings.Join(each(99, "CRC32(n+#) DIV 2, LEFT(MD5(n+#),10)"), ","), 12)},
		{name: "blobs", tables: alone(payload+"body LONGBLOB", "n, 0, REPEAT(UNHEX(SHA2(n,512)), 8192)", 3750)},
		{name: "json", tables: alone(payload+"body JSON",
			`n, 0, CONCAT('[', JSON_OBJECT('id', n, 'name', MD5(n), 'price', n + 0.25e0, 'tags', JSON_ARRAY('a', NULL)), REPEAT(CONCAT(',{"k":"', SHA1(n), '","v":', n, '}'), 250), ']')`, 150)},
		{name: "uuid-keys", tables: alone(strings.Replace(orderColumns, "BIGINT", "CHAR(36)", 1)+", PRIMARY KEY (id)"+orderKeys,
			"IF(n, INSERT(INSERT(INSERT(INSERT(MD5(n),21,0,'-'),17,0,'-'),13,0,'-'),9,0,'-'), '0'), "+orderFields, 1)},
		{name: "skewed-keys", tables: alone("tenant INT NOT NULL, "+orderColumns+", PRIMARY KEY (tenant, id)"+orderKeys, "IF(n MOD 20, 7, n), n*n, "+orderFields, 1)},
		{name: "keyless-indexed", tables: alone(orderColumns+orderKeys, "n, "+orderFields, 1)},
		{name: "keyless-unindexed", tables: alone(orderColumns, "n, "+orderFields, 1)},
		{
			name: "half-hidden", tables: alone("slot BIGINT NOT NULL, "+orderColumns+", PRIMARY KEY (id), KEY (slot)", "n DIV 2, n, "+orderFields, 1),
			target: "slot BIGINT NOT NULL, " + orderColumns + ", KEY (id), KEY (slot)", flags: []string{"--upsert-key", "t=slot"}, shown: "id MOD 2 = 1",
			// A repair cannot know which row of a key is the newest, so the damage is to add keys.
			backlog: func(int) []string { return each(5, touch+" WHERE id MOD 50 = 2 * # + 1") },
			damage:  "INSERT INTO t SELECT -1 - slot, id, customer, status, amount, score, created, email, note FROM t WHERE slot MOD 1000 = 0",
		},
		{name: "hot-rows", tables: main, backlog: func(rows int) []string { return each(max(1, rows/100), touch+" WHERE id < 10") }},
		{name: "cascades", tables: family, backlog: func(int) []string {
			return each(5, "UPDATE parent SET id = -id - 1 WHERE id >= 0 AND id MOD 50 = #")
		}},
		{name: "all-different", tables: main, damage: touch},
		{name: "no-load-data", tables: main, targetVersion: "8.4"},
		{name: "slow-link", tables: main, roundTrip: 20 * time.Millisecond},
	}
}

func manyTables(rows int) []table {
	const rowsEach = shapeRows / 1000
	tables := []table{orders(rowsEach)}
	for i := 1; i < rows/rowsEach; i++ {
		t := orders(rowsEach)
		t.name = fmt.Sprint("t", i)
		tables = append(tables, t)
	}
	return tables
}

func family(rows int) []table {
	const tie = ", PRIMARY KEY (id), FOREIGN KEY (owner) REFERENCES parent (id) ON UPDATE CASCADE ON DELETE CASCADE"
	parents := max(1, rows/10)
	child := func(name string) table {
		return table{name, "owner BIGINT NOT NULL, " + orderColumns + tie, fmt.Sprintf("n MOD %d, n, %s", parents, orderFields), max(1, rows*9/20)}
	}
	return []table{{"parent", orderColumns + ", PRIMARY KEY (id)", "n, " + orderFields, parents}, child("t"), child("u")}
}
