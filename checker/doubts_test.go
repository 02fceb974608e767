package checker_test

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("a verification", func() {
	var s *sides
	BeforeEach(func() { s = newSides() })

	DescribeTable("finds a lost row whose key moves into a range that it has read",
		func(options checker.Options, definition string) {
			s.both("CREATE TABLE t (id INT PRIMARY KEY)"+definition, "INSERT INTO t SELECT n FROM "+numbers(1000), "ANALYZE TABLE t")
			s.target.Exec("DELETE FROM t WHERE id=999")
			s.chunk(50)
			s.job.Threads, s.job.Limits.RowsPerSecond = 1, 1000
			var once sync.Once
			options.Observe = func(p checker.Progress) {
				defer GinkgoRecover()
				if p.Rows > 100 {
					once.Do(func() { s.source.Exec("UPDATE t SET id=-1 WHERE id=999") })
				}
			}
			v := s.verify(options)
			Expect(summary(v)).To(Equal("1 missing"))
			Expect(v.Total().SourceRows).To(BeEquivalentTo(1000))
		},
		Entry("streaming", checker.Options{}, ""),
		Entry("settling by digests, in partitions", checker.Options{Pushdown: true, Settle: 100 * time.Millisecond}, " PARTITION BY KEY (id) PARTITIONS 2"),
	)

	It("ends a digest on the server for an ALTER, and when it is interrupted", func() {
		s.both("CREATE TABLE t (n INT); INSERT INTO t SELECT n FROM " + numbers(10000))
		digests := func() []string {
			return s.source.Rows("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT COUNT(*),MD5%`" + s.source.Name + "`.`t`%'")
		}
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		done := make(chan error, 1)
		go func() {
			_, err := checker.Verify(ctx, s.job, checker.Options{Pushdown: true, Where: "SHA2(REPEAT(n,1000000),512)<>''"})
			done <- err
		}()
		Eventually(digests, "20s").Should(HaveLen(1))
		first := digests()
		s.source.Exec("SET lock_wait_timeout=15; ALTER TABLE t COMMENT 'changed'")
		Eventually(digests, "20s").Should(And(HaveLen(1), Not(Equal(first))))
		cancel()
		Expect(<-done).To(MatchError(context.Canceled))
		Eventually(digests, "10s").Should(BeEmpty())
	})

	It("compares and repairs the columns that only some merged tables have", func() {
		const more = "note TEXT, n INT NOT NULL DEFAULT -7, d DECIMAL(5,2) DEFAULT 1.5, s VARCHAR(9) CHARSET latin1 DEFAULT 'é''s', at DATETIME, f FLOAT, j JSON"
		const full = "(2,'x',1,2,'y',0,0.5,'[]')"
		s.source.Exec("CREATE TABLE a (id INT PRIMARY KEY); INSERT INTO a VALUES (1),(3),(4); CREATE TABLE b (id INT PRIMARY KEY, " + more + "); INSERT INTO b VALUES " + full)
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, " + more + "); INSERT INTO t (id) VALUES (1),(3),(4); INSERT INTO t VALUES " + full + "; ANALYZE TABLE t")
		s.job.Flows[0].Rename = map[string]string{"a": "t", "b": "t"}
		s.chunk(1)
		s.expect("equal", checker.Options{})
		s.target.Exec("UPDATE t SET note='z' WHERE id=2; UPDATE t SET n=0 WHERE id=3; DELETE FROM t WHERE id=4")
		s.expect("1 missing, 2 changed", checker.Options{})
		s.expect("1 missing", checker.Options{IgnoreColumns: []string{"note", "n"}})
		s.mend(checker.Options{})
		Expect(s.target.Rows("SELECT id, note, n, s FROM t WHERE id IN (2,4)")).To(ConsistOf("2|x|1|y", "4|NULL|-7|é's"))
	})

	It("gives no verdict on a merged column whose default it cannot tell", func() {
		const wide = "(id INT PRIMARY KEY, at DATETIME DEFAULT NOW())"
		s.source.Exec("CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b " + wide + "; INSERT INTO b VALUES (1,'2001-01-01')")
		s.target.Exec("CREATE TABLE t " + wide + "; INSERT INTO t VALUES (1,'2002-02-02')")
		s.job.Flows[0].Rename = map[string]string{"a": "t", "b": "t"}
		Expect(s.expect("inconclusive", checker.Options{}).Reason).To(ContainSubstring("--ignore-columns"))
		s.expect("equal", checker.Options{IgnoreColumns: []string{"at"}})
		s.source.Exec("INSERT INTO a VALUES (2)")
		s.expect("1 missing", checker.Options{})
	})

	It("does not call a table different for a row that --where parts from the one that hides it", func() {
		s.both("CREATE TABLE t (k INT, v INT); INSERT INTO t VALUES (1,9),(2,2)")
		s.source.Exec("INSERT INTO t VALUES (1,1)")
		s.upsert("k")
		s.expect("equal", checker.Options{Where: "v>1"})
		Expect(s.expect("inconclusive", checker.Options{Where: "v<5"}).Reason).To(ContainSubstring("upsert key"))
		s.target.Exec("UPDATE t SET v=3 WHERE k=2")
		s.expect("1 changed", checker.Options{Where: "v>1"})
	})

	DescribeTable("compares a virtual column whose one expression gives two values",
		func(source, target string) {
			s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, " + source + ")")
			s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, " + target + ")")
			s.both("INSERT INTO t (id,s) VALUES (1,'ABC')")
			s.expect("1 changed", checker.Options{})
		},
		Entry("by its length", "s TEXT, v VARCHAR(9) AS (LEFT(s,9))", "s TEXT, v VARCHAR(2) AS (LEFT(s,9))"),
		Entry("by a collation", "s TEXT COLLATE utf8mb4_bin, v INT AS (s='abc')", "s TEXT COLLATE utf8mb4_general_ci, v INT AS (s='abc')"),
	)

	It("reads every row of a key column that is shorter than the other side's", func() {
		s.source.Exec("CREATE TABLE t (k VARCHAR(9) COLLATE utf8mb4_unicode_ci PRIMARY KEY); INSERT INTO t VALUES ('sa'),('sb'),('st'),('su'),('sv')")
		s.target.Exec("CREATE TABLE t (k VARCHAR(1) COLLATE utf8mb4_unicode_ci PRIMARY KEY); INSERT INTO t VALUES ('ß')")
		s.both("ANALYZE TABLE t")
		s.chunk(1)
		s.expect("5 missing, 1 extra", checker.Options{})
	})

	It("gives no verdict through a pool that cuts the list of columns short", func() {
		s.both("CREATE TABLE t (n INT)")
		config, err := s.job.Source.Config()
		Expect(err).NotTo(HaveOccurred())
		config.Params = map[string]string{"sql_select_limit": "1000"}
		pool, err := sql.Open("mysql", config.FormatDSN())
		Expect(err).NotTo(HaveOccurred())
		defer pool.Close()
		v, err := checker.VerifyDB(context.Background(), pool, s.target.DB, s.job, checker.Options{})
		Expect(err).To(MatchError(ContainSubstring("sql_select_limit=1000")))
		Expect(v.Verdict).To(BeEquivalentTo("inconclusive"))
	})

	It("gives no verdict while a table that the source lists cannot be read", func() {
		server := mysqltest.Private()
		s = sidesOf(mysqltest.NewDatabase(server), mysqltest.NewDatabase(server))
		if !s.bothAre57() {
			Skip("8.x keeps definitions apart from the files")
		}
		s.both("CREATE TABLE t (n INT)")
		folder := filepath.Join(s.source.Rows("SELECT @@datadir")[0], s.source.Name)
		definition, err := os.ReadFile(filepath.Join(folder, "t.frm"))
		if err != nil {
			Skip("the server's files are not on this machine")
		}
		Expect(os.WriteFile(filepath.Join(folder, "orphan.frm"), definition, 0o644)).To(Succeed())
		_, err = checker.Verify(context.Background(), s.job, checker.Options{})
		Expect(err).To(MatchError(ContainSubstring("orphan: the source lists it")))
	})

	DescribeTable("takes upsert keys for one exactly when their collation does",
		func(collation, other, differences string) {
			s.both("CREATE TABLE t (k VARCHAR(9) COLLATE " + collation + "); INSERT INTO t VALUES ('a')")
			s.source.Exec("INSERT INTO t VALUES ('" + other + "')")
			s.upsert("k")
			s.expect(differences, checker.Options{})
		},
		Entry("past a NUL in Thai", "tis620_thai_ci", `a\0b`, "1 missing"),
		Entry("with a no-break space in cp1250", "cp1250_general_ci", "a\u00a0", "equal"),
		Entry("with a no-break space in gb18030", "gb18030_unicode_520_ci", "a\u00a0", "equal"),
	)

	It("takes a long binary value inside JSON for the string that it prints as, and repairs it", func() {
		s.both("CREATE TABLE t (id INT PRIMARY KEY, j JSON)")
		s.source.Exec(`INSERT INTO t VALUES (1, JSON_ARRAY('"\\', CAST(REPEAT('a',100) AS BINARY)))`)
		s.mend(checker.Options{})
		s.expect("equal", checker.Options{})
	})

	It("repairs a JSON key that is half a surrogate pair", func() {
		s.both("CREATE TABLE t (id INT PRIMARY KEY, j JSON)")
		if !s.bothAre57() {
			Skip("8.x cannot hold such a key")
		}
		s.source.Exec(`INSERT INTO t VALUES (1, '{"\\udc00":1}'), (2, JSON_SET('{"\\udc00\\"":1, "\\udc01\\"":2, "\\ufffd":3}', '$.n', 0.12345678901234567e0))`)
		s.mend(checker.Options{})
		Expect(s.target.Rows("SELECT HEX(j) FROM t")).To(Equal(s.source.Rows("SELECT HEX(j) FROM t")))
	})
})
