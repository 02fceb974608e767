package engine_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.uber.org/goleak"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("A sync", func() {
	var source, target *mysqltest.Database
	var j job.Job
	BeforeEach(func() {
		source, target = mysqltest.Databases()
		j = jobOf(source, target, job.Snapshot{})
	})

	It("never shows part of a transaction", func(ctx SpecContext) {
		source.Exec("CREATE TABLE debit (id INT PRIMARY KEY, n INT); CREATE TABLE credit (n INT); INSERT INTO debit VALUES (0, 0), (1, 0)")
		start(j).catchUp(ctx)
		stop := writers(source, 2, func(writer, _ int) []string {
			return []string{"BEGIN", fmt.Sprint("UPDATE debit SET n = n - 1 WHERE id = ", writer), "INSERT INTO credit VALUES (1)", "COMMIT"}
		})
		for seen := map[string]bool{}; len(seen) < 30; {
			Expect(ctx.Err()).NotTo(HaveOccurred())
			sums := target.Rows("SELECT (SELECT SUM(n) FROM debit) + COUNT(*), COUNT(*) FROM credit")[0]
			Expect(sums).To(HavePrefix("0|"))
			seen[sums] = true
		}
		Expect(stop()).To(Succeed())
	}, SpecTimeout(time.Minute))

	It("builds the source's own definition, deferred indexes and foreign keys included", func(ctx SpecContext) {
		source.Exec(`CREATE TABLE parent (id INT PRIMARY KEY);
			CREATE TABLE t (code CHAR(8) PRIMARY KEY, id INT NOT NULL AUTO_INCREMENT, parent INT, a TEXT, b TEXT, at TIMESTAMP NULL, UNIQUE KEY (at),
				KEY early (parent), KEY counter (id), KEY late (at, parent), FULLTEXT KEY (a), FULLTEXT KEY (b),
				CONSTRAINT up FOREIGN KEY (parent) REFERENCES parent (id)) COMMENT 'it''s, (odd)';
			INSERT INTO t (code) SELECT n FROM ` + numbers(25000) + "; ANALYZE TABLE t")
		mustOnce(ctx, j)
		expectMirror(source, target)
		for _, query := range []string{
			"SELECT index_name, seq_in_index, column_name, non_unique, index_type FROM information_schema.statistics WHERE table_schema = DATABASE()",
			"SELECT column_name, data_type, is_nullable, column_default, extra, collation_name FROM information_schema.columns WHERE table_schema = DATABASE()",
			"SELECT constraint_name, referenced_table_name FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()",
			"SELECT table_comment, table_collation FROM information_schema.tables WHERE table_schema = DATABASE()",
		} {
			Expect(target.Rows(query)).To(ConsistOf(source.Rows(query)))
		}
	})

	It("restarts a partial copy that a cascade reaches", func(ctx SpecContext) {
		source.Exec(`CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b (id INT PRIMARY KEY, a INT, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
			INSERT INTO a VALUES (0), (1); INSERT INTO b SELECT n, n % 2 FROM ` + numbers(100))
		j = jobOf(source, target, job.Snapshot{ChunkSize: 10})
		dying := j
		dying.Target, dying.MaxRetries, dying.Threads = newTap(j.Target, onceAt("`ranges` \\(.*,10\\);COMMIT", dieAfter)).Endpoint, -1, 1
		Expect(failure(ctx, dying)).To(HaveOccurred())
		source.Exec("DELETE FROM a WHERE id = 0")
		Expect(mustOnce(ctx, j).Tables[1].Copied).To(BeEquivalentTo(50))
		source.Exec("INSERT INTO a VALUES (2); INSERT INTO b VALUES (200, 2); DELETE FROM a WHERE id = 1")
		mustOnce(ctx, j)
		expectMirror(source, target)
	})

	It("compares upsert keys as the target's collation does", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (k VARCHAR(8) COLLATE utf8mb4_bin PRIMARY KEY, n INT)")
		target.Exec("CREATE TABLE t (k VARCHAR(8) CHARACTER SET utf8 COLLATE utf8_unicode_ci, n INT)")
		j.Flows[0].UpsertKeys = map[string][]string{"t": {"k"}}
		mustOnce(ctx, j)
		source.Exec("INSERT INTO t VALUES ('straße', 1), ('STRASSE\u00a0', 2), ('strase', 3)")
		Expect(mustOnce(ctx, j).Tables[0].Hidden).To(BeEquivalentTo(1))
		Expect(target.Rows("SELECT n FROM t")).To(ConsistOf("2", "3"))
		source.Exec("DELETE FROM t WHERE n = 2")
		mustOnce(ctx, j)
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("straße|1", "strase|3"))
	})

	It("lands a TIMESTAMP in a DATETIME in the job's zone", func(ctx SpecContext) {
		source.Exec("SET time_zone = '+00:00'; CREATE TABLE t (at TIMESTAMP(1) NULL); INSERT INTO t VALUES ('2020-01-01 20:00:00.5'), ('2020-06-01 00:00:00')")
		target.Exec("CREATE TABLE t (at DATETIME(1))")
		j.TimeZone = time.FixedZone("", 8*3600)
		mustOnce(ctx, j)
		source.Exec("UPDATE t SET at = '2020-06-02 00:00:00' WHERE at > '2020-02-01'")
		mustOnce(ctx, j)
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("2020-01-02 04:00:00.5", "2020-06-02 08:00:00.0"))
	})

	It("refuses to resume under another upsert key", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (a INT, b INT); INSERT INTO t VALUES (1, 1), (1, 2)")
		mustOnce(ctx, j)
		j.Flows[0].UpsertKeys = map[string][]string{"t": {"a"}}
		Expect(failure(ctx, j)).To(MatchError(ContainSubstring("--recopy t")))
		j.Recopy = []string{"t"}
		mustOnce(ctx, j)
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1|2"))
	})

	It("does not chase its own writes on a shared server", func(ctx SpecContext) {
		server := mysqltest.Private()
		source, target := mysqltest.NewDatabase(server), mysqltest.NewDatabase(server)
		source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
		sync := start(jobOf(source, target, job.Snapshot{}))
		sync.catchUp(ctx)
		// The checkpoint timer fires each second, so a chase would never leave the position alone for this long.
		last, since := current(ctx, source), time.Now()
		Eventually(func() time.Duration {
			if now := current(ctx, source); now != last {
				last, since = now, time.Now()
			}
			return time.Since(since)
		}).Should(BeNumerically(">", 2*time.Second))
	})

	It("stops cleanly, leaves no goroutine, and can be reset only then", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
		Expect(target.Rows("SHOW TABLES")).To(BeEmpty())
		before := goleak.IgnoreCurrent()
		sync := start(j)
		sync.catchUp(ctx)
		Expect(engine.Status(ctx, j)).To(HaveField("Tables", ConsistOf(And(HaveField("Running", true), HaveField("Rows", int64(1))))))
		Expect(engine.Reset(ctx, j)).Error().To(MatchError(ContainSubstring("stop it first")))
		Expect(sync.end()).To(Succeed())
		Eventually(func() error {
			return goleak.Find(before, goleak.IgnoreAnyFunction("github.com/onsi/ginkgo/v2/internal.(*Suite).runNode"))
		}).Should(Succeed())

		Expect(engine.Reset(ctx, j)).Error().NotTo(HaveOccurred())
		Expect(engine.Status(ctx, j)).To(HaveField("Tables", ConsistOf(HaveField("Phase", status.Pending))))
		Expect(failure(ctx, j)).To(MatchError(ContainSubstring("holds 1 row and no stored progress")))
		brief, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
		_, err := engine.Wait(brief, j)
		Expect(err).To(HaveOccurred())
	})
})
