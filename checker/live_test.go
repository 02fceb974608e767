package checker_test

import (
	"context"
	"fmt"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine"
)

// follow runs a sync and waits until it has caught up. It goes on until the spec ends.
func (s *sides) follow() {
	GinkgoHelper()
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	j := s.job
	running.Go(func() {
		defer GinkgoRecover()
		_, err := engine.Run(ctx, j, engine.Options{})
		Expect(err).NotTo(HaveOccurred())
	})
	DeferCleanup(func() {
		cancel()
		running.Wait()
	})
	waiting, giveUp := context.WithTimeout(ctx, time.Minute)
	defer giveUp()
	_, err := engine.Wait(waiting, j)
	Expect(err).NotTo(HaveOccurred())
}

func (s *sides) syncOnce() {
	GinkgoHelper()
	_, err := engine.Run(context.Background(), s.job, engine.Options{Once: true})
	Expect(err).NotTo(HaveOccurred())
}

var _ = Describe("beside our own sync", func() {
	var s *sides
	BeforeEach(func() {
		s = newSides()
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t SELECT n, 0 FROM "+numbers(500), "CREATE TABLE log (n INT); INSERT INTO log VALUES (-1)")
	})
	write := func() (stop func()) {
		return keepWriting(s.source, func(i int) string {
			return fmt.Sprintf("UPDATE t SET v=v+1 WHERE id IN (1,%d); INSERT INTO log VALUES (%d)", 1+i*37%499, i%5)
		})
	}

	It("a steady writer raises no false alarm in 100 runs, and a stray row is always caught", func() {
		s.chunk(100)
		s.follow()
		write()
		for i := range 100 {
			v := s.verify(checker.Options{Pushdown: i%4 == 0})
			Expect(summary(v)).To(Equal("equal"), "%+v", v.Tables)
			Expect(v.Tables).To(HaveEach(HaveField("Position", Not(BeEmpty()))))
		}
		s.target.Exec("INSERT INTO log VALUES (-1)")
		for range 10 {
			Expect(summary(s.verify(checker.Options{}))).To(Equal("1 duplicated"))
		}
	})

	It("an account with SELECT alone gets its verdict by settling", func() {
		s.follow()
		user := s.source.Name
		s.source.Exec(fmt.Sprintf("CREATE USER %[1]s; GRANT SELECT ON *.* TO %[1]s", user))
		DeferCleanup(func() { s.source.Exec("DROP USER " + user) })
		s.job.Source.User, s.job.Source.Password = user, ""
		v := s.verify(checker.Options{})
		Expect(v.Verdict).To(Equal(result.Equal))
		Expect(v.Tables).To(HaveEach(HaveField("Position", "")))
	})

	It("a repair mends what is wrong, and does not write what is merely late", func() {
		s.follow()
		stopWriting := write()
		s.target.Exec("DELETE FROM log WHERE n=-1; UPDATE t SET v=-1 WHERE id=0")
		s.mend(checker.Options{})
		stopWriting()
		Expect(summary(s.verify(checker.Options{}))).To(Equal("equal"))
	})

	It("a repair while the sync is stopped moves its position, so no row arrives twice", func() {
		s.source.Exec("CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO child VALUES (1),(2)")
		s.syncOnce()
		s.source.Exec("INSERT INTO log VALUES (1),(1); INSERT INTO t VALUES (900,0); INSERT INTO child VALUES (900); DELETE FROM t WHERE id=1")
		s.target.Exec("DELETE FROM log")
		Expect(s.script()).To(ContainSubstring("use --apply"))

		partial := checker.RepairOptions{Options: checker.Options{Where: "TRUE"}, Apply: true}
		_, err := checker.Repair(context.Background(), s.job, partial)
		Expect(err).To(MatchError(ContainSubstring("out of step")))
		Expect(s.target.Rows("SELECT * FROM log")).To(BeEmpty())

		s.mend(checker.Options{})
		s.source.Exec("INSERT INTO log VALUES (2)")
		s.syncOnce()
		Expect(s.target.Rows("SELECT * FROM log ORDER BY n")).To(Equal([]string{"-1", "1", "1", "2"}))
		s.expect("equal", checker.Options{})
	})

	It("a repair does not carry the stored position past a schema change", func() {
		s.syncOnce()
		s.source.Exec("ALTER TABLE log MODIFY n BIGINT; INSERT INTO log VALUES (1)")
		_, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Apply: true})
		Expect(err).To(MatchError(ContainSubstring("schema change that the sync has yet to apply")))
		Expect(s.target.Rows("SELECT * FROM log")).To(Equal([]string{"-1"}))
	})

	It("a repaired upsert table goes on being synced", func() {
		s.upsert("v")
		s.job.Flows[0].Tables = []string{"t"}
		s.syncOnce()
		s.source.Exec("INSERT INTO t VALUES (900,7)")
		s.target.Exec("UPDATE t SET id=-1")
		s.mend(checker.Options{})
		s.source.Exec("DELETE FROM t WHERE id=499; INSERT INTO t VALUES (901,7)")
		s.syncOnce()
		Expect(s.target.Rows("SELECT * FROM t ORDER BY v")).To(Equal([]string{"498|0", "901|7"}))
	})
})
