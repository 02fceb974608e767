package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
)

const logQueries = "SET binlog_rows_query_log_events = ON;"

var _ = Describe("A source that cannot be trusted", Ordered, func() {
	var server *servers.Server
	var source, target *mysqltest.Database
	var j job.Job
	BeforeAll(func() {
		server = mysqltest.Private("--binlog-ignore-db=hidden", "--log-slave-updates=OFF", "--max-binlog-stmt-cache-size=4096", "--binlog-stmt-cache-size=4096")
	})
	BeforeEach(func(ctx SpecContext) {
		source, target = mysqltest.NewDatabase(server), mysqltest.NewDatabase(mysqltest.Pair().Target)
		source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
		j = jobOf(source, target, job.Snapshot{})
		mustOnce(ctx, j)
	})
	stopsThenRecovers := func(ctx context.Context, cause string, rows ...string) {
		GinkgoHelper()
		Expect(failure(ctx, j)).To(MatchError(And(ContainSubstring(cause), ContainSubstring("--recopy"))))
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf(rows))
		j.Recopy = []string{"*"}
		mustOnce(ctx, j)
		Expect(sorted(target, "t")).To(Equal(sorted(source, "t")))
	}

	It("is not resumed on another server without GTIDs", func(ctx SpecContext) {
		other := mysqltest.NewDatabase(mysqltest.Pair().Source)
		other.Exec("CREATE DATABASE " + source.Name + "; CREATE TABLE " + source.Name + ".t (n INT)")
		DeferCleanup(other.Exec, "DROP DATABASE "+source.Name)
		j.Source = other.Endpoint
		j.Source.Database = source.Name
		Expect(failure(ctx, j)).To(MatchError(ContainSubstring("belongs to another source server")))
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1"))
	})

	It("is not resumed in a binlog that was reset and has grown past it", func(ctx SpecContext) {
		at, reset := current(ctx, source), "RESET MASTER"
		if source.Rows("SELECT @@version >= '8.2'")[0] == "1" {
			reset = "RESET BINARY LOGS AND GTIDS"
		}
		first := source.Rows("SELECT UNIX_TIMESTAMP()")
		Eventually(func() []string { return source.Rows("SELECT UNIX_TIMESTAMP()") }).ShouldNot(Equal(first))
		for source.Exec(reset); !current(ctx, source).Covers(at); {
			if source.Exec("INSERT INTO t VALUES (2)"); current(ctx, source).File != at.File {
				source.Exec("FLUSH BINARY LOGS")
			}
		}
		stopsThenRecovers(ctx, "purged or reset", "1")
	})

	It("stops the sync at DDL that a table of the user cannot repeat", func(ctx SpecContext) {
		Expect(engine.Reset(ctx, j)).Error().NotTo(HaveOccurred())
		target.Exec("DROP TABLE t; CREATE TABLE t (n INT, m INT)")
		mustOnce(ctx, j)
		source.Exec("INSERT INTO t VALUES (2); ALTER TABLE t ADD m INT DEFAULT 3")
		stopsThenRecovers(ctx, "cannot repeat", "1|NULL", "2|NULL")
	})

	It("stops the sync at an incident", func(ctx SpecContext) {
		source.Exec("CREATE TABLE other (pad TEXT) ENGINE = MyISAM; INSERT INTO t VALUES (2)")
		j.Flows[0].Tables = []string{"t"}
		Expect(source.DB.Exec("INSERT INTO other VALUES (REPEAT('x', 60000))")).Error().To(HaveOccurred())
		stopsThenRecovers(ctx, "incident", "1", "2")
	})

	// No release writes these, so the link changes what a real one wrote.
	DescribeTable("stops the sync at what cannot be read", func(ctx SpecContext, checksum, script string, back int, with, cause string) {
		source.Exec("SET GLOBAL binlog_checksum = "+checksum, "INSERT INTO t VALUES (2)", script, "INSERT INTO t VALUES (4)")
		tap := newTap(j.Source, func(string) fate { return pass })
		tap.editAnswers(func(answer []byte) {
			if at := bytes.Index(answer, []byte(strings.TrimPrefix(script, logQueries))); at >= back {
				copy(answer[at-back:], with)
			}
		})
		direct := j.Source
		j.Source = tap.Endpoint
		Expect(failure(ctx, j)).To(MatchError(And(ContainSubstring("at binlog position"), ContainSubstring(cause))))
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1", "2"))
		j.Source = direct
		mustOnce(ctx, j)
		expectMirror(source, target)
	},
		Entry("DDL", "NONE", "ALTER TABLE t ADD INDEX (n)", 0, "AMEND", "cannot be read may have changed"),
		// From the event's type to its flags, of which one says that it may be ignored.
		Entry("an unknown event", "NONE", logQueries+"INSERT INTO t VALUES (3)", 16, "\x63\x01\x00\x00\x00\x2c\x00\x00\x00\x00\x00\x00\x00\x00\x00", "unknown type 99"),
		Entry("a damaged event", "CRC32", "ALTER TABLE t ADD INDEX (n)", 0, "AMEND", "checksum mismatch"))

	It("is refused if its binlog leaves out the database", func(ctx SpecContext) {
		source.Exec("CREATE DATABASE hidden; CREATE TABLE hidden.u (n INT)")
		j.Source.Database = "hidden"
		Expect(failure(ctx, j)).To(MatchError(ContainSubstring("binlog-ignore-db")))
		Expect(target.Rows("SHOW TABLES")).To(ConsistOf("t"))
	})

	It("is refused if it does not log what it replicates", func(ctx SpecContext) {
		script := "CHANGE MASTER TO MASTER_HOST='127.0.0.1', MASTER_PORT=%s"
		if source.Rows("SELECT @@version >= '8'")[0] == "1" {
			script = "CHANGE REPLICATION SOURCE TO SOURCE_HOST='127.0.0.1', SOURCE_PORT=%s"
		}
		source.Exec(fmt.Sprintf(script, source.Rows("SELECT @@port")[0]), "INSERT INTO t VALUES (2)")
		Expect(failure(ctx, j)).To(MatchError(MatchRegexp("log.(slave|replica).updates")))
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1"))
	})
})
