package checker_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("a repair", func() {
	var s *sides
	BeforeEach(func() { s = newSides() })

	It("prints SQL that a person can read and any session can run, and writes nothing", func() {
		s.both("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), at TIMESTAMP NULL)")
		s.source.Exec("INSERT INTO t VALUES (1,'d''Arc',NULL),(2,'é','2020-01-01')")
		s.target.Exec("INSERT INTO t VALUES (1,'Darc',NULL),(3,'',NULL)")
		script := s.script()
		Expect(strings.ReplaceAll(script, "`"+s.target.Name+"`.", "")).To(HaveSuffix("START TRANSACTION;\n" +
			"DELETE FROM `t` WHERE `id` = 3;\n" +
			"UPDATE `t` SET `name` = 'd''Arc' WHERE `id` = 1;\n" +
			"INSERT INTO `t` (`id`, `name`, `at`) VALUES\n  (2, 'é', '2020-01-01 00:00:00');\nCOMMIT;\n"))
		s.expect("1 missing, 1 extra, 1 changed", checker.Options{})
		s.target.Exec("SET NAMES latin1, time_zone='+05:00', sql_mode='ANSI'", script)
		s.expect("equal", checker.Options{})
		Expect(s.script()).To(BeEmpty())
	})

	It("writes nothing unless it is confirmed", func() {
		s.both("CREATE TABLE t (n INT)")
		s.source.Exec("INSERT INTO t VALUES (1),(1)")
		repair, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true, Confirm: func(r result.Repair) (bool, error) {
			Expect(r.Tables).To(ConsistOf(HaveField("Inserts", int64(2))))
			return false, nil
		}})
		Expect(err).NotTo(HaveOccurred())
		Expect(repair.Verdict).To(Equal(result.Different))
		Expect(s.target.Rows("SELECT * FROM t")).To(BeEmpty())
	})

	It("swaps unique values, fires no cascade, and keeps what it does not compare", func() {
		s.both(`CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE, v INT, twice INT AS (v*2) STORED, note TEXT,
				touched TIMESTAMP NOT NULL DEFAULT '2001-01-01' ON UPDATE NOW())`,
			"CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)")
		s.source.Exec("INSERT INTO t (id,u,v,note) VALUES (0,0,0,'theirs'),(1,1,1,'theirs'),(2,2,2,'theirs'),(3,3,3,'theirs')")
		s.target.Exec("ALTER TABLE t ADD own INT; INSERT INTO t (id,u,v,note,own) VALUES (1,2,1,'ours',7),(2,1,2,'ours',8),(3,3,4,'ours',9)")
		s.both("INSERT INTO child VALUES (1),(2)")
		s.mend(checker.Options{IgnoreColumns: []string{"note", "touched"}})
		Expect(s.target.Rows("SELECT id, note, own, YEAR(touched) FROM t ORDER BY id")).To(Equal([]string{
			"0|theirs|NULL|2001", "1|ours|7|2001", "2|ours|8|2001", "3|ours|9|2001",
		}))
	})

	It("mends an unindexed table in a few scans and bounded transactions", func() {
		s.both("CREATE TABLE t (n BIGINT UNSIGNED, s VARCHAR(9), f FLOAT, d DECIMAL(30,20), at DATETIME(2))",
			"INSERT INTO t SELECT 18446744073709551615-n%50, ELT(n%5,'a','A','a ','é'), n/7, 1+n*0.00000000000000000001, IF(n%2,NULL,0) FROM "+numbers(3000))
		s.target.Exec("INSERT INTO t SELECT * FROM t; UPDATE t SET s=UPPER(s) LIMIT 1000")
		Expect(strings.Count(s.script(), "DELETE")).To(BeNumerically("<", 40))
		s.mend(checker.Options{})

		s.both("CREATE TABLE keyed (id INT PRIMARY KEY, v INT); INSERT INTO keyed SELECT n, 0 FROM " + numbers(2500))
		s.target.Exec("UPDATE keyed SET v=1")
		Expect(strings.Count(s.script(), "COMMIT;")).To(Equal(3))
		s.mend(checker.Options{})
	})

	It("removes copies that only the target's own key tells apart", func() {
		s.source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
		s.target.Exec("CREATE TABLE t (id SERIAL, n INT); INSERT INTO t (n) VALUES (1),(1),(1),(2),(2)")
		s.mend(checker.Options{})
	})

	It("stops at a value that does not fit, and stores none of it", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, s TEXT); INSERT INTO t VALUES (1,'too long')")
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(3)); INSERT INTO t VALUES (2,'old')")
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).To(MatchError(ContainSubstring("column 's'")))
		Expect(s.target.Rows("SELECT * FROM t")).To(Equal([]string{"2|old"}))
	})

	It("cuts no value short beside an ENUM's error member", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a'), s TEXT); INSERT INTO t VALUES (1,0,'too long')")
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a'), s VARCHAR(3))")
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).To(MatchError(ContainSubstring("does not fit")))
		Expect(s.target.Rows("SELECT * FROM t")).To(BeEmpty())
		s.target.Exec("ALTER TABLE t MODIFY s TEXT")
		s.mend(checker.Options{})
	})

	It("replaces no row of a table that cannot roll back", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, u VARCHAR(9) UNIQUE); INSERT INTO t VALUES (1,'too long'),(2,'new')")
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, u VARCHAR(3) UNIQUE) ENGINE=MyISAM; INSERT INTO t VALUES (1,'old')")
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).To(MatchError(ContainSubstring("ENGINE=InnoDB")))
		Expect(s.target.Rows("SELECT * FROM t")).To(ConsistOf("1|old"))
		s.source.Exec("UPDATE t SET u='old' WHERE id=1")
		s.mend(checker.Options{})
	})

	It("loses no uncompared value when it stops between a row's delete and its insert", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, u VARCHAR(9) UNIQUE); INSERT INTO t SELECT n, IF(n=700,'too long',n+1) FROM " + numbers(1500))
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, u VARCHAR(4) UNIQUE, own INT); INSERT INTO t SELECT n, n, n FROM " + numbers(1500))
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).To(MatchError(ContainSubstring("column 'u'")))
		Expect(s.target.Rows("SELECT COUNT(*) FROM t WHERE own=id")).To(ConsistOf("1500"))
		s.target.Exec("ALTER TABLE t MODIFY u VARCHAR(9)")
		s.mend(checker.Options{})
		Expect(s.target.Rows("SELECT COUNT(*) FROM t WHERE own=id")).To(ConsistOf("1500"))
	})

	It("writes the limits of a FLOAT(M,D)", func() {
		s.both("CREATE TABLE t (id INT PRIMARY KEY, f FLOAT(9,3))")
		s.source.Exec("INSERT INTO t VALUES (1,999999.999),(2,-999999.999)")
		s.target.Exec("INSERT INTO t VALUES (1,0)")
		s.mend(checker.Options{})
	})

	It("refuses a condition that parts the rows of an upsert key", func() {
		s.both("CREATE TABLE t (k INT, v INT); INSERT INTO t VALUES (1,9)")
		s.source.Exec("INSERT INTO t VALUES (1,1),(2,1)")
		s.upsert("k")
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Options: checker.Options{Where: "v<5"}, Apply: true})
		Expect(err).To(MatchError(ContainSubstring("only that key's columns (k)")))
		s.mend(checker.Options{Where: "t.k<5"})
		Expect(s.target.Rows("SELECT * FROM t")).To(ConsistOf("1|9", "2|1"))
	})

	It("fires no trigger that may write the source", func() {
		server := mysqltest.Pair().Source
		s = sidesOf(mysqltest.NewDatabase(server), mysqltest.NewDatabase(server))
		s.both("CREATE TABLE t (n INT)")
		s.source.Exec("INSERT INTO t VALUES (1)")
		s.target.Exec("CREATE TRIGGER back AFTER INSERT ON t FOR EACH ROW INSERT INTO " + s.source.Name + ".t VALUES (NEW.n)")
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).To(MatchError(ContainSubstring("could write the source")))
		Expect(s.source.Rows("SELECT * FROM t")).To(ConsistOf("1"))
	})

	It("warns of triggers, and of tables that it cannot make", func() {
		s.source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1); CREATE TABLE u (n INT)")
		s.target.Exec("CREATE TABLE t (n INT); CREATE TRIGGER bump BEFORE INSERT ON t FOR EACH ROW SET NEW.n=2")
		repair, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).NotTo(HaveOccurred())
		Expect(repair.Warnings).To(ConsistOf(ContainSubstring("trigger bump"), ContainSubstring(".u: its definition differs")))
		Expect(repair.Verdict).To(Equal(result.Different))
	})
})

var _ = Describe("a repair of a keyless table", func() {
	It("deletes the zero with the right sign through an index", func() {
		s := newSides()
		s.both("CREATE TABLE t (f FLOAT, tag CHAR(1), KEY (f, tag)); INSERT INTO t VALUES (0,'x'), (-0e0,'y')")
		s.target.Exec("INSERT INTO t VALUES (-0e0,'x'), (0,'y')")
		s.mend(checker.Options{})
		Expect(s.target.Rows("SELECT CONCAT(f), tag FROM t")).To(ConsistOf("0|x", "-0|y"))
	})
})
