package scenarios_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/fuzz"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/pipeline"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

func piped(path string) scenarios.Runner {
	GinkgoHelper()
	p, err := pipeline.Read(path)
	Expect(err).NotTo(HaveOccurred())
	return scenarios.Runner{Servers: mysql.Servers, Pipeline: p}
}

// flawed settles briefly: the pipeline writes the marker after the other tables.
func flawed(bug string) scenarios.Runner {
	GinkgoT().Setenv("FLAWED_PIPELINE", sure(os.Executable()))
	return piped(write("flawed.yaml", "settle: 50ms\nlacks: [link-faults, server-faults]\nstart: "+bugVariable+`='`+bug+`' "$FLAWED_PIPELINE"`))
}

var _ = Describe("Another pipeline", func() {
	DescribeTable("passes without its bug, and is caught with it",
		func(ctx context.Context, bug, scenario, shown string) {
			sound := run(ctx, flawed(""), builtin(scenario))
			Expect(sound.Verdict).To(Equal(outcome.Passed), report(sound))

			broken := run(ctx, flawed(bug), builtin(scenario))
			Expect(broken.Verdict).To(Equal(outcome.Failed), report(broken))
			Expect(report(broken)).To(And(ContainSubstring("flawed"), MatchRegexp(shown)))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "drops deletes", "basics/insert-update-delete", "(?s)not found: 0 of 2; found rows not expected: 1 of 3.*Ulysses"),
		Entry(nil, "doubles rows on restart", "faults/kill", "not found: 0 of 4; found rows not expected: [23]"),
		Entry(nil, "deletes every copy", "basics/identical-rows", "(?s)not found: 2 of 4.*home"),
		Entry(nil, "keeps a stale winner", "upsert/shared-key", "(?s)not found: 1 of 1.*B.*A"),
		Entry(nil, "rounds FLOAT", "basics/exact-values", `(?s)changed: 2.*1\.23457`),
		Entry(nil, "loses writes during the snapshot", "basics/writes-during-snapshot", "the checker says different"),
	)

	It("is caught keeping a stale winner by the history alone", func(ctx context.Context) {
		ended := run(ctx, flawed("keeps a stale winner"), load(`
source: CREATE TABLE t (k INT, v VARCHAR(5))
job: --upsert-key t=k
steps: [start, source: "INSERT INTO t VALUES (1, 'old')", expect-synced, source: "INSERT INTO t VALUES (1, 'new')", verify: equal, expect-synced]`))
		Expect(ended.Scenarios[0].Steps).To(HaveLen(7), report(ended))
		Expect(ended.Scenarios[0].Failure.Message).To(And(ContainSubstring("newest row"), ContainSubstring("the checker says equal")))
	})

	DescribeTable("has its failure shrunk to a few steps that replay", Serial, func(ctx context.Context, bug string, seed, most int, steady bool) {
		runner := flawed(bug)
		runner.Pipeline.Lacks = append(runner.Pipeline.Lacks, script.Restarts)
		schema := userfile.File{Text: "CREATE TABLE t (id INT PRIMARY KEY, n INT)"}
		ended, err := fuzz.Run(ctx, runner, fuzz.Options{Seed: uint64(seed), Schema: &schema, ShrinkTime: 5 * time.Minute, Dir: GinkgoT().TempDir()})
		Expect(err).NotTo(HaveOccurred())
		Expect(ended.Verdict).To(Equal(outcome.Failed), report(ended))
		Expect(ended.Fuzz.Statements).To(BeNumerically("<=", most), "%s", sure(os.ReadFile(ended.Fuzz.Replay)))

		replay := sure(scenarios.Load(ended.Fuzz.Replay))
		replayed := func() outcome.Verdict { return run(ctx, runner, replay).Verdict }
		if steady {
			Expect(replayed()).To(Equal(outcome.Failed))
		} else {
			Eventually(replayed, "1m").Should(Equal(outcome.Failed))
		}
		Expect(run(ctx, flawed(""), replay).Verdict).To(Equal(outcome.Passed))
	},
		Entry("a steady one", "drops deletes", 3, 8, true),
		Entry("a race", "loses writes during the snapshot", 1, 8, false),
	)

	It("fails as never caught up when it does nothing, and is given up", func(ctx context.Context) {
		runner := piped(write("idle.yaml", "start: sleep 600\nlogs: echo nothing to do\ntimeout: 300ms"))
		ended := run(ctx, runner, builtin("basics/composite-key", "basics/key-update", "basics/transactions"))
		Expect(ended.Verdict).To(Equal(outcome.Failed))
		Expect(ended.Scenarios[:2]).To(HaveEach(HaveField("Failure.Kind", outcome.NeverCaughtUp)))
		Expect(ended.Scenarios[2].Verdict).To(Equal(outcome.Skipped))
	})

	It("fails at once when its command does, with the logs", func(ctx context.Context) {
		runner := piped(write("bad.yaml", "start: echo no licence >&2; exit 3\nlogs: echo see above\ntimeout: "+time.Hour.String()))
		ended := run(ctx, runner, builtin("basics/key-update")).Scenarios[0]
		Expect(ended.Failure.Kind).To(Equal(outcome.SyncStopped))
		Expect(ended.Log).To(Equal("no licence\nsee above\n"))
	})

	It("is handed the servers' TLS settings, and its log shows their password in no spelling", func(ctx context.Context) {
		const password = "it's h@nter2"
		admin := mysqltest.NewDatabase(mysql.Servers.Target)
		admin.Exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY %q; GRANT ALL ON *.* TO %[1]s", admin.Name, password))
		DeferCleanup(func() { admin.Exec("DROP USER " + admin.Name) })
		login := mysql.Servers.Target.Endpoint
		login.User, login.Password, login.TLS = admin.Name, password, conn.TLS{Mode: conn.TLSDisabled, CA: "ca.pem"}
		runner := piped(write("p.yaml", `start: env | grep ^ROWTALLY_TARGET; cat "$ROWTALLY_JOB"; exit 1`))
		runner.Servers.Target = servers.Named(login)
		Expect(run(ctx, runner, builtin("basics/key-update")).Scenarios[0].Log).To(And(
			ContainSubstring("'password' = '***'"), Not(ContainSubstring("nter2")), ContainSubstring("?sslMode=DISABLED'"), ContainSubstring("ssl-ca=/")))
	})

	It("is spared what it does not claim", func(ctx context.Context) {
		ended := run(ctx, piped(write("p.yaml", "start: exit 1\nlacks: [keyless]")), builtin("basics/identical-rows", "modes/always"))
		Expect(ended.Scenarios).To(HaveExactElements(HaveField("Reason", ContainSubstring("keyless")), HaveField("Reason", ContainSubstring("own engine"))))
	})

	It("survives no fault of a link that it does not use", func(ctx context.Context) {
		scenario := load(oneRow + "steps: [start, stall: source, resume, expect-synced]")
		runner := flawed("")
		runner.Pipeline.Lacks = nil
		linked := run(ctx, runner, scenario)
		Expect(linked.Verdict).To(Equal(outcome.Passed), report(linked))

		_, port, _ := net.SplitHostPort(mysql.Servers.Source.Endpoint.Address)
		runner.Pipeline.Start = `sed -i.bak "s/'$ROWTALLY_SOURCE_PORT'/'` + port + `'/" "$ROWTALLY_JOB"; ` + runner.Pipeline.Start
		direct := run(ctx, runner, scenario)
		Expect(direct.Verdict).To(Equal(outcome.Inconclusive), report(direct))
		Expect(direct.Scenarios[0].Failure.Message).To(ContainSubstring("does not reach the source by the address"))
	})

	It("is kept off named servers if it reconfigures them", func(ctx context.Context) {
		runner := piped("pipeline/examples/replication.yaml")
		runner.Servers.Target = servers.Named(runner.Servers.Target.Endpoint)
		_, err := runner.Run(ctx, nil)
		Expect(err).To(MatchError(ContainSubstring("only on throwaway ones")))
	})

	It("can be MySQL's own replication", Serial, func(ctx context.Context) {
		base := mysqltest.NewDatabase(mysql.Servers.Source).Rows("SELECT @@basedir")[0]
		cache, err := os.UserCacheDir()
		Expect(err).NotTo(HaveOccurred())
		// Of the servers that Rowtally installs, only 5.7 comes with a client.
		dirs := []string{filepath.Join(base, "bin"), os.Getenv("PATH"), filepath.Join(cache, "rowtally", "mysql-5.7", "bin")}
		GinkgoT().Setenv("PATH", strings.Join(dirs, string(os.PathListSeparator)))
		// Docker alone gives no client, and that of 5.7 cannot log in to 8.x.
		version, err := exec.Command("mysql", "--version").Output()
		unfit := err != nil || (strings.Contains(string(version), "Distrib 5.") && strings.HasPrefix(mysql.Servers.Target.Version, "8"))
		if unfit && os.Getenv("CI") == "" {
			Skip("the example needs a mysql client on PATH that can log in to the target")
		}
		ended := run(ctx, piped("pipeline/examples/replication.yaml"), builtin("basics/exact-values", "basics/identical-rows", "faults/kill"))
		Expect(ended.Count(outcome.Passed)).To(Equal(3), report(ended))
	})

	It("has a Flink template that can be read", func() {
		Expect(piped("pipeline/examples/flink.yaml").Pipeline.Claims(script.LinkFaults)).To(BeFalse())
	})
})
