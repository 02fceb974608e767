package checker_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"time"

	"github.com/go-sql-driver/mysql"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/job"
)

var _ = Describe("a verification", func() {
	var s *sides
	BeforeEach(func() {
		s = newSides()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, v INT, seen DATETIME); INSERT INTO t SELECT n, n, '2020-00-01' FROM "+numbers(1000), "ANALYZE TABLE t")
	})
	failure := func(options checker.Options) error {
		v, err := checker.Verify(context.Background(), s.job, options)
		Expect(v.Verdict).To(Equal(result.Inconclusive))
		return err
	}

	It("compares only the rows that a condition selects", func() {
		s.chunk(100)
		s.target.Exec("UPDATE t SET v=-1 WHERE id IN (5,500)")
		s.expect("1 changed", checker.Options{Where: "id<10 OR id>990 -- the ends"})
		Expect(s.verify(checker.Options{Where: "id<0"}).Notes).To(ConsistOf(ContainSubstring("no row")))
		Expect(failure(checker.Options{Where: "idd=1"})).To(MatchError(ContainSubstring("idd")))
		Expect(failure(checker.Options{Where: "1); DELETE FROM t WHERE (1"})).To(MatchError(ContainSubstring("syntax")))
	})

	It("leaves out the columns that it is told to, and says so", func() {
		s.target.Exec("UPDATE t SET seen=NULL")
		for _, name := range []string{"seen", "t.SEEN", s.source.Name + ".t.seen"} {
			s.expect("equal", checker.Options{IgnoreColumns: []string{name}})
		}
		Expect(s.verify(checker.Options{IgnoreColumns: []string{"seen"}}).LeftOut).To(ConsistOf(HaveField("Column", "seen")))
		Expect(failure(checker.Options{IgnoreColumns: []string{"u.seen"}})).To(MatchError(ContainSubstring(`"u.seen"`)))
		s.target.Exec("DELETE FROM t WHERE id=3")
		s.expect("1 duplicated", checker.Options{IgnoreColumns: []string{"id", "v", "seen"}})
	})

	It("can have its options checked before the target exists", func() {
		s.target.Exec("DROP TABLE t")
		check := func(options checker.Options) error { return checker.Check(context.Background(), s.job, options) }
		Expect(check(checker.Options{Where: "id>1", IgnoreColumns: []string{"seen"}})).To(Succeed())
		Expect(check(checker.Options{Where: "idd>1"})).To(MatchError(ContainSubstring("idd")))
		Expect(check(checker.Options{IgnoreColumns: []string{"sen"}})).To(MatchError(ContainSubstring("sen")))
		s.upsert("v")
		Expect(check(checker.Options{IgnoreColumns: []string{"v"}})).To(MatchError(ContainSubstring("upsert key")))
	})

	It("records both servers, and the tables that it did not compare", func() {
		s.source.Exec("CREATE TABLE skipped (n INT)")
		s.job.Flows[0].Exclude = []string{"skipped"}
		v := s.verify(checker.Options{})
		Expect(v.LeftOut).To(ConsistOf(HaveField("Table", s.source.Name+".skipped")))
		Expect([]string{v.Source.UUID, v.Target.Version}).To(Equal(append(s.source.Rows("SELECT @@server_uuid"), s.target.Rows("SELECT @@version")...)))
		Expect(v.Source.Position).NotTo(BeEmpty())
	})

	It("refuses to compare a table with itself", func() {
		s.job.Target = s.job.Source
		Expect(failure(checker.Options{})).To(MatchError(ContainSubstring("both source and target")))
	})

	It("needs only SELECT", func() {
		user := s.source.Name
		s.source.Exec(fmt.Sprintf("CREATE USER IF NOT EXISTS %[1]s IDENTIFIED BY 'pw'; GRANT SELECT ON %[1]s.* TO %[1]s", user))
		s.target.Exec(fmt.Sprintf("CREATE USER IF NOT EXISTS %[1]s IDENTIFIED BY 'pw'; GRANT SELECT ON %[2]s.* TO %[1]s", user, s.target.Name))
		DeferCleanup(func() { s.both("DROP USER IF EXISTS " + user) })
		s.job.Source.User, s.job.Target.User, s.job.Source.Password, s.job.Target.Password = user, user, "pw", "pw"
		s.chunk(100)
		s.target.Exec("DELETE FROM t WHERE id=3")
		s.expect("1 missing", checker.Options{Resume: filepath.Join(GinkgoT().TempDir(), "progress")})
	})

	It("gives each table to exactly one shard", func() {
		s.both("CREATE TABLE u (n INT); CREATE TABLE w (n INT)")
		var tables, selections []string
		for i := 1; i <= 4; i++ {
			v := s.verify(checker.Options{Shard: result.Shard{Index: i, Count: 4}})
			Expect(v.Verdict).To(Equal(result.Equal))
			selections = append(selections, v.Selection)
			for _, table := range v.Tables {
				tables = append(tables, table.Target)
			}
		}
		Expect(tables).To(ConsistOf(s.target.Name+".t", s.target.Name+".u", s.target.Name+".w"))
		Expect(selections).To(HaveEach(s.verify(checker.Options{}).Selection))
		Expect(failure(checker.Options{Shard: result.Shard{Index: 5, Count: 4}})).To(MatchError(ContainSubstring("no shard")))
	})

	It("leaves the caller's pools as they were, however they are set", func() {
		pools := make([]*sql.DB, 2)
		for i, endpoint := range []interface{ Config() (*mysql.Config, error) }{s.job.Source, s.job.Target} {
			config, err := endpoint.Config()
			Expect(err).NotTo(HaveOccurred())
			config.ParseTime, config.Params = true, map[string]string{"time_zone": fmt.Sprintf("'+0%d:00'", i+1), "sql_mode": "'ANSI'"}
			pools[i], err = sql.Open("mysql", config.FormatDSN())
			Expect(err).NotTo(HaveOccurred())
			pools[i].SetMaxOpenConns(1)
			DeferCleanup(pools[i].Close)
		}
		s.target.Exec("UPDATE t SET seen='2019-12-01' WHERE id=9")
		v, err := checker.VerifyDB(context.Background(), pools[0], pools[1], job.Job{}, checker.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(summary(v)).To(Equal("1 changed"))
		var settings string
		Expect(pools[1].QueryRow("SELECT CONCAT(@@time_zone, @@character_set_results)").Scan(&settings)).To(Succeed())
		Expect(settings).To(Equal("+02:00utf8mb4"))
	})

	It("gives way to a waiting ALTER, behind which the application would queue", func() {
		// While the lock is held, a scan sends a packet now and then, for minutes. Naming v makes the server look at each row.
		s.both("ALTER TABLE t ADD pad TEXT, DROP PRIMARY KEY; UPDATE t SET pad=REPEAT('p',9000), v=0")
		s.source.Exec("SET lock_wait_timeout=10; DO GET_LOCK(DATABASE(),0)")
		done := make(chan result.Verification, 1)
		go func() {
			defer GinkgoRecover()
			defer close(done)
			done <- s.verify(checker.Options{Where: fmt.Sprintf("SLEEP(v+0.2*(IS_USED_LOCK(CONCAT('%s',LEFT(v,0))) IS NOT NULL))=0", s.source.Name)})
		}()
		Eventually(func() []string {
			return s.source.Rows("SELECT id FROM information_schema.processlist WHERE state='User sleep' AND INSTR(info, CONCAT('`',DATABASE()))")
		}, 20*time.Second).ShouldNot(BeEmpty())
		s.source.Exec("ALTER TABLE t COMMENT 'changed'", "DO RELEASE_LOCK(DATABASE())")
		Expect((<-done).Total()).To(Equal(result.Counts{SourceRows: 1000, TargetRows: 1000}))
	})

	It("reads a range again when its connection is cut, and counts it once", func() {
		s.chunk(100)
		s.target.Exec("UPDATE t SET v=-1 WHERE id%10=0")
		s.job.Threads = 1
		done := make(chan result.Verification, 1)
		s.source.Exec("DO GET_LOCK(DATABASE(),0)")
		go func() {
			defer GinkgoRecover()
			defer close(done)
			done <- s.verify(checker.Options{Where: fmt.Sprintf("IF(id=555, GET_LOCK('%[1]s',60)+RELEASE_LOCK('%[1]s'), 1)", s.source.Name)})
		}()
		var waiting []string
		Eventually(func() []string {
			waiting = s.source.Rows("SELECT id FROM information_schema.processlist WHERE state='User lock' AND INSTR(info, CONCAT('`',DATABASE()))")
			return waiting
		}, 20*time.Second).Should(HaveLen(1))
		s.source.Exec("KILL "+waiting[0], "DO RELEASE_LOCK(DATABASE())")
		Expect((<-done).Total()).To(Equal(result.Counts{SourceRows: 1000, TargetRows: 1000, Changed: 100}))
	})
})
