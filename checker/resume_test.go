package checker_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("a resumed verification", func() {
	var s *sides
	var options checker.Options
	BeforeEach(func() { options = checker.Options{Resume: filepath.Join(GinkgoT().TempDir(), "progress")} })
	fill := func(definition string) {
		GinkgoHelper()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, v INT) "+definition, "INSERT INTO t SELECT n, n FROM "+numbers(1000), "ANALYZE TABLE t")
		s.target.Exec("DELETE FROM t WHERE id=999")
		s.chunk(50)
	}
	interrupt := func() {
		GinkgoHelper()
		slow, interrupted := s.job, options
		slow.Threads, slow.Limits.RowsPerSecond = 1, 500
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		interrupted.Observe = func(p checker.Progress) {
			if p.Rows >= 150 {
				cancel()
			}
		}
		v, err := checker.Verify(ctx, slow, interrupted)
		Expect(err).To(MatchError(context.Canceled))
		Expect(v.Verdict).To(Equal(result.Inconclusive))
		Expect(v.Tables[0].Verdict).To(Equal(result.Inconclusive))
	}

	It("goes on from where it was although other tables are written, and then forgets", func() {
		s = newSides()
		fill("")
		s.target.Exec("CREATE TABLE other (n INT)")
		interrupt()
		s.target.Exec("INSERT INTO other VALUES (1)")
		table := s.verify(options).Tables[0]
		Expect(table.Resumed).To(BeNumerically(">=", 100))
		Expect(table.Counts).To(Equal(result.Counts{SourceRows: 1000, TargetRows: 999, Missing: 1}))
		Expect(options.Resume).NotTo(BeAnExistingFile())
	})

	DescribeTable("reads a table again that was written meanwhile",
		func(definition, onSource, onTarget, differences string) {
			s = newSides()
			fill(definition)
			interrupt()
			s.source.Exec("SET sql_log_bin=0", onSource)
			s.target.Exec("SET sql_log_bin=0", onTarget)
			Expect(summary(s.verify(options))).To(Equal(differences))
		},
		Entry("on the source", "", "UPDATE t SET v=-1 WHERE id=1", "DO 0", "1 missing, 1 changed"),
		Entry("on the target", "", "DO 0", "UPDATE t SET v=-1 WHERE id=1", "1 missing, 1 changed"),
		Entry("by TRUNCATE", "", "DO 0", "TRUNCATE t", "1000 missing"),
		Entry("in one partition", "PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (5), PARTITION b VALUES LESS THAN MAXVALUE)",
			"DO 0", "ALTER TABLE t TRUNCATE PARTITION a", "6 missing"),
		Entry("in an engine that keeps no times", "ENGINE=MEMORY; ALTER TABLE t ADD KEY (id) USING BTREE", "DO 0", "UPDATE t SET v=-1 WHERE id=1", "1 missing, 1 changed"),
	)

	Describe("of a table whose last write the server has forgotten", func() {
		var forget func()
		BeforeEach(func() {
			server := mysqltest.Private("--skip-log-bin", "--innodb-flush-log-at-trx-commit=1")
			s = sidesOf(mysqltest.NewDatabase(mysqltest.Pair().Source), mysqltest.NewDatabase(server))
			fill("")
			forget = func() { Expect(server.Restart(context.Background())).To(Succeed()) }
			forget()
		})

		It("goes on while the server writes nothing", func() {
			Eventually(func() int64 { // a server that has just started may still write for itself
				interrupt()
				return s.verify(options).Tables[0].Resumed
			}, "60s").Should(BeNumerically(">=", 100))
		})

		It("starts over after any write, which may have been to it", func() {
			interrupt()
			_, err := s.target.DB.Exec("CREATE TABLE other (n INT); INSERT INTO other VALUES (1)")
			Expect(err).NotTo(HaveOccurred())
			Expect(s.verify(options).Tables[0].Resumed).To(BeZero())
		})

		It("starts over after a write that is forgotten too", func() {
			interrupt()
			_, err := s.target.DB.Exec("UPDATE t SET v=-1 WHERE id=1")
			Expect(err).NotTo(HaveOccurred())
			forget()
			Expect(summary(s.verify(options))).To(Equal("1 missing, 1 changed"))
		})
	})

	It("starts over when it is asked something else", func() {
		s = newSides()
		fill("")
		interrupt()
		options.Where = "id>=0"
		Expect(s.verify(options).Tables[0].Resumed).To(BeZero())
	})

	It("does not take another file for its record", func() {
		s = newSides()
		fill("")
		Expect(os.WriteFile(options.Resume, []byte("mine"), 0o600)).To(Succeed())
		v, err := checker.Verify(context.Background(), s.job, options)
		Expect(err).To(MatchError(ContainSubstring("not the record")))
		Expect(v.Verdict).To(Equal(result.Inconclusive))
		Expect(os.ReadFile(options.Resume)).To(BeEquivalentTo("mine"))
	})
})
