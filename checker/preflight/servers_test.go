package preflight_test

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// setGlobal changes a variable until the spec ends.
func setGlobal(db *mysqltest.Database, variable, value string) {
	GinkgoHelper()
	db.Exec("SET @" + variable + " = @@GLOBAL." + variable + "; SET GLOBAL " + variable + " = " + value)
	DeferCleanup(db.Exec, "SET GLOBAL "+variable+" = @"+variable)
}

var _ = Describe("Preflight of a source without a binlog", func() {
	It("is a blocker, not an error", func() {
		server := mysqltest.Private("--skip-log-bin")
		s := between(mysqltest.NewDatabase(server), mysqltest.NewDatabase(server))
		s.src.Exec("CREATE TABLE t (n INT)")
		Expect(s.found("binlog")).To(one("blocker", "log_bin is OFF"))
		Expect(s.blockers()).To(MatchError(saying("no binlog", "--log-bin")))
	})
})

var _ = Describe("Preflight of a source with GTIDs, that logs only some databases", Ordered, ContinueOnFailure, func() {
	var s *setup
	BeforeAll(func() {
		server := mysqltest.Private("--gtid-mode=ON", "--enforce-gtid-consistency=ON", "--binlog-do-db=first", "--binlog-do-db=logged")
		_, target := mysqltest.Databases()
		s = between(mysqltest.NewDatabase(server), target)
		s.src.Exec("CREATE TABLE t (n INT); CREATE DATABASE logged; USE logged; CREATE TABLE t (n INT)")
	})

	It("blocks a database that is not among them", func() {
		Expect(s.found("binlog-filter")).To(one("blocker", "binlog-do-db is first,logged", "--binlog-do-db="+s.src.Name))
		Expect(s.blockers()).To(MatchError(saying("leaves out the database " + s.src.Name)))
		s.job.Source.Database = "logged"
		Expect(s.found("binlog-filter")).To(BeEmpty())
	})

	It("blocks a purge only if it took transactions that the target lacks, as the sync does", func(ctx context.Context) {
		s.job.Source.Database = "logged"
		s.sync()
		purge(s.src)
		Expect(s.found("stored-progress")).To(BeEmpty())
		s.src.Exec("INSERT INTO logged.t VALUES (1)")
		purge(s.src)
		Expect(s.found("stored-progress")).To(one("blocker", "purged", "when_needed"))
		_, err := engine.Run(ctx, s.job, engine.Options{Once: true})
		Expect(err).To(MatchError(saying("purged")))
	})
})

var _ = Describe("Preflight from 5.7 to 8.4", Ordered, ContinueOnFailure, func() {
	var (
		pair servers.Pair
		s    *setup
	)
	BeforeAll(func() {
		var err error
		pair, err = servers.StartPair(context.Background(), servers.Options{
			Version: "5.7:8.4", Args: []string{"--binlog-ignore-db=unlogged", "--log-slave-updates=OFF", "--sync-binlog=1"},
		})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(pair.Close)
	})
	BeforeEach(func() {
		s = between(mysqltest.NewDatabase(pair.Source), mysqltest.NewDatabase(pair.Target))
		s.src.Exec("CREATE TABLE t (id INT PRIMARY KEY, body LONGBLOB)")
	})

	It("finds nothing at all in a sound job", func() {
		Expect(s.report().Findings).To(BeEmpty())
	})

	DescribeTable("the source's settings",
		func(variable, value, check string, finds OmegaMatcher) {
			setGlobal(s.src, variable, value)
			Expect(s.found(check)).To(finds)
		},
		Entry("statement format", "binlog_format", "STATEMENT", "binlog", one("blocker", "binlog_format is STATEMENT")),
		Entry("mixed format", "binlog_format", "MIXED", "binlog", one("blocker", "binlog_format is MIXED")),
		Entry("no server id", "server_id", "0", "binlog", one("blocker", "server_id is 0")),
		Entry("a partial row image", "binlog_row_image", "MINIMAL", "row-image", one("warning", "MINIMAL")),
		Entry("a short retention", "expire_logs_days", "1", "retention", one("warning", "24h")),
		Entry("a long retention", "expire_logs_days", "7", "retention", BeEmpty()),
		Entry("an unsynced binlog", "sync_binlog", "0", "durability", one("warning", "sync_binlog is 0")),
	)

	It("blocks a database that a binlog filter hides", func() {
		s.src.Exec("CREATE DATABASE unlogged; CREATE TABLE unlogged.t (n INT)")
		s.job.Source.Database = "unlogged"
		Expect(s.blockers()).To(MatchError(saying("leaves out the database unlogged", "binlog-ignore-db")))
	})

	It("blocks a replica that does not log what it applies", func() {
		s.src.Exec("CHANGE MASTER TO MASTER_HOST='127.0.0.1', MASTER_PORT=1") // never started
		DeferCleanup(s.src.Exec, "RESET SLAVE ALL")
		Expect(s.blockers()).To(MatchError(saying("is a replica", "log_slave_updates")))
	})

	It("warns of a server-id that is taken", func() {
		id, err := strconv.ParseUint(s.src.Rows("SELECT @@server_id")[0], 10, 32)
		Expect(err).NotTo(HaveOccurred())
		s.job.ServerIDs = [2]uint32{uint32(id), uint32(id) + 5}
		Expect(s.found("server-id")).To(one("the source's own"))
	})

	DescribeTable("blocks a server that it does not support",
		func(version string, release int) {
			p, err := plan.Open(context.Background(), s.job)
			Expect(err).NotTo(HaveOccurred())
			defer p.Close()
			p.Source.Server.Version, p.Source.Server.Release = version, release
			Expect(preflight.Blockers(context.Background(), p)).To(MatchError(saying("the source runs " + version)))
		},
		Entry(nil, "5.6.51-log", 50651),
		Entry(nil, "10.11.6-MariaDB", 101106),
	)

	It("blocks a read-only target, unless the account writes anyway", func() {
		user := newUser(s.dst, "GRANT ALL ON `$db%`.* TO $user")
		setGlobal(s.dst, "read_only", "ON")
		Expect(s.found("read-only")).To(one("warning"))
		root := s.job.Target
		s.job.Target = user
		Expect(s.blockers()).To(MatchError(saying("read_only is ON")))
		s.job.Target = root
		setGlobal(s.dst, "super_read_only", "ON")
		Expect(s.blockers()).To(MatchError(saying("super_read_only is ON")))
	})

	It("accepts privileges that come through a role", func() {
		s.job.Target = newUser(s.dst, "CREATE ROLE writer", "GRANT ALL ON `$db%`.* TO writer", "GRANT writer TO $user", "SET DEFAULT ROLE writer TO $user")
		Expect(s.found("privileges")).To(BeEmpty())
	})

	It("sees a partial revoke", func() {
		setGlobal(s.dst, "partial_revokes", "ON")
		s.job.Target = newUser(s.dst, "GRANT ALL ON *.* TO $user", "REVOKE INSERT ON $db.* FROM $user")
		Expect(s.found("privileges")).To(one("blocker", "lacks INSERT on"))
	})

	It("blocks a value larger than the target's packets", func() {
		setGlobal(s.dst, "max_allowed_packet", "1048576")
		Expect(s.found("packet-size")).To(one("warning", "1,048,576"))
		s.src.Exec("INSERT INTO t VALUES (1, REPEAT('x', 2000000))")
		Expect(s.found("packet-size")).To(ContainElement(saying("blocker t", `in 1 row, the column "body"`)))
	})

	It("blocks a foreign key to a column that is not unique, until the fix is run", func() {
		s.src.Exec(`CREATE TABLE p (id INT PRIMARY KEY, code INT, KEY (code));
			CREATE TABLE c (a INT, b INT, FOREIGN KEY (a) REFERENCES p (id), CONSTRAINT loose FOREIGN KEY (b) REFERENCES p (code))`)
		Expect(s.found("foreign-keys")).To(one("blocker c", "loose refers to (code)", "restrict_fk_on_non_standard_key"))
		setGlobal(s.dst, "restrict_fk_on_non_standard_key", "OFF")
		s.sync()
	})

	It("blocks a floating-point counter and a keyless table that the target refuses", func() {
		s.src.Exec("CREATE TABLE f (id DOUBLE AUTO_INCREMENT PRIMARY KEY); CREATE TABLE keyless (n INT)")
		setGlobal(s.dst, "sql_require_primary_key", "ON")
		Expect(s.found("target-rejects")).To(ConsistOf(saying("blocker f", "AUTO_INCREMENT double"), saying("blocker keyless", "sql_require_primary_key")))
	})

	It("compares keys under a collation that only the target knows", func() {
		s.src.Exec("CREATE TABLE k (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY); INSERT INTO k VALUES ('straße'),('strasse'),('æ'),('ae ')")
		s.dst.Exec("CREATE TABLE k (k VARCHAR(9) COLLATE utf8mb4_0900_ai_ci PRIMARY KEY)")
		Expect(s.found("key-collisions")).To(one("blocker", "would reject 1 of 4 rows", "straße", "strasse"))
	})

	DescribeTable("counts the rows that share a key as a unique index of the target does",
		func(collation string) {
			random := rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))
			letters := []string{"a", "A", "á", "ä", "e", "E", "é", "c", "h", "ch", "s", "ß", "æ", " ", "\t", "-", "\x01"}
			rows := make([]string, 1500)
			for i := range rows {
				text := ""
				for range random.IntN(4) {
					text += letters[random.IntN(len(letters))]
				}
				rows[i] = "(" + conn.Text(text) + ")"
			}
			s.src.Exec("CREATE TABLE k (k VARCHAR(9)); INSERT INTO k VALUES " + strings.Join(rows, ","))
			s.dst.Exec("CREATE TABLE k (k VARCHAR(9) COLLATE "+collation+" UNIQUE)", "INSERT IGNORE INTO k VALUES "+strings.Join(rows, ","))
			s.key("k", "k")
			Expect(s.dst.Rows("SELECT 1500 - COUNT(*) FROM k")).To(ConsistOf(strconv.FormatInt(s.report().Tables[0].Hidden, 10)))
		},
		Entry(nil, "utf8mb4_0900_ai_ci"), Entry(nil, "utf8mb4_0900_as_cs"), Entry(nil, "utf8mb4_0900_bin"), Entry(nil, "utf8mb4_bin"),
		Entry(nil, "utf8mb4_general_ci"), Entry(nil, "utf8mb4_unicode_ci"), Entry(nil, "utf8mb4_unicode_520_ci"), Entry(nil, "utf8mb4_czech_ci"),
		Entry(nil, "utf8mb4_swedish_ci"), Entry(nil, "utf8_general_ci"), Entry(nil, "latin1_swedish_ci"), Entry(nil, "latin1_german2_ci"),
	)

	It("blocks, the other way, what 5.7 cannot create", func() {
		s = between(s.dst, s.src)
		s.src.Exec("CREATE TABLE modern (k VARCHAR(9)); CREATE TABLE sums (n INT DEFAULT (1+2)) CHARSET utf8; CREATE TABLE fine (n INT) CHARSET utf8")
		Expect(s.found("target-rejects")).To(ConsistOf(saying("warning modern", "utf8mb4_0900_ai_ci"), saying("blocker sums", "rejects the table's definition")))
	})
})
