package checker_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

// cell is a value in a column of each side. An empty target type is the source's.
type cell struct{ sourceType, source, targetType, target string }

// plant gives each cell a keyed table and a keyless one. The FLOAT has the former read over the binary protocol.
func plant(s *sides, cells []cell) {
	GinkgoHelper()
	const tables = "CREATE TABLE keyed%02[1]d (id INT PRIMARY KEY, v %[2]s, f FLOAT); INSERT INTO keyed%02[1]d VALUES (1, %[3]s, 0);" +
		"CREATE TABLE keyless%02[1]d (v %[2]s); INSERT INTO keyless%02[1]d VALUES (%[3]s), (%[3]s)"
	for i, c := range cells {
		if c.targetType == "" {
			c.targetType = c.sourceType
		}
		s.source.Exec(fmt.Sprintf(tables, i, c.sourceType, c.source))
		s.target.Exec(fmt.Sprintf(tables, i, c.targetType, c.target))
	}
}

// judge checks that every method gives every planted table this verdict.
func judge(s *sides, cells []cell, verdict result.Verdict) {
	GinkgoHelper()
	borrowed, err := checker.VerifyDB(context.Background(), s.source.DB, s.target.DB, s.job, checker.Options{})
	Expect(err).NotTo(HaveOccurred())
	var wrong []string
	for method, v := range map[string]result.Verification{
		"streaming": s.verify(checker.Options{}), "pushdown": s.verify(checker.Options{Pushdown: true}), "pools": borrowed,
	} {
		Expect(v.Tables).To(HaveLen(2 * len(cells)))
		for i, table := range v.Tables {
			if table.Verdict != verdict {
				wrong = append(wrong, fmt.Sprintf("%s %s: %.200v %+v", method, table.Target, cells[i%len(cells)], table.Samples))
			}
		}
	}
	Expect(wrong).To(BeEmpty())
}

// Two blocks with one MD5, from Wang and Yu's "How to Break MD5 and Other Hash Functions".
const (
	md5Twin  = "X'd131dd02c5e6eec4693d9a0698aff95c2fcab58712467eab4004583eb8fb7f8955ad340609f4b30283e488832571415a085125e8f7cdc99fd91dbdf280373c5bd8823e3156348f5bae6dacd436c919c6dd53e2b487da03fd02396306d248cda0e99f33420f577ee8ce54b67080a80d1ec69821bcb6a8839396f9652b6ff72a70'"
	md5Other = "X'd131dd02c5e6eec4693d9a0698aff95c2fcab50712467eab4004583eb8fb7f8955ad340609f4b30283e4888325f1415a085125e8f7cdc99fd91dbd7280373c5bd8823e3156348f5bae6dacd436c919c6dd53e23487da03fd02396306d248cda0e99f33420f577ee8ce54b67080280d1ec69821bcb6a8839396f965ab6ff72a70'"
)

const controls = "JSON_ARRAY(CHAR(0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,26,27,30,31,34,47,92,127 USING utf8mb4), '🙂<')"

var _ = Describe("values", func() {
	It("are equal when only their type or spelling differs", func() {
		cells := []cell{
			{"TINYINT", "-128", "BIGINT", "-128"},
			{"MEDIUMINT UNSIGNED", "16777215", "INT", "16777215"},
			{"BIGINT UNSIGNED", "18446744073709551615", "DECIMAL(30,2)", "18446744073709551615"},
			{"INT(8) ZEROFILL", "42", "INT", "42"},
			{"DECIMAL(8,2) ZEROFILL", "100.5", "DECIMAL(20,6)", "100.5"},
			{"BIT(64)", "18446744073709551615", "BIGINT UNSIGNED", "18446744073709551615"},
			{"BIT(1)", "1", "TINYINT", "1"},
			{"YEAR", "0", "SMALLINT", "0"},
			{"FLOAT", "0.1", "DOUBLE", "0.10000000149011612"},
			{"DOUBLE(20,3)", "1.125", "DOUBLE", "1.125"},
			{"DOUBLE", "1e20", "DECIMAL(30,1)", "100000000000000000000"},
			{"DATE", "'2020-00-15'", "DATETIME(6)", "'2020-00-15'"},
			{"DATETIME", "'0000-00-00'", "TIMESTAMP(3) NULL", "0"},
			{"TIMESTAMP(1) NULL", "'2024-02-29 01:02:03.5'", "DATETIME(4)", "'2024-02-29 01:02:03.5'"},
			{"TIME", "'-838:59:59'", "TIME(6)", "'-838:59:59'"},
			{"VARCHAR(9) CHARSET latin1", "X'E980'", "TEXT CHARSET utf8mb4", "'é€'"},
			{"CHAR(9) CHARSET gbk", "'中?'", "VARCHAR(9) CHARSET utf16", "'中?'"},
			{"VARCHAR(9) CHARSET utf8", "'ß'", "VARCHAR(9) CHARSET utf8mb4 COLLATE utf8mb4_bin", "'ß'"},
			{"VARCHAR(9) CHARSET cp1251", "X'98'", "", "X'98'"},
			{"VARCHAR(9)", "'é'", "VARBINARY(9)", "X'C3A9'"},
			{"ENUM('a','b')", "'b'", "ENUM('b','c','a')", "'b'"},
			{"ENUM('é') CHARSET latin1", "'é'", "VARCHAR(3)", "'é'"},
			{"ENUM('','a')", "0", "ENUM('a')", "0"},
			{"ENUM('a',X'FF') CHARSET binary", "2", "ENUM(X'FF','a') CHARSET binary", "1"},
			{"ENUM('a','a') CHARSET latin1", "2", "ENUM('a','a') CHARSET utf8mb4", "2"},
			{"SET('a','b','c') CHARSET binary", "7", "SET('c','b','a') CHARSET binary", "7"},
			{"SET('','a','b') CHARSET binary", "7", "SET('b','','a') CHARSET binary", "7"},
			{"TEXT", `'["\\ud83d\\ude00", "\\\\ud800"]'`, "JSON", `JSON_ARRAY('😀', '\\ud800')`},
			{"SET('a','b','c')", "'a,c'", "SET('c','b','a')", "'a,c'"},
			{"SET('','a','b')", "7", "SET('b','','a')", "7"},
			{"JSON", `'[1.0, 1e2, {"b": 1, "a": "1.0"}]'`, "", `'[1, 100, {"a": "1.0", "b": 1}]'`},
			{"JSON", "JSON_ARRAY(CAST(19.5 AS DECIMAL(8,3)), DATE'2024-02-29')", "", `'[19.5, "2024-02-29"]'`},
			{"JSON", controls, "", controls},
			{"TEXT", `'{"b":1.50,  "a":[]}'`, "JSON", `'{"a":[],"b":1.5}'`},
			{"INT", "12", "VARCHAR(9)", "'12'"},
			{"POINT", "POINT(1,2)", "GEOMETRY", "POINT(1,2)"},
		}
		s := newSides()
		plant(s, cells)
		judge(s, cells, result.Equal)
	})

	It("differ by the least that they can, and a repair makes them equal", func() {
		cells := []cell{
			{"BIGINT", "9007199254740993", "", "9007199254740992"},
			{"INT", "0", "", "NULL"},
			{"BIT(64)", "18446744073709551615", "", "9223372036854775807"},
			{"YEAR", "0", "", "2000"},
			{"DECIMAL(65,30)", "0.000000000000000000000000000001", "", "0"},
			{"DECIMAL(8,0)", "100", "DECIMAL(9,2)", "1"},
			{"FLOAT", "16777216", "", "16777218"},
			{"FLOAT", "3.4028234663852886e38", "", "3.4028232635611926e38"},
			{"FLOAT(9,2)", "1234.56", "", "1234.57"},
			{"FLOAT", "0.1", "DOUBLE", "0.1"},
			{"DOUBLE", "0.1", "", "0.10000000000000002"},
			{"DOUBLE", "5e-324", "", "0"},
			{"DOUBLE", "-0e0", "", "0"},
			{"FLOAT", "0", "", "-0e0"},
			{"DATE", "'0000-00-00'", "", "NULL"},
			{"DATE", "'2020-00-15'", "", "'2019-12-15'"},
			{"DATE", "'2021-02-31'", "DATETIME", "'2021-02-31 00:00:01'"},
			{"TIMESTAMP(6) NULL", "'2038-01-19 03:14:07.999999'", "", "'2038-01-19 03:14:07.999998'"},
			{"TIMESTAMP NULL", "'1970-01-01 00:00:01'", "", "0"},
			{"TIME(6)", "'-00:00:00.000001'", "", "'00:00:00.000001'"},
			{"TIME(2)", "'25:00:00'", "", "'01:00:00'"},
			{"VARCHAR(9)", "'tea'", "", "'Tea'"},
			{"VARCHAR(9)", "'tea'", "", "'tea '"},
			{"VARCHAR(9)", "''", "", "NULL"},
			{"VARCHAR(9)", "NULL", "", "'NULL'"},
			{"VARCHAR(9)", "'🙂'", "", "'🙃'"},
			{"VARCHAR(20)", `'it''s \\ \n;\0'`, "", `'it''s \\ \r;\0'`},
			{"VARCHAR(9) CHARSET latin1", "X'E9'", "VARCHAR(9)", "'Ã©'"},
			{"VARCHAR(9) CHARSET latin1", "X'81E9'", "", "X'8DE9'"},
			{"VARCHAR(9) CHARSET cp1251", "X'98'", "", "'?'"},
			{"VARCHAR(9) CHARSET cp932", "X'8790'", "", "X'81E0'"},
			{"VARCHAR(9) CHARSET utf16", "'a'", "", "'A'"},
			{"TEXT", "CONCAT(REPEAT('é',9000),'a')", "", "CONCAT(REPEAT('é',9000),'b')"},
			{"VARBINARY(9)", "X'00'", "", "X'0000'"},
			{"BINARY(3)", "X'FE'", "", "X'FF'"},
			{"BLOB", md5Twin, "", md5Other},
			{"ENUM('x','')", "0", "", "2"},
			{"ENUM('x','')", "2", "", "0"},
			{"ENUM('x')", "0", "", "NULL"},
			{"ENUM('x','') CHARSET binary", "0", "", "2"},
			{"ENUM('x','') CHARSET binary", "2", "", "0"},
			{"ENUM('x',X'FF') CHARSET binary", "2", "", "0"},
			{"SET('','a') CHARSET binary", "3", "", "2"},
			{"SET('a','c') CHARSET binary", "3", "", "1"},
			{"ENUM('a','a')", "2", "", "1"},
			{"ENUM('a','a')", "0", "", "1"},
			{"ENUM('a','a') CHARSET binary", "2", "", "1"},
			{"SET('a','a')", "2", "", "1"},
			{"JSON", `'"\\ufffd"'`, "TEXT CHARSET utf8mb4", `'"\\ud800"'`},
			{"JSON", `'{"\\ufffd":1}'`, "TEXT CHARSET utf8mb4", `'{"\\uDC00":1}'`},
			{"JSON", `'{"a:":1}'`, "TEXT", `'{"a:":9,"a:":1}'`},
			{"ENUM('2','1')", "'1'", "ENUM('1','2')", "'2'"},
			{"SET('','a')", "1", "", "0"},
			{"SET('4','2','1')", "'4'", "", "'1'"},
			{"JSON", "'null'", "", "NULL"},
			{"JSON", controls, "", "'[]'"},
			{"JSON", `'"1"'`, "", "'1'"},
			{"JSON", `'["1.0"]'`, "", `'["1"]'`},
			{"JSON", "'[1,2]'", "", "'[2,1]'"},
			{"JSON", "'[9007199254740993]'", "", "'[9007199254740992]'"},
			{"JSON", "JSON_OBJECT('k\"', JSON_ARRAY(0.12345678901234567e0, 9.109383713928e-31, true, 'é'))", "", "'{}'"},
			{"JSON", "JSON_ARRAY(12345678901234567890.123456789)", "", "JSON_ARRAY(12345678901234567890.123456788)"},
			{"GEOMETRY", "POINT(1,0.1)", "", "POINT(1,0.10000000000000002)"},
		}
		s := newSides()
		plant(s, cells)
		judge(s, cells, result.Different)
		s.mend(checker.Options{})
	})

	It("differ where the target's column has lost something", func() {
		cells := []cell{
			{"VARCHAR(9) CHARSET cp1251", "X'98'", "VARCHAR(9)", "'?'"},
			{"VARCHAR(9)", "'🙂'", "VARCHAR(9) CHARSET latin1", "'?'"},
			{"VARCHAR(9)", "'a '", "CHAR(9)", "'a '"},
			{"BIGINT", "-1", "BIGINT UNSIGNED", "18446744073709551615"},
			{"BIGINT", "9007199254740993", "DOUBLE", "9007199254740993"},
			{"DOUBLE", "0.1", "FLOAT", "0.1"},
			{"DATETIME(6)", "'2020-01-01 00:00:00.1'", "DATETIME", "'2020-01-01'"},
			{"JSON", "'[]'", "TEXT", "'[] x'"},
		}
		s := newSides()
		plant(s, cells)
		judge(s, cells, result.Different)
	})

	It("do not run into their neighbours", func() {
		s := newSides()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9), m INT, n INT)")
		s.source.Exec("INSERT INTO t VALUES (1,'a,1','b',1,1), (2,NULL,'x',1,1), (3,'','',12,3), (4,'','',0,NULL)")
		s.target.Exec("INSERT INTO t VALUES (1,'a','1,b',1,1), (2,'x',NULL,1,1), (3,'','',1,23), (4,'','',NULL,0)")
		s.expect("4 changed", checker.Options{})
	})

	It("are compared and repaired when a row outgrows a packet", func() {
		s := newSides()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, a LONGBLOB, b LONGTEXT, c LONGBLOB, d LONGBLOB, e LONGBLOB)",
			"SET @big=REPEAT('q',3500000); INSERT INTO t VALUES (1,@big,@big,@big,@big,@big)")
		s.expect("equal", checker.Options{})
		s.target.Exec("UPDATE t SET b=INSERT(b,3000000,1,'Q')")
		sample := s.expect("1 changed", checker.Options{}).Samples[0]
		Expect(sample.Target[2]).To(Equal(result.Value{
			Text: strings.Repeat("q", 64) + "Q" + strings.Repeat("q", 191), Quoted: true, Offset: 3000000 - 65, Length: 3500000,
		}))
		s.target.Exec("TRUNCATE t")
		s.mend(checker.Options{})
	})

	It("do not end the rows when the first one's length starts as that end does", func() {
		server := mysqltest.Private("--max-allowed-packet=64M")
		s := sidesOf(mysqltest.NewDatabase(server), mysqltest.NewDatabase(server))
		s.both("CREATE TABLE t (a LONGBLOB); INSERT INTO t VALUES (REPEAT('q',1<<24))")
		s.source.Exec("INSERT INTO t VALUES ('last')")
		s.expect("1 missing", checker.Options{})
	})

	It("move a TIMESTAMP to the job's zone where it lands in a DATETIME", func() {
		s := newSides()
		s.source.Exec("CREATE TABLE t (at TIMESTAMP(3) PRIMARY KEY DEFAULT 0, kept TIMESTAMP NULL)",
			"INSERT INTO t VALUES ('2024-01-01 20:00:00.25','2024-01-01 20:00:00'), (0,NULL)")
		s.target.Exec("CREATE TABLE t (at DATETIME(3) PRIMARY KEY, kept TIMESTAMP NULL)",
			"INSERT INTO t VALUES ('2024-01-01 20:00:00.25','2024-01-01 20:00:00'), (0,NULL)")
		s.expect("equal", checker.Options{})
		s.job.TimeZone = time.FixedZone("east", 8*3600)
		s.expect("1 missing, 1 extra", checker.Options{})
		s.mend(checker.Options{})
		Expect(s.target.Rows("SELECT * FROM t WHERE kept")).To(Equal([]string{"2024-01-02 04:00:00.250|2024-01-01 20:00:00"}))
	})

	It("are shown as what they are", func() {
		s := newSides()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, l CHAR(3) CHARSET latin1, b VARBINARY(3), f FLOAT, at DATETIME(3), e ENUM('on'), n TEXT)")
		s.source.Exec("INSERT INTO t VALUES (7,'é',X'00FF',1.0000001,'2020-01-02','on',NULL)")
		Expect(s.expect("1 missing", checker.Options{}).Samples[0].Source).To(Equal([]result.Value{
			{Text: "7"}, {Text: "é", Quoted: true}, {Text: "00FF", Binary: true}, {Text: "1.0000001"},
			{Text: "2020-01-02 00:00:00"}, {Text: "on", Quoted: true}, {Null: true},
		}))
	})
})
