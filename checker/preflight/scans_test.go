package preflight_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/engine/job"
)

var _ = Describe("Preflight's scans", func() {
	var s *setup
	BeforeEach(func() { s = fresh() })

	// scans lists the connections that are reading the source table.
	scans := func() []string {
		return s.src.Rows("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT %FROM `" + s.src.Name + "`.`t`'")
	}
	// start runs preflight until stop is called.
	start := func() (stop func()) {
		ctx, cancel := context.WithCancel(context.Background())
		done := make(chan error, 1)
		go func() {
			_, err := preflight.Run(ctx, s.job)
			done <- err
		}()
		DeferCleanup(cancel)
		return func() {
			cancel()
			Expect(<-done).To(MatchError(context.Canceled))
		}
	}
	const digits = "CREATE TABLE d (n INT); INSERT INTO d VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9)"

	DescribeTable("end on the server for an ALTER, start over, and end when interrupted",
		func(prepare func()) {
			s.src.Exec(digits)
			prepare()
			stop := start()
			Eventually(scans, "20s").Should(HaveLen(1))
			first := scans()
			s.src.Exec("SET lock_wait_timeout=15; ALTER TABLE t COMMENT 'changed'")
			Eventually(scans, "20s").Should(And(HaveLen(1), Not(Equal(first))))
			stop()
			Eventually(scans, "10s").Should(BeEmpty())
		},
		Entry("a count inside the server, which sends nothing for minutes", func() {
			s.src.Exec(`CREATE TABLE t (n INT); INSERT INTO t SELECT a.n FROM d a, d b, d c, d e;
				ALTER TABLE t ADD slow VARCHAR(200) AS (SHA2(REPEAT(n, 4000000), 512)) VIRTUAL`)
			s.dst.Exec("CREATE TABLE t (n INT, slow VARCHAR(9))")
		}),
		Entry("a key's rows, held back by the rate limit", func() {
			s.src.Exec(`CREATE TABLE t (n INT); INSERT INTO t SELECT a.n FROM d a, d b, d c, d e, d f;
				ALTER TABLE t ADD k VARBINARY(1000) AS (REPEAT(n, 1000)) VIRTUAL`)
			s.key("t", "k")
			s.job.Limits.RowsPerSecond = 10
		}),
	)

	It("count the same under a limit, and wait for it", func() {
		s.src.Exec(digits, "CREATE TABLE t (n INT); INSERT INTO t SELECT 100*a.n FROM d a, d b, d c, d e; INSERT INTO t VALUES (NULL)")
		s.dst.Exec("CREATE TABLE t (n TINYINT)")
		s.job.Limits = job.Limits{RowsPerSecond: 1e6, MaxLoad: map[string]int64{"Threads_running": 1000}}
		Expect(s.found("narrow-columns")).To(one("too narrow for 8,000 rows"))

		for _, limits := range []job.Limits{{RowsPerSecond: 1}, {MaxLoad: map[string]int64{"Uptime": -1}}} {
			s.job.Limits = limits
			stop := start()
			time.Sleep(700 * time.Millisecond) // an unpaced run ends meanwhile, and stop fails on that
			stop()
		}
	})
})
