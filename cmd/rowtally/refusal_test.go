package main_test

import (
	"fmt"
	"net"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("--no-values", func() {
	It("keeps a row out of an error, and still names a cause that has none", func() {
		dbs := newDatabases("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20))", "INSERT INTO t VALUES (987123, 'classified')")
		dbs.target.Exec("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(2))")
		Expect(rowtally(2, dbs.args("sync", "--once")...).stderr).To(ContainSubstring("987123"))
		Expect(rowtally(2, dbs.args("sync", "--once", "--no-values")...).stderr).
			To(And(ContainSubstring("without --no-values"), Not(MatchRegexp("987123|classified"))))
		Expect(rowtally(2, dbs.args("sync", "--tables=nope", "--no-values")...).stderr).To(ContainSubstring(`unknown source table "nope"`))
	})
})

var _ = Describe("a job that cannot run", func() {
	DescribeTable("gives exit 2 and one message that names the cause, and writes nothing", func(cause string, spoil func(databases) []string) {
		dbs := newDatabases(people)
		state := dbs.target.Name + "_state"
		out := rowtally(2, dbs.args("sync", append(spoil(dbs), "--verify", "--state-db", state)...)...)
		Expect(out.stdout).To(BeEmpty())
		Expect(out.stderr).To(MatchRegexp(`^rowtally: [^\n]*(%s)[^\n]*\n$`, cause))
		Expect(out.stderr).NotTo(ContainSubstring("hunter2"))
		Expect(dbs.target.Rows("SHOW TABLES")).To(BeEmpty())
		Expect(dbs.target.Rows("SHOW DATABASES")).NotTo(ContainElement(state))
	},
		Entry("a wrong password", "source: .*Access denied", func(dbs databases) []string {
			e := dbs.source.Endpoint
			e.Password = "hunter2"
			return []string{"--source", e.URL()}
		}),
		Entry("an unreachable server", "target: .*check the address", func(databases) []string {
			// The spec holds the port, and never answers on it.
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(listener.Close)
			return []string{"--target", fmt.Sprintf("mysql://u:hunter2@%s/d?timeout=100ms", listener.Addr())}
		}),
		Entry("a source without a row binlog", "binlog.format", func(databases) []string {
			db := mysqltest.NewDatabase(mysqltest.Private("--binlog-format=STATEMENT"))
			db.Exec(people)
			return []string{"--source", db.Endpoint.URL()}
		}),
		Entry("an unknown database", "no database", func(dbs databases) []string { return []string{"--source", dbs.source.Endpoint.URL() + "x"} }),
		Entry("an unknown table", `"peple"; did you mean "people"`, func(databases) []string { return []string{"--tables=peple"} }),
		Entry("no table at all", "selects no table", func(databases) []string { return []string{"--exclude=*"} }),
		Entry("an unknown column", `unknown column "nme"`, func(databases) []string { return []string{"--upsert-key=people=nme"} }),
		Entry("a typo in a Flink script", `job.sql:2:1: unexpected "INSRT"`, func(databases) []string { return []string{saved("job.sql", "-- copy\nINSRT INTO a")} }),
		Entry("a typo in a pipeline file", `job.yaml:1:1: unknown field "sourc"`, func(databases) []string { return []string{saved("job.yaml", "sourc:\n  type: mysql")} }),
	)
})
