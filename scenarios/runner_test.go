package scenarios_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/fuzz"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

const oneRow = "source: CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, 'a')\n"

var _ = Describe("The runner", func() {
	DescribeTable("does not pass a check that is wrong",
		func(ctx context.Context, steps string, verdict outcome.Verdict, kind outcome.FailureKind, message string) {
			ended := run(ctx, mysql.Runner, load(oneRow+"steps: ["+steps+"]"))
			Expect(ended.Verdict).To(Equal(verdict), report(ended))
			Expect(ended.Scenarios[0].Failure).To(And(HaveField("Kind", kind), HaveField("Line", 2), HaveField("Message", ContainSubstring(message))))
		},
		Entry("another letter case", "once, expect: {t: [[1, A]]}", outcome.Failed, outcome.WrongRows, "not found: 1 of 1"),
		Entry("a row twice", "once, expect: {t: [[1, a], [1, a]]}", outcome.Failed, outcome.WrongRows, "not found: 1 of 2"),
		Entry("no rows", "once, expect: {t: []}", outcome.Failed, outcome.WrongRows, "not expected: 1 of 1"),
		Entry("too few values", "once, expect: {t: [[1]]}", outcome.Failed, outcome.WrongRows, "2 columns"),
		Entry("NULL for the word", `expect-query: {sql: "SELECT 'NULL'", rows: [[null]]}`, outcome.Failed, outcome.WrongRows, "not found"),
		Entry("a verdict", "once, verify: different", outcome.Failed, outcome.WrongVerdict, "says equal"),
		Entry("a kind of difference", "once, target: DELETE FROM t, verify: {extra: 1}", outcome.Failed, outcome.WrongVerdict, "missing: 1"),
		Entry("an error that never comes", "expect-error: boom", outcome.Failed, outcome.WrongError, "caught up"),
		Entry("another error", "expect-error: {text: boom, flags: --tables nope}", outcome.Failed, outcome.WrongError, "nope"),
		Entry("a sync that stops", "start: --tables nope, verify: equal", outcome.Failed, outcome.SyncStopped, "nope"),
		Entry("SQL with a typo", "source: SELECT 1; SELEC 2, verify: equal", outcome.Inconclusive, outcome.CouldNotRun, "SELEC 2"),
	)

	DescribeTable("gives up on SQL that does not end", func(ctx context.Context, step string) {
		ended := run(ctx, mysql.Runner, load(oneRow+"timeout: 100ms\nsteps: ["+step+", verify: equal]"))
		Expect(ended.Scenarios[0].Failure).To(And(HaveField("Kind", outcome.CouldNotRun), HaveField("Message", ContainSubstring("still running after 100ms"))))
	},
		Entry("a step", "source: DO SLEEP(600)"),
		Entry("a query", "expect-query: {sql: SELECT SLEEP(600), rows: [[0]]}"),
	)

	It("shows the place, both sets of rows and the sync's log", func(ctx context.Context) {
		text := report(run(ctx, mysql.Runner, load(oneRow+"steps:\n  - start\n  - expect: {t: [[1, wanted]]}")))
		Expect(text).To(And(ContainSubstring("s.yaml:4"), ContainSubstring("wanted"), ContainSubstring("level=INFO")))
	})

	It("reads floats, bytes and padded numbers as MySQL prints them", func(ctx context.Context) {
		ended := run(ctx, mysql.Runner, load(`
source: CREATE TABLE t (f FLOAT, d DOUBLE, b VARBINARY(2), z INT(4) ZEROFILL, s TEXT); INSERT INTO t VALUES (1e6, 1e21, X'00FF', 7, '0x41')
steps: [expect-query: {side: source, sql: SELECT * FROM t, rows: [[1000000, 1e21, 0x00FF, 0007, 0x41]]}]`))
		Expect(ended.Verdict).To(Equal(outcome.Passed), report(ended))
	})

	It("takes a script written for the mysql client", func(ctx context.Context) {
		ended := run(ctx, mysql.Runner, load(`
source: |
  CREATE TABLE t (n INT);
  DELIMITER //
  CREATE TRIGGER twice BEFORE INSERT ON t FOR EACH ROW BEGIN
    SET NEW.n = NEW.n * 2;
  END //
  DELIMITER ;
  INSERT INTO t VALUES (21);
steps: [expect-query: {side: source, sql: SELECT n FROM t, rows: [[42]]}]`))
		Expect(ended.Verdict).To(Equal(outcome.Passed), report(ended))
	})

	Describe("on tables that may refuse a workload's rows", func() {
		const tables = `
source: |
  CREATE TABLE parent (a INT, b VARCHAR(9), PRIMARY KEY (a, b));
  CREATE TABLE child (a INT NOT NULL, b VARCHAR(9) NOT NULL, FOREIGN KEY (a, b) REFERENCES parent (a, b));
  CREATE TABLE lost (id INT PRIMARY KEY);
  CREATE TABLE orphan (id INT NOT NULL, FOREIGN KEY (id) REFERENCES lost (id));
`
		play := func(ctx context.Context, workload string) outcome.Run {
			return run(ctx, mysql.Runner, load(tables+"steps: [workload: "+workload+", once, expect-synced]"))
		}

		It("meets a foreign key of two columns, and names the table that stayed empty", func(ctx context.Context) {
			ended := play(ctx, "{rows: 5, changes: 0, tables: [parent, child, orphan]}")
			Expect(ended.Scenarios[0]).To(And(HaveField("Verdict", outcome.Passed), HaveField("Unwritten", ConsistOf("orphan"))), report(ended))
			Expect(ended.Scenarios[0].Changes).To(BeNumerically("<=", 10))
			Expect(report(ended)).To(ContainSubstring("changed no row of orphan"))
		})

		It("does not pass a workload that changed nothing", func(ctx context.Context) {
			ended := play(ctx, "{changes: 5, tables: orphan}")
			Expect(ended.Verdict).To(Equal(outcome.Inconclusive), report(ended))
			Expect(ended.Scenarios[0].Failure.Message).To(ContainSubstring("changed no row"))
		})
	})

	It("knows the newest row under a step's own key, beside DDL on another table", func(ctx context.Context) {
		ended := run(ctx, mysql.Runner, load(`
source: CREATE TABLE t (k INT, v INT)
steps:
  - start: --upsert-key t=k
  - source: CREATE TABLE other (n INT); INSERT INTO t VALUES (1, 10); INSERT INTO t VALUES (1, 20)
  - expect-synced
  - target: UPDATE t SET v = 10
  - expect-synced`))
		Expect(ended.Scenarios[0].Failure).To(And(HaveField("Line", 8), HaveField("Message", ContainSubstring("newest row"))), report(ended))
	})

	It("cannot run a job that names an unknown table", func(ctx context.Context) {
		ended := run(ctx, mysql.Runner, load(oneRow+"job: --tables nope\nsteps: [start, verify: equal]"))
		Expect(ended.Scenarios[0].Failure).To(And(HaveField("Kind", outcome.CouldNotRun), HaveField("Line", 2), HaveField("Message", ContainSubstring("nope"))))
	})

	It("skips what would disturb a named server, and then proves nothing", func(ctx context.Context) {
		named := servers.Named(mysql.Servers.Source.Endpoint)
		ended := run(ctx, scenarios.Runner{Servers: servers.Pair{Source: named, Target: named}}, load(oneRow+"steps: [source: SET GLOBAL read_only = 1, verify: equal]"))
		Expect(ended.Scenarios[0]).To(And(HaveField("Verdict", outcome.Skipped), HaveField("Reason", HavePrefix("the SQL at line 2 would disturb the whole server"))))
		Expect(ended.Verdict).To(Equal(outcome.Inconclusive))
	})

	It("leaves the servers as they were, after a failure too", Serial, func(ctx context.Context) {
		db := mysqltest.NewDatabase(mysql.Servers.Source)
		state := func() []string {
			return slices.Concat(db.Rows("SHOW DATABASES"), db.Rows("SELECT @@global.sql_mode, @@global.max_allowed_packet"), db.Rows("XA RECOVER"))
		}
		before := state()
		ended := run(ctx, mysql.Runner, load(oneRow+`
needs: {source-settings: {max_allowed_packet: 2097152}}
steps:
  - expect-query: {side: source, sql: SELECT @@max_allowed_packet, rows: [[2097152]]}
  - source: CREATE DATABASE ${ROWTALLY_SOURCE_DATABASE}_more; SET GLOBAL sql_mode = ''
  - source: XA START 'x'; DELETE FROM t; XA END 'x'; XA PREPARE 'x'
  - expect: {t: []}`))
		Expect(ended.Scenarios[0].Failure).To(HaveField("Line", 8), report(ended))
		Expect(state()).To(Equal(before))
	})

	It("gives each scenario to exactly one shard, in whatever order they come", func(ctx context.Context) {
		var all []script.Scenario
		for i := range 5 {
			all = append(all, load(fmt.Sprintf("name: s%d\nneeds: {source: < 5.0}\nsteps: [verify: equal]", i))...)
		}
		var names, selections []string
		for index := 1; index <= 3; index++ {
			slices.Reverse(all)
			ended := run(ctx, scenarios.Runner{Servers: mysql.Servers, Shard: result.Shard{Index: index, Count: 3}}, all)
			for _, s := range ended.Scenarios {
				Expect(s.Reason).To(ContainSubstring("< 5.0"))
				names = append(names, s.Name)
			}
			selections = append(selections, ended.Selection)
		}
		Expect(names).To(ConsistOf("s0", "s1", "s2", "s3", "s4"))
		Expect(selections).To(HaveEach(selections[0]))
	})
})

var _ = Describe("Load", func() {
	It("finds a typo in a job before anything runs", func() {
		Expect(scenarios.Load(write("s.yaml", "steps:\n- start: --snapshot-mode initiall\n- verify: equal"))).Error().
			To(MatchError(And(ContainSubstring("s.yaml:2:3"), ContainSubstring("initial"))))
	})

	It("keeps a job inside the scenario's databases", func() {
		const steps = "\nsteps: [verify: equal]"
		Expect(scenarios.Load(write("s.yaml", "job: --rename t=shop.t"+steps))).Error().To(MatchError(ContainSubstring(`s.yaml:1:6: --rename: "shop" is not`)))
		load("job: --rename t=${ROWTALLY_TARGET_DATABASE}_shop.t" + steps)
	})

	DescribeTable("names a file of another kind", func(name, text, message string) {
		Expect(scenarios.Load(write(name, text))).Error().To(MatchError(ContainSubstring(name + message)))
	},
		Entry(nil, "job.sql", "INSERT INTO a SELECT * FROM b", " is a job"),
		Entry(nil, "job.yaml", "source: {type: mysql}\nsink: {type: mysql}", " is a job"),
		Entry(nil, "cdc.yaml", "start: my-cdc", " is a pipeline file"),
	)

	It("refuses a folder whose only files are hidden", func() {
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(filepath.Join(dir, ".github"), os.DirFS("suite/controls"))).To(Succeed())
		Expect(scenarios.Load(dir)).Error().To(MatchError(ContainSubstring("no .yaml")))
	})
})

var _ = It("Fuzzing refuses a schema that enters a database of its own", func(ctx context.Context) {
	schema := userfile.File{Name: "dump.sql", Text: "-- a dump\nUSE `shop`;\nCREATE TABLE t (n INT);"}
	Expect(fuzz.Run(ctx, mysql.Runner, fuzz.Options{Schema: &schema})).Error().To(MatchError(HavePrefix("dump.sql: remove \"USE `shop`\"")))
})

var _ = DescribeTable("The engine survives a round of fuzzing", Serial, func(ctx context.Context, seed int) {
	ended, err := fuzz.Run(ctx, mysql.Runner, fuzz.Options{Seed: uint64(seed), Dir: GinkgoT().TempDir()})
	Expect(err).NotTo(HaveOccurred())
	Expect(ended.Verdict).To(Equal(outcome.Passed), report(ended))
	Expect(ended.Fuzz.Changes).To(BeNumerically(">", 100))
	Expect(ended.Fuzz.Faults).To(BeNumerically(">", 0))
}, Entry(nil, 1), Entry(nil, 2))
