package engine_test

import (
	"context"
	"fmt"
	"net"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
)

func current(ctx context.Context, db *mysqltest.Database) position.Position {
	GinkgoHelper()
	pool, err := conn.Open(ctx, db.Endpoint)
	Expect(err).NotTo(HaveOccurred())
	defer pool.Close()
	at, err := position.Current(ctx, pool)
	Expect(err).NotTo(HaveOccurred())
	return at
}

func offset(at position.Position) job.Snapshot {
	return job.Snapshot{Mode: job.SpecificOffset, File: at.File, Offset: uint32(at.Offset)}
}

var withGTIDs = []string{"--gtid-mode=ON", "--enforce-gtid-consistency=ON"}

// replicate makes a server a replica of another, and returns the statement that stops it.
func replicate(replica *mysqltest.Database, primary *servers.Server) string {
	peer := primary.Peer()
	host, port, err := net.SplitHostPort(peer.Address)
	Expect(err).NotTo(HaveOccurred())
	script, stop := "CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%s, MASTER_USER='%s', MASTER_PASSWORD='%s', MASTER_AUTO_POSITION=1; START SLAVE", "STOP SLAVE"
	if replica.Rows("SELECT @@version >= '8'")[0] == "1" {
		script, stop = "CHANGE REPLICATION SOURCE TO SOURCE_HOST='%s', SOURCE_PORT=%s, SOURCE_USER='%s', SOURCE_PASSWORD='%s', "+
			"SOURCE_AUTO_POSITION=1, GET_SOURCE_PUBLIC_KEY=1; START REPLICA", "STOP REPLICA"
	}
	replica.Exec(fmt.Sprintf(script, host, port, peer.User, string(peer.Password)))
	return stop
}

var _ = Describe("The position", func() {
	It("starts at an offset, or at a time", func(ctx SpecContext) {
		source, target := mysqltest.Databases()
		source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
		at := current(ctx, source)
		// Later than any other spec's events, which share this binlog.
		when := time.Now().Add(time.Hour).Truncate(time.Second)
		source.Exec(fmt.Sprintf("INSERT INTO t VALUES (2); SET timestamp = %d; INSERT INTO t VALUES (3); SET timestamp = DEFAULT; INSERT INTO t VALUES (4)", when.Unix()))

		j := jobOf(source, target, offset(at))
		mustOnce(ctx, j)
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("2", "3", "4"))

		Expect(engine.Reset(ctx, j)).To(HaveField("Tables", HaveLen(1)))
		target.Exec("DELETE FROM t")
		mustOnce(ctx, jobOf(source, target, job.Snapshot{Mode: job.Timestamp, Time: when}))
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("3", "4"))
	})

	It("writes nothing if an ALTER since the start would have rows misread, and says where to start", func(ctx SpecContext) {
		source, target := mysqltest.Databases()
		source.Exec("CREATE TABLE t (a INT, b INT)")
		at := current(ctx, source)
		source.Exec("INSERT INTO t VALUES (1, 2); ALTER TABLE t MODIFY b INT FIRST")
		after := current(ctx, source)
		source.Exec("INSERT INTO t VALUES (4, 3)")
		Expect(failure(ctx, jobOf(source, target, offset(at)))).To(MatchError(ContainSubstring("--start-position " + after.String())))
		Expect(target.Rows("SHOW TABLES")).To(BeEmpty())

		mustOnce(ctx, jobOf(source, target, offset(after)))
		Expect(target.Rows("SELECT a, b FROM t")).To(ConsistOf("3|4"))
	})

	It("follows an ALTER for one target of a table while another passes over it", func(ctx SpecContext) {
		source, target := mysqltest.Databases()
		source.Exec("CREATE TABLE t (a INT)")
		j := jobOf(source, target, job.Snapshot{})
		mustOnce(ctx, j)
		at := current(ctx, source)
		source.Exec("ALTER TABLE t ADD b INT; INSERT INTO t VALUES (1, 2)")
		j.Flows = append(j.Flows, job.Flow{Snapshot: offset(at), Rename: map[string]string{"t": "late"}})
		mustOnce(ctx, j)
		Expect(target.Rows("SELECT * FROM t UNION ALL SELECT * FROM late")).To(ConsistOf("1|2", "1|2"))
	})

	Context("with GTIDs", Ordered, func() {
		var primary, replica *servers.Server
		BeforeAll(func() {
			primary = mysqltest.Private(append(withGTIDs, "--server-id=101")...)
			replica = mysqltest.Private(append(withGTIDs, "--server-id=102", "--log-slave-updates")...)
		})

		It("starts after a GTID set", func(ctx SpecContext) {
			source, target := mysqltest.NewDatabase(primary), mysqltest.NewDatabase(mysqltest.Pair().Target)
			source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
			at := current(ctx, source)
			source.Exec("INSERT INTO t VALUES (2)")
			j := jobOf(source, target, job.Snapshot{Mode: job.SpecificOffset, GTIDs: at.GTIDs})
			mustOnce(ctx, j)
			mustOnce(ctx, j)
			Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("2"))
		})

		It("survives a failover to a replica, but not to one that lags behind it", func(ctx SpecContext) {
			source, target := mysqltest.NewDatabase(primary), mysqltest.NewDatabase(mysqltest.Pair().Target)
			control := mysqltest.NewDatabase(replica)
			caughtUp := func() { control.Exec("DO WAIT_FOR_EXECUTED_GTID_SET('" + current(ctx, source).GTIDs + "', 60)") }
			source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
			stop := replicate(control, primary)
			caughtUp()
			control.Exec(stop, "FLUSH BINARY LOGS")
			j := jobOf(source, target, job.Snapshot{})
			mustOnce(ctx, j)
			source.Exec("INSERT INTO t VALUES (2)")
			mustOnce(ctx, j)
			source.Exec("INSERT INTO t VALUES (3)")

			j.Source.Address = replica.Endpoint.Address
			Expect(failure(ctx, j)).To(MatchError(ContainSubstring("belongs to another source server")))
			Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1", "2"))

			replicate(control, primary)
			caughtUp()
			control.Exec(stop, "INSERT INTO "+source.Name+".t VALUES (4)")
			mustOnce(ctx, j)
			control.Exec("INSERT INTO " + source.Name + ".t VALUES (5)")
			mustOnce(ctx, j)
			Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1", "2", "3", "4", "5"))
		})
	})
})
