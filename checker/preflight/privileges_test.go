package preflight_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

// newUser makes an account with these grants, in which $db is the database and $user the account.
func newUser(db *mysqltest.Database, grants ...string) conn.Endpoint {
	GinkgoHelper()
	e := db.Endpoint
	e.User, e.Password = db.Name, "secret"
	account := "'" + e.User + "'@'%'"
	db.Exec("CREATE USER " + account + " IDENTIFIED BY 'secret'")
	DeferCleanup(db.Exec, "DROP USER "+account)
	for _, grant := range grants {
		db.Exec(strings.NewReplacer("$db", db.Name, "$user", account).Replace(grant))
	}
	return e
}

var _ = Describe("Preflight of privileges", func() {
	var s *setup
	BeforeEach(func() {
		s = fresh()
		s.src.Exec("CREATE TABLE t (id INT PRIMARY KEY)")
	})

	It("gives the GRANTs that the source lacks", func() {
		s.job.Source = newUser(s.src, "GRANT SELECT ON $db.* TO $user")
		Expect(s.found("privileges")).To(ConsistOf(
			saying("blocker", "GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO '"+s.src.Name+"'@'%'"),
			saying("blocker", "GRANT LOCK TABLES ON `"+s.src.Name+"`.*")))
		Expect(s.blockers()).To(MatchError(saying("lacks REPLICATION CLIENT")))
		s.fix("privileges", s.src)
		Expect(s.found("privileges")).To(BeEmpty())
	})

	It("gives the GRANT for a database that the source account cannot see", func(ctx context.Context) {
		s.job.Source = newUser(s.src)
		Expect(preflight.Run(ctx, s.job)).Error().To(MatchError(saying("GRANT SELECT, LOCK TABLES ON `" + s.src.Name + "`.*")))
	})

	It("gives the GRANTs that the target lacks", func() {
		s.job.Target = newUser(s.dst, "GRANT SELECT ON $db.* TO $user")
		Expect(s.found("privileges")).To(ConsistOf(
			saying("blocker", "GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES ON `"+s.dst.Name+"`.*"),
			saying("blocker", "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES ON `"+s.job.StateDB+"`.*")))
		s.fix("privileges", s.dst)
		Expect(s.found("privileges")).To(BeEmpty())
		Expect(s.dst.Rows("SHOW TABLES")).To(BeEmpty())
	})

	It("asks for all that a sync needs, to copy and to follow a schema change", func() {
		s.job.Source = newUser(s.src, "GRANT SELECT ON $db.* TO $user")
		s.fix("privileges", s.src)
		s.job.Target = newUser(s.dst)
		s.src.Exec("ALTER TABLE t ADD at TIMESTAMP NULL, ADD KEY (at); INSERT INTO t VALUES (1, NULL)")
		s.fix("privileges", s.dst)
		s.sync()
		s.src.Exec("ALTER TABLE t ADD n INT; INSERT INTO t VALUES (2, NULL, 5)")
		s.sync()
		Expect(s.dst.Rows("SELECT * FROM t")).To(ConsistOf("1|NULL|NULL", "2|NULL|5"))
	})

	DescribeTable("blocks on each row privilege of an existing target table",
		func(granted, lacking string) {
			s.dst.Exec("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)")
			s.job.Target = newUser(s.dst, "GRANT "+granted+" ON $db.t TO $user", "GRANT ALL ON `$db_state`.* TO $user")
			Expect(s.blockers()).To(MatchError(saying("lacks " + lacking)))
			Expect(s.dst.Rows("SELECT * FROM t")).To(ConsistOf("1"))
		},
		Entry(nil, "INSERT, UPDATE, DELETE", "SELECT"),
		Entry(nil, "SELECT, UPDATE, DELETE", "INSERT"),
		Entry(nil, "SELECT, INSERT, DELETE", "UPDATE"),
		Entry(nil, "SELECT, INSERT, UPDATE", "DELETE"),
	)

	It("only warns of what a schema change would need", func() {
		s.dst.Exec("CREATE TABLE t (id INT PRIMARY KEY)")
		s.job.Target = newUser(s.dst, "GRANT SELECT, INSERT, UPDATE, DELETE ON $db.t TO $user", "GRANT ALL ON `$db_state`.* TO $user")
		Expect(s.blockers()).To(Succeed())
		Expect(s.found("privileges")).To(one("warning", "lacks CREATE, ALTER, DROP"))
	})

	It("accepts wildcard grants", func() {
		s.job.Source = newUser(s.src, "GRANT SELECT, LOCK TABLES ON `t\\_%`.* TO $user", "GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO $user")
		s.job.Target = newUser(s.dst, "GRANT ALL ON `$db%`.* TO $user")
		Expect(s.found("privileges")).To(BeEmpty())
	})

	It("raises no blocker over grants that SHOW GRANTS leaves out", func() {
		s.job.Target = newUser(s.dst)
		s.dst.Exec("CREATE USER ''@'%' IDENTIFIED BY 'unused'; GRANT ALL ON `" + s.dst.Name + "%`.* TO ''@'%'")
		s.dst.Exec("FLUSH PRIVILEGES") // 5.7 heeds an anonymous grant only once it has read it back
		DeferCleanup(s.dst.Exec, "DROP USER ''@'%'")
		Expect(s.blockers()).To(Succeed())
		s.sync()
	})

	It("warns that single-table grants may hide tables", func() {
		s.job.Source = newUser(s.src, "GRANT SELECT ON $db.t TO $user", "GRANT LOCK TABLES ON $db.* TO $user", "GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO $user")
		Expect(s.found("privileges")).To(one("warning", "any table that it cannot see"))
	})
})
