package engine_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

// overlapping is transactions of which one is always open.
func overlapping(tables ...string) func(writer, round int) []string {
	return func(writer, round int) []string {
		script := []string{"BEGIN"}
		for _, table := range tables {
			script = append(script, fmt.Sprintf("UPDATE %s SET n = %d WHERE id = %d", table, round, writer), "DO SLEEP(0.01)")
		}
		return append(script, "COMMIT")
	}
}

var _ = Describe("The application on the source", func() {
	var source, target *mysqltest.Database
	var j job.Job
	BeforeEach(func() {
		source, target = mysqltest.Databases()
		source.Exec("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t SELECT n, 0 FROM " + numbers(1000))
		j = jobOf(source, target, job.Snapshot{})
	})
	waiting := func(statement string) func() []string {
		return func() []string {
			return source.Rows("SELECT 1 FROM information_schema.processlist WHERE state LIKE 'Waiting for table%' AND info LIKE '" + statement + "%' AND INSTR(info, DATABASE())")
		}
	}

	It("goes on while the copy waits for a long transaction", func(ctx SpecContext) {
		source.Exec("BEGIN; UPDATE t SET n = -1 WHERE id = 999")
		stop := writers(source, 1, overlapping("t"))
		sync := start(j)
		Eventually(waiting("LOCK TABLES % READ")).ShouldNot(BeEmpty())
		Eventually(waiting("LOCK TABLES % WRITE")).ShouldNot(BeEmpty())
		Eventually(waiting("LOCK TABLES % WRITE")).Should(BeEmpty())
		source.Exec("COMMIT")
		sync.catchUp(ctx)
		Expect(stop()).To(Succeed())
		sync.catchUp(ctx)
		expectMirror(source, target)
	})

	It("cannot starve the copy with overlapping transactions", func(ctx SpecContext) {
		stop := writers(source, 6, overlapping("t"))
		mustOnce(ctx, j)
		Expect(stop()).To(Succeed())
		mustOnce(ctx, j)
		expectMirror(source, target)
	})

	It("is never the victim of a deadlock with the locks on a cascade group", func(ctx SpecContext) {
		source.Exec("CREATE TABLE child (id INT PRIMARY KEY, n INT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO child SELECT * FROM t")
		stop := writers(source, 4, overlapping("t", "child"))
		mustOnce(ctx, j)
		Expect(stop()).To(Succeed())
		mustOnce(ctx, j)
		expectMirror(source, target)
	})

	It("gets its ALTER through while a view is open, and the copy starts over", func(ctx SpecContext) {
		// A table without an index is read in one view, which at this rate would last for minutes.
		source.Exec("ALTER TABLE t DROP PRIMARY KEY")
		slow := j
		slow.Limits.RowsPerSecond = 5
		sync := start(slow)
		Eventually(func() []string { return target.Rows("SHOW TABLES") }).ShouldNot(BeEmpty())
		stop := writers(source, 1, overlapping("t"))
		source.Exec("SET lock_wait_timeout = 8; ALTER TABLE t ADD m INT DEFAULT 1")
		Expect(stop()).To(Succeed())
		Expect(sync.end()).To(Succeed())
		mustOnce(ctx, j)
		expectMirror(source, target)
	})

	It("gets its table back from a sync that is paused while it holds the lock", func(ctx SpecContext) {
		tap := newTap(j.Source, onceAt("LOCK TABLES", freezeAfter))
		j.Source = tap.Endpoint
		sync := start(j)
		Eventually(func() []string { return source.Rows("SHOW OPEN TABLES FROM " + source.Name + " WHERE in_use > 0") }).ShouldNot(BeEmpty())
		source.Exec("SET lock_wait_timeout = 8; UPDATE t SET n = 1")
		tap.revive()
		sync.catchUp(ctx)
		expectMirror(source, target)
	})

	It("gets its ALTER through when the sync is paused inside a view", func(ctx SpecContext) {
		tap := newTap(j.Source, onceAt("FORCE INDEX", freezeAfter))
		j.Source = tap.Endpoint
		sync := start(j)
		Eventually(tap.struck).Should(BeTrue())
		source.Exec("SET lock_wait_timeout = 30; ALTER TABLE t ADD m INT DEFAULT 1")
		tap.revive()
		sync.catchUp(ctx)
		expectMirror(source, target)
	})

	It("is not read while it is above --max-load", func(ctx SpecContext) {
		looks := 0
		tap := newTap(j.Source, func(statement string) fate {
			if strings.Contains(statement, "SHOW GLOBAL STATUS") {
				if looks++; looks == 3 {
					return freezeAfter
				}
			}
			return pass
		})
		j.Source, j.Limits.MaxLoad = tap.Endpoint, map[string]int64{"Threads_running": 0}
		sync := start(j)
		Eventually(tap.struck).Should(BeTrue())
		Expect(sync.report().Tables).To(HaveEach(HaveField("Phase", status.Pending)))
		Expect(target.Rows("SHOW TABLES")).To(BeEmpty())
		tap.revive()
		Expect(sync.end()).To(Succeed())

		j.Limits.MaxLoad["Threads_running"] = 1000
		mustOnce(ctx, j)
		expectMirror(source, target)
	})

	It("needs no SUPER, on either side", func(ctx SpecContext) {
		grant := func(db *mysqltest.Database, user, privileges string) {
			db.Exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY 'p@ss'; "+privileges, user))
			DeferCleanup(db.Exec, "DROP USER "+user)
		}
		j.Source.User, j.Target.User, j.Source.Password, j.Target.Password = "r"+source.Name, "w"+target.Name, "p@ss", "p@ss"
		j.StateDB = target.Name + "_state"
		DeferCleanup(target.Exec, "DROP DATABASE IF EXISTS "+j.StateDB)
		const writing = "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES ON "
		grant(source, j.Source.User, "GRANT SELECT, LOCK TABLES ON "+source.Name+".* TO %[1]s; GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO %[1]s")
		grant(target, j.Target.User, writing+target.Name+".* TO %[1]s; "+writing+j.StateDB+".* TO %[1]s")

		stop := writers(source, 6, overlapping("t"))
		mustOnce(ctx, j)
		Expect(stop()).To(Succeed())
		source.Exec("ALTER TABLE t ADD at TIMESTAMP NULL; RENAME TABLE t TO u; CREATE TABLE v LIKE u; UPDATE u SET n = 2")
		mustOnce(ctx, j)
		expectMirror(source, target)
	})
})
