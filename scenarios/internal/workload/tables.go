package workload

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// dice draws from one seeded stream.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) one(of ...string) string { return of[d.IntN(len(of))] }
func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// The generated table that suits an upsert key, and that key.
const (
	UpsertTable = "collapsed"
	UpsertKey   = "k"
)

// Table is a generated table.
type Table struct {
	Name    string
	Create  string
	Keyless bool // it has no primary key
}

// Tables draws a table of each shape. They are narrow, so that a failure is
// easy to read; many seeds cover every type.
func Tables(seed uint64) []Table {
	d := newDice(seed, 0)
	table := func(name, keys string) Table {
		columns := []string{keys}
		for i := range 2 + d.IntN(4) {
			columns = append(columns, fmt.Sprintf("c%d %s", i+1, d.columnType()))
		}
		create := fmt.Sprintf("CREATE TABLE %s (%s)", name, strings.Join(columns, ", "))
		return Table{Name: name, Create: create, Keyless: !strings.Contains(keys, "PRIMARY KEY")}
	}
	return []Table{
		table("keyed", "id "+d.one("INT", "BIGINT UNSIGNED", "SMALLINT")+" PRIMARY KEY, u INT"+d.one("", " UNIQUE", ", KEY (u)", ", g BIGINT AS (u DIV 2) STORED", ", g BIGINT AS (u DIV 2) VIRTUAL")),
		table("composite", "a "+d.keyType()+" NOT NULL, b "+d.keyType()+" NOT NULL, PRIMARY KEY (a, b)"),
		table("odd_key", "id "+d.keyType()+" PRIMARY KEY"),
		table("nullable_key", "id "+d.keyType()+" NULL UNIQUE"),
		table("keyless", "id INT"+d.one("", ", KEY (id)")),
		table(UpsertTable, "id INT"+d.one("", " PRIMARY KEY")+", "+UpsertKey+" "+d.one("INT", "VARCHAR(4)", "CHAR(2) CHARACTER SET latin1", "VARBINARY(3)")),
	}
}

// Family draws the statements that create three tables tied by foreign keys, with AUTO_INCREMENT ids.
func Family(seed uint64) []string {
	d := newDice(seed, math.MaxUint64)
	table := func(name string, parents ...string) string {
		create := fmt.Sprintf("CREATE TABLE %s (id INT AUTO_INCREMENT PRIMARY KEY, c1 %s", name, d.columnType())
		for _, parent := range parents {
			create += fmt.Sprintf(", %s_id INT, FOREIGN KEY (%[1]s_id) REFERENCES %[1]s (id) ON DELETE %s ON UPDATE %s",
				parent, d.one("CASCADE", "SET NULL", "RESTRICT"), d.one("CASCADE", "CASCADE", "SET NULL", "RESTRICT"))
		}
		return create + ")"
	}
	return []string{table("parent"), table("child", "parent"), table("grandchild", "child")}
}

// charsets are those that MySQL 5.7 and 8 share, but for binary and utf8mb4.
var charsets = strings.Fields(`armscii8 ascii big5 cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8 eucjpms euckr
	gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 latin2 latin5 latin7 macce macroman sjis swe7
	tis620 ucs2 ujis utf16 utf16le utf32 utf8`)

func (d dice) charset() string {
	if d.chance(30) {
		return " COLLATE " + d.one("utf8mb4_general_ci", "utf8mb4_unicode_ci", "utf8mb4_bin", "latin1_german2_ci", "latin1_general_cs")
	}
	return " CHARACTER SET " + d.one(charsets...) + d.one("", "", " BINARY")
}

// keyType draws a type that an index can hold whole.
func (d dice) keyType() string {
	fraction := fmt.Sprintf("(%d)", d.IntN(7))
	switch d.IntN(10) {
	case 0, 1:
		return d.one("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT") + d.one("", " UNSIGNED", " ZEROFILL")
	case 2:
		return d.one("DECIMAL(5,2)", "DECIMAL(65,30)", "DECIMAL(20,0) UNSIGNED", "DECIMAL(9,9)", "DECIMAL(6,1) ZEROFILL")
	case 3:
		return d.one("FLOAT", "FLOAT", "DOUBLE", "FLOAT(9,3)", "DOUBLE(20,3)")
	case 4:
		return d.one("DATE", "YEAR", "TIME"+fraction, "DATETIME"+fraction)
	case 5:
		return d.one(fmt.Sprintf("BIT(%d)", 1+d.IntN(64)), "BIT(64)", "BINARY(4)", "VARBINARY(300)")
	case 6:
		return d.one("ENUM('b','a','','2','1','it''s','é')", "SET('z','a','1','x y','é')")
	}
	return d.one("CHAR(5)", "CHAR(90)", "VARCHAR(8)", "VARCHAR(100)") + d.charset()
}

func (d dice) columnType() string {
	switch d.IntN(12) {
	case 0:
		return d.one("TINY", "", "MEDIUM", "LONG") + "TEXT" + d.charset()
	case 1:
		return d.one("TINY", "", "MEDIUM", "LONG") + "BLOB"
	case 2:
		return "JSON"
	case 3:
		return strings.ToUpper(d.one(shapeNames...))
	case 4:
		return fmt.Sprintf("TIMESTAMP(%d) NULL", d.IntN(7))
	}
	return d.keyType() + d.one("", "", " NOT NULL")
}
