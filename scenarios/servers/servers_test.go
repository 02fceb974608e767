package servers_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// ownerVariable makes the test binary start a server, print where it is, and wait to be killed.
const ownerVariable = "OWN_A_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(ownerVariable) == "" {
		m.Run()
		return
	}
	pair, err := servers.StartPair(context.Background(), mysqltest.Options())
	if err != nil {
		log.Fatal(err)
	}
	db, err := conn.Open(context.Background(), pair.Source.Endpoint)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pair.Source.Endpoint.URL(), db.Server.Variables["hostname"])
	time.Sleep(10 * time.Minute)
}

func TestServers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Servers")
}

var _ = Describe("A throwaway server", func() {
	It("keeps its port and data across a crash", func(ctx context.Context) {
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

	It("leaves nothing behind when the process that owns it is killed", func(ctx context.Context) {
		tmp := GinkgoT().TempDir()
		owner := exec.Command(os.Args[0])
		owner.Env, owner.Stderr = append(os.Environ(), ownerVariable+"=1", "TMPDIR="+tmp), GinkgoWriter
		output, err := owner.StdoutPipe()
		Expect(err).NotTo(HaveOccurred())
		Expect(owner.Start()).To(Succeed())
		DeferCleanup(func() { _, _ = owner.Process.Kill(), owner.Wait() })
		var url, hostname string
		Expect(fmt.Fscan(output, &url, &hostname)).To(Equal(2))
		endpoint, err := conn.Parse(url)
		Expect(err).NotTo(HaveOccurred())
		db, err := conn.Open(ctx, endpoint)
		Expect(err).NotTo(HaveOccurred())
		defer db.Close()
		session, err := db.Conn(ctx)
		Expect(err).NotTo(HaveOccurred())
		defer session.Close()

		Expect(owner.Process.Kill()).To(Succeed())
		Eventually(session.PingContext, "1m").WithContext(ctx).ShouldNot(Succeed())
		Eventually(os.ReadDir, "1m").WithArguments(tmp).Should(BeEmpty())
		if endpoint.Password != "" { // a container, whose host name is its id
			Eventually(func() ([]byte, error) {
				return exec.Command("docker", "ps", "--all", "--quiet", "--filter", "id="+hostname).Output()
			}, "1m").Should(BeEmpty())
		}
	})

	It("names the ways to get one when there is none", func(ctx context.Context) {
		for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
			GinkgoT().Setenv(name, GinkgoT().TempDir())
		}
		Expect(servers.Start(ctx, servers.Options{Provider: servers.Local})).Error().
			To(MatchError(And(ContainSubstring("Docker"), ContainSubstring("mysqld"), ContainSubstring("micromamba"), ContainSubstring("--source"))))
	})

	DescribeTable("cannot be of any version",
		func(ctx context.Context, version string) {
			Expect(servers.StartPair(ctx, servers.Options{Version: version})).Error().To(MatchError(ContainSubstring("not a supported MySQL version")))
		},
		Entry(nil, "5.6"), Entry(nil, "5.7:"), Entry(nil, "../8.4"), Entry(nil, "5.7:8.0:8.4"),
	)

	It("is never one that the user named", func(ctx context.Context) {
		Expect(servers.Named(conn.Endpoint{}).Restart(ctx)).To(MatchError(servers.ErrNamed))
	})
})
