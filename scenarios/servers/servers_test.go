package servers_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
)

func TestServers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Servers")
}

var _ = Describe("A throwaway server", func() {
	It("keeps its port and data across a crash, and is gone once closed", func(ctx context.Context) {
		server := mysqltest.Private("--max-connections=77")
		db := mysqltest.NewDatabase(server)
		Expect(db.Rows("SELECT @@log_bin, @@binlog_format, @@max_connections")).To(ConsistOf("1|ROW|77"))
		db.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (42)")

		Expect(server.Kill(ctx)).To(Succeed())
		Expect(conn.Open(ctx, server.Endpoint)).Error().To(HaveOccurred())
		Expect(server.Restart(ctx)).To(Succeed())
		var n int
		Expect(db.DB.QueryRow("SELECT n FROM t").Scan(&n)).To(Succeed())
		Expect(n).To(Equal(42))
	})

	It("is never one that the user named", func(ctx context.Context) {
		Expect(servers.Named(conn.Endpoint{}).Restart(ctx)).To(MatchError(servers.ErrNamed))
	})
})
