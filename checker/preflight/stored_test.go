package preflight_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

func (s *setup) sync() {
	GinkgoHelper()
	DeferCleanup(s.dst.Exec, "DROP DATABASE IF EXISTS "+s.job.StateDB)
	_, err := engine.Run(context.Background(), s.job, engine.Options{Once: true})
	Expect(err).NotTo(HaveOccurred())
}

// purge leaves one new binlog file. The server spares a file until it has noticed that its reader is gone.
func purge(db *mysqltest.Database) {
	GinkgoHelper()
	Eventually(func() []string {
		db.Exec("FLUSH BINARY LOGS; FLUSH BINARY LOGS; PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY")
		return db.Rows("SHOW BINARY LOGS")
	}, time.Minute).Should(HaveLen(1))
}

var _ = Describe("Preflight of a job that has run", func() {
	It("accepts the rows that it copied, and a schema change that it has yet to follow", func() {
		s := fresh()
		s.src.Exec(family, "INSERT INTO parent VALUES (1,1); INSERT INTO child VALUES (1,1)")
		s.sync()
		s.src.Exec("ALTER TABLE parent DROP n, ADD note TEXT")
		report := s.report()
		Expect(report.Blocked()).To(BeFalse())
		Expect(report.Tables).To(HaveEach(And(HaveField("Action", HavePrefix("resume at ")), HaveField("Locking", ""))))

		s.job.Flows[0].Snapshot.Mode = job.Always
		Expect(s.found("existing-rows")).To(HaveLen(2))
	})

	It("blocks another upsert key, as the sync would, unless the table is copied again", func(ctx context.Context) {
		s := fresh()
		s.src.Exec("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)")
		s.sync()
		s.key("t", "id")
		Expect(s.found("stored-progress")).To(one("blocker", "upsert key (), not (id)", "--recopy t"))
		_, err := engine.Run(ctx, s.job, engine.Options{Once: true})
		Expect(err).To(MatchError(saying("upsert key")))
		s.src.Exec("ALTER TABLE t ADD n INT")
		s.job.Recopy = []string{"t"}
		Expect(s.report().Blocked()).To(BeFalse())
		s.sync()
	})

	It("blocks a position that is purged, or that belongs to another server", func() {
		shared := fresh()
		s := between(mysqltest.NewDatabase(mysqltest.Private("--gtid-mode=OFF")), shared.dst)
		s.src.Exec("CREATE TABLE t (n INT)")
		s.sync()
		Expect(s.found("stored-progress")).To(BeEmpty())

		purge(s.src)
		Expect(s.found("stored-progress")).To(one("blocker", "purged", "when_needed"))
		s.job.Flows[0].Snapshot.Mode = job.WhenNeeded
		Expect(s.found("stored-progress")).To(BeEmpty())

		shared.src.Exec("CREATE DATABASE " + s.src.Name + "; CREATE TABLE " + s.src.Name + ".t (n INT)")
		DeferCleanup(shared.src.Exec, "DROP DATABASE "+s.src.Name)
		s.job.Source, s.job.Flows[0].Snapshot.Mode = shared.src.Endpoint, job.Initial
		s.job.Source.Database = s.src.Name
		Expect(s.found("stored-progress")).To(one("blocker", "another source server"))
	})
})
