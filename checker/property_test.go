package checker_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/checker"
)

// neighbours draws a value of a column type, and the nearest other one.
type neighbours struct {
	columnType string
	draw       func(*rapid.T) (value, next string)
}

func counted(columnType string, low, high int64, spell func(int64) string) neighbours {
	return neighbours{columnType, func(t *rapid.T) (string, string) {
		n := rapid.Int64Range(low, high-1).Draw(t, "n")
		return spell(n), spell(n + 1)
	}}
}

func formatted(format string) func(int64) string {
	return func(n int64) string { return fmt.Sprintf(format, n) }
}

func double(bits int64) string {
	return strconv.FormatFloat(math.Float64frombits(uint64(bits)), 'e', -1, 64)
}

func suffixed(columnType, alphabet string, spell func(string) string) neighbours {
	return neighbours{columnType, func(t *rapid.T) (string, string) {
		letter := rapid.RuneFrom([]rune(alphabet))
		text := rapid.StringOfN(letter, 0, 8, -1).Draw(t, "text")
		return spell(text), spell(text + string(letter.Draw(t, "suffix")))
	}}
}

func unicodeLiteral(text string) string { return fmt.Sprintf("_utf8mb4 X'%X'", text) }

var columnTypes = []neighbours{
	counted("MEDIUMINT", -1<<23, 1<<23-1, formatted("%d")),
	counted("BIGINT", math.MinInt64, math.MaxInt64, formatted("%d")),
	counted("BIT(63)", 0, math.MaxInt64, formatted("%d")),
	counted("DECIMAL(40,20)", 0, math.MaxInt64, formatted("-7.%020d")),
	counted("FLOAT", 0, int64(math.Float32bits(math.MaxFloat32)), func(n int64) string {
		return double(int64(math.Float64bits(float64(math.Float32frombits(uint32(n))))))
	}),
	counted("DOUBLE", 0, int64(math.Float64bits(math.MaxFloat64)), double),
	counted("JSON", 0, int64(math.Float64bits(math.MaxFloat64)), func(n int64) string { return "JSON_OBJECT('n'," + double(n) + ")" }),
	counted("DATE", 0, 31, formatted("'2021-02-%02d'")),
	counted("DATETIME(6)", 0, 999999, formatted("'0000-00-00 00:00:00.%06d'")),
	counted("TIMESTAMP(6)", 1e6, 2e15, formatted("FROM_UNIXTIME(%d*0.000001)")),
	counted("TIME(3)", 0, 999, formatted("'-100:00:00.%03d'")),
	counted("ENUM('','1','0')", 0, 3, formatted("%d")),
	counted("SET('b','','a')", 0, 7, formatted("%d")),
	suffixed("VARCHAR(20)", "aA ,\x00é🙂'\\", unicodeLiteral),
	suffixed("TEXT CHARSET latin1", "eE é€", unicodeLiteral),
	suffixed("VARCHAR(20) CHARSET utf16", "a 🙂\x00", unicodeLiteral),
	suffixed("BLOB", "\x00 ,1", unicodeLiteral),
}

// planted is a table, and the same table with one smallest difference in one row.
type planted struct {
	create         string
	source, target []string
	keyed          bool
	row, column    int
}

var plantedTables = rapid.Custom(func(t *rapid.T) planted {
	types := rapid.SliceOfN(rapid.SampledFrom(columnTypes), 1, 8).Draw(t, "types")
	index := rapid.SampledFrom([]string{", PRIMARY KEY (id)", ", UNIQUE (id)", ", KEY (id)", ""}).Draw(t, "index")
	rows := rapid.IntRange(1, 150).Draw(t, "rows")
	p := planted{
		create: "CREATE TABLE t (id INT NOT NULL", keyed: strings.Contains(index, "PRIMARY") || strings.Contains(index, "UNIQUE"),
		row: rapid.IntRange(0, rows-1).Draw(t, "row"), column: rapid.IntRange(0, len(types)-1).Draw(t, "column"),
	}
	for i, column := range types {
		p.create += fmt.Sprintf(", c%d %s NULL", i, column.columnType)
	}
	p.create += index + ")"
	for id := range rows {
		source, target := "("+strconv.Itoa(id), "("+strconv.Itoa(id)
		for i, column := range types {
			value, next := column.draw(t)
			if rapid.IntRange(0, 9).Draw(t, "null") == 5 {
				value = "NULL"
			}
			if id != p.row || i != p.column {
				next = value
			}
			source, target = source+","+value, target+","+next
		}
		p.source, p.target = append(p.source, source+")"), append(p.target, target+")")
	}
	return p
})

var _ = Describe("one smallest difference in a random table", func() {
	It("is exactly what every method finds, and what a repair mends", func() {
		s := newSides()
		for seed := range 25 {
			By(fmt.Sprint("seed ", seed))
			p := plantedTables.Example(seed)
			s.chunk([]int{2, 70, 1000}[seed%3])
			s.both("DROP TABLE IF EXISTS t", p.create)
			s.source.Exec("INSERT INTO t VALUES " + strings.Join(p.source, ","))
			s.target.Exec("INSERT INTO t VALUES " + strings.Join(p.target, ","))
			s.both("ANALYZE TABLE t")
			if p.keyed {
				sample := s.expect("1 changed", checker.Options{}).Samples[0]
				Expect(texts(sample.Key)).To(Equal([]string{strconv.Itoa(p.row)}))
				Expect(sample.Columns).To(Equal([]string{fmt.Sprint("c", p.column)}))
			} else {
				for _, sample := range s.expect("1 missing, 1 extra", checker.Options{}).Samples {
					Expect(append(sample.Source, sample.Target...)[0].Text).To(Equal(strconv.Itoa(p.row)))
				}
			}
			s.mend(checker.Options{Pushdown: seed%2 == 0})
		}
	})
})
