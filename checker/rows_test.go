package checker_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
)

var _ = Describe("a mirror", func() {
	var s *sides
	BeforeEach(func() { s = newSides() })

	It("names each kind of difference, in key order", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1,'a'),(2,'b'),(3,'c'),(4,'d')")
		s.target.Exec("CREATE TABLE t (v TEXT, ID INT); INSERT INTO t VALUES ('B',2),('c',3),('c',3),('c',3),('d',4),('e',5)")
		table := s.expect("1 missing, 1 extra, 1 changed, 2 duplicated", checker.Options{})
		Expect(table.Key).To(Equal([]string{"ID"}))
		var seen []string
		for _, d := range table.Samples {
			seen = append(seen, fmt.Sprint(d.Kind, texts(d.Key), texts(d.Source), texts(d.Target), d.Columns, d.SourceCount, d.TargetCount))
		}
		Expect(seen).To(Equal([]string{
			"missing[1] [1 a] [] [] 1 0", "changed[2] [2 b] [2 B] [v] 1 1", "duplicated[3] [3 c] [3 c] [] 1 3", "extra[5] [] [5 e] [] 0 1",
		}))
		s.mend(checker.Options{})
	})

	It("counts copies, which come in any order", func() {
		s.both("CREATE TABLE t (s VARCHAR(5))")
		s.source.Exec("INSERT INTO t VALUES ('x'),('X'),('x'),(NULL),('x '),('x')")
		s.target.Exec("INSERT INTO t VALUES ('x '),(NULL),('x'),('x'),('x'),('X')")
		s.expect("equal", checker.Options{})
		s.target.Exec("UPDATE t SET s='X' WHERE CAST(s AS BINARY)='x' LIMIT 2")
		s.expect("4 duplicated", checker.Options{})
		s.mend(checker.Options{})
	})

	It("caps the samples, keeps the counts exact, and says where the differences lie", func() {
		s.chunk(100)
		s.both("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t SELECT n, n FROM "+numbers(6400), "ANALYZE TABLE t")
		s.target.Exec("UPDATE t SET v=-1 WHERE id>=4800")
		table := s.expect("1600 changed", checker.Options{Samples: 3})
		Expect(table.Samples).To(HaveLen(3))
		Expect(texts(table.Samples[2].Key)).To(Equal([]string{"4802"}))
		Expect(table.Strip).To(Equal(slices.Concat(make([]int64, 48), slices.Repeat([]int64{100}, 16))))
	})

	It("finds the rows again when a table outgrows a worker's memory", func() {
		s.job.Threads = 64
		s.both("CREATE TABLE t (n INT, pad TEXT); INSERT INTO t SELECT n DIV 2, REPEAT('p',100) FROM " + numbers(20000))
		s.expect("equal", checker.Options{})
		s.target.Exec("DELETE FROM t WHERE n=77 LIMIT 1; UPDATE t SET pad='' WHERE n=9000")
		s.expect("2 missing, 2 extra, 1 duplicated", checker.Options{})
		s.target.Exec("UPDATE t SET n=-n-1")
		s.expect("20000 missing, 19999 extra", checker.Options{})
		s.mend(checker.Options{})
	})

	DescribeTable("reads every row of both sides exactly once, whatever it is split on",
		func(source, target, key, strays string) {
			s.chunk(7)
			s.source.Exec("CREATE TABLE t (v INT, " + source + ")")
			s.target.Exec("CREATE TABLE t (v INT, " + target + ")")
			s.both("INSERT INTO t SELECT n, "+key+" FROM "+numbers(400), "ANALYZE TABLE t")
			Expect(s.expect("equal", checker.Options{}).SourceRows).To(BeEquivalentTo(400))
			s.target.Exec("INSERT INTO t VALUES " + strays)
			Expect(s.expect("2 extra", checker.Options{}).TargetRows).To(BeEquivalentTo(402))
		},
		Entry("dense integers", "k SMALLINT PRIMARY KEY", "k BIGINT PRIMARY KEY", "n", "(0,-9223372036854775808),(0,9223372036854775807)"),
		Entry("sparse unsigned integers", "k BIGINT UNSIGNED PRIMARY KEY", "k BIGINT UNSIGNED PRIMARY KEY", "18446744073709551614-n*n*n", "(0,0),(0,18446744073709551615)"),
		Entry("a target that allows NULL", "k INT PRIMARY KEY", "k INT, KEY (k)", "n", "(0,NULL),(1,NULL)"),
		Entry("decimals", "k DECIMAL(30,20) PRIMARY KEY", "k DECIMAL(30,20) PRIMARY KEY", "1+n*0.00000000000000000001", "(0,0),(0,2)"),
		Entry("impossible dates", "k DATETIME PRIMARY KEY", "k DATETIME PRIMARY KEY", "CONCAT('2020-',n DIV 32,'-',n%32)", "(0,0),(0,'9999-12-31')"),
		Entry("text that ignores case", "k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY", "k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY",
			"CONCAT(ELT(n%4+1,'a','B','é','🙂'),n)", "(0,''),(0,'\t')"),
		Entry("collations that order differently", "k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY", "k VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY",
			"CONCAT(ELT(n%4+1,'a','B','é','Z'),n)", "(0,'A0'),(0,'~')"),
		Entry("latin1 text", "k CHAR(9) CHARSET latin1 PRIMARY KEY", "k CHAR(9) CHARSET latin1 PRIMARY KEY", "CONCAT(ELT(n%3+1,'å','z','Ö'),n)", "(0,''),(0,'ÿ')"),
		Entry("bytes", "k BINARY(16) PRIMARY KEY", "k BINARY(16) PRIMARY KEY", "UNHEX(MD5(n))", "(0,''),(0,REPEAT(X'FF',16))"),
		Entry("members in another order", "e ENUM('b','a'), k INT, PRIMARY KEY (e,k)", "e ENUM('a','b'), k INT, PRIMARY KEY (e,k)", "ELT(n%2+1,'a','b'), n", "(0,'a',-1),(0,'b',-1)"),
		Entry("a skewed composite key", "a INT, b INT, PRIMARY KEY (a,b)", "a INT, b INT, PRIMARY KEY (a,b)", "n>390, n", "(0,0,999),(0,1,-1)"),
		Entry("a composite key in another order", "a INT, b INT, PRIMARY KEY (a,b)", "a INT, b INT, PRIMARY KEY (b,a)", "n%3, n", "(0,0,999),(0,1,-1)"),
		Entry("an index with NULLs and repeats", "a INT, b DATE, KEY (a,b)", "a INT, b DATE, KEY (a,b)",
			"NULLIF(n%5,0), ELT(n%4+1,'2020-01-01','0000-00-00','2021-01-01')", "(-1,NULL,NULL),(-1,3,NULL)"),
		Entry("a prefix key", "k TEXT, PRIMARY KEY (k(5))", "k TEXT, PRIMARY KEY (k(5))", "n", "(0,''),(0,'z')"),
	)

	It("takes merged shards together", func() {
		s.chunk(20)
		s.source.Exec("CREATE TABLE a (id INT PRIMARY KEY, v CHAR(3) CHARSET latin1); CREATE TABLE b (id BIGINT PRIMARY KEY, v TEXT, own INT)",
			"INSERT INTO a SELECT n*2, 'é' FROM "+numbers(100), "INSERT INTO b SELECT n*2+1, 'é', 0 FROM "+numbers(100))
		s.target.Exec("CREATE TABLE t (id BIGINT PRIMARY KEY, v TEXT, own INT); INSERT INTO t SELECT n, 'é', IF(n%2,0,NULL) FROM "+numbers(200), "ANALYZE TABLE t")
		s.job.Flows[0].Rename = map[string]string{"a": "t", "b": "t"}
		Expect(s.expect("equal", checker.Options{}).Sources).To(HaveLen(2))
		s.target.Exec("DELETE FROM t WHERE id=50; UPDATE t SET v='e' WHERE id=51")
		s.expect("1 missing, 1 changed", checker.Options{})
		s.mend(checker.Options{})
	})

	It("compares generated columns unless both sides compute them alike", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, same CHAR(9) COLLATE utf8mb4_bin AS (CONCAT(id,'x')), other INT AS (id+1), kept INT AS (id*2) STORED)")
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, same CHAR(9) COLLATE utf8mb4_bin AS (CONCAT(id,'x')), other INT AS (id*2), kept INT AS (id*2) STORED)")
		s.both("INSERT INTO t (id) VALUES (1)")
		Expect(s.expect("equal", checker.Options{}).Columns).To(Equal([]string{"id", "other", "kept"}))
		s.both("INSERT INTO t (id) VALUES (2)")
		s.expect("1 changed", checker.Options{})
	})

	It("compares columns that SELECT * leaves out, under any name", func() {
		s.both("CREATE TABLE `t ``?'` (`a?``b` INT PRIMARY KEY, `h\nid` INT /*!80023 INVISIBLE */)")
		s.source.Exec("INSERT INTO `t ``?'` (`a?``b`, `h\nid`) VALUES (1,1)")
		s.target.Exec("INSERT INTO `t ``?'` (`a?``b`, `h\nid`) VALUES (1,2)")
		s.expect("1 changed", checker.Options{})
		s.mend(checker.Options{})
	})
})

var _ = Describe("an upsert table", func() {
	var s *sides
	BeforeEach(func() {
		s = newSides()
		s.upsert("k")
	})

	It("holds any one of the source's rows for each key, and counts the hidden ones", func() {
		s.both("CREATE TABLE t (k INT, v INT)")
		s.source.Exec("INSERT INTO t VALUES (1,1),(1,2),(1,2),(NULL,3),(NULL,4),(2,5)")
		s.target.Exec("INSERT INTO t VALUES (1,1),(NULL,4),(2,5)")
		table := s.expect("equal", checker.Options{})
		Expect(table.Mode).To(Equal(result.Upsert))
		Expect(table.Hidden).To(BeEquivalentTo(3))

		s.target.Exec("UPDATE t SET v=9 WHERE k=1; INSERT INTO t VALUES (NULL,3),(NULL,4),(7,7); DELETE FROM t WHERE k=2")
		s.expect("1 missing, 1 extra, 1 changed, 2 duplicated", checker.Options{})
		s.mend(checker.Options{})
		Expect(s.target.Rows("SELECT v FROM t WHERE k=1")).To(Equal([]string{"2"}))
	})

	It("is not right just because both sides hold the same rows", func() {
		s.both("CREATE TABLE t (id INT PRIMARY KEY, k INT); INSERT INTO t VALUES (1,5),(2,5)")
		s.expect("1 duplicated", checker.Options{})
	})

	DescribeTable("takes keys for equal as the target's collation does",
		func(collation string, release int) {
			if s.target.Rows(fmt.Sprintf("SELECT 0 /*!%d +1 */", release))[0] == "0" {
				collation = "utf8mb4_unicode_520_ci"
			}
			s.chunk(2)
			const rows = "VALUES ('e',1),('E',2),('é',3),('e ',4),('e\u00a0',5),('ß',6),('ss',7),('s',8),('',9),(' ',10),('e\t',11)"
			s.source.Exec("CREATE TABLE t (k VARCHAR(5) COLLATE utf8mb4_bin, v INT, KEY (k)); INSERT INTO t " + rows)
			s.target.Exec("CREATE TABLE t (k VARCHAR(5) COLLATE "+collation+" PRIMARY KEY, v INT); REPLACE INTO t "+rows, "ANALYZE TABLE t")
			table := s.expect("equal", checker.Options{})
			Expect(table.Hidden).To(Equal(11 - table.TargetRows))
			s.target.Exec("UPDATE t SET k='È' WHERE k='E'; DELETE FROM t WHERE k='ss'")
			Expect(s.verify(checker.Options{}).Verdict).To(Equal(result.Different))
			s.mend(checker.Options{})
		},
		Entry(nil, "utf8mb4_general_ci", 50000), Entry(nil, "utf8mb4_unicode_ci", 50000), Entry(nil, "utf8mb4_bin", 50000),
		Entry(nil, "latin1_german2_ci", 50000), Entry(nil, "utf8mb4_0900_ai_ci", 80000),
	)

	It("keeps a key's rows together across ranges", func() {
		s.chunk(10)
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k)); INSERT INTO t SELECT n, n%100 FROM " + numbers(500))
		s.target.Exec("CREATE TABLE t (id INT, k INT PRIMARY KEY); INSERT INTO t SELECT n+200, n FROM " + numbers(100))
		s.both("ANALYZE TABLE t")
		Expect(s.expect("equal", checker.Options{}).Hidden).To(BeEquivalentTo(400))
	})
})
