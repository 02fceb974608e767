package engine_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var (
	lasting = regexp.MustCompile(`COMMIT$|(ALTER|RENAME|TRUNCATE|DROP|CREATE) TABLE`)
	counts  = regexp.MustCompile(`\b\d+\b`)
)

// sweep syncs once, dying before and after every statement that leaves a trace
// on the target. It calls between after each death, and returns their number.
func sweep(ctx context.Context, j job.Job, between func(death int)) int {
	GinkgoHelper()
	seen, adopted := map[string]int{}, false
	tap := newTap(j.Target, func(statement string) fate {
		if !lasting.MatchString(statement) {
			return pass
		}
		key := counts.ReplaceAllString(statement, "")
		if !adopted && strings.HasSuffix(statement, "COMMIT") {
			key, adopted = "the first commit of a run", true
		}
		if strings.Contains(key, "`ranges` (") {
			key = regexp.MustCompile(`(?s);INSERT INTO \S+pairs.*`).ReplaceAllString(key, "") // the position differs each time
		} else if between != nil {
			key = regexp.MustCompile(`X'\w*'`).ReplaceAllString(key, "")
		}
		seen[key]++
		return map[int]fate{1: dieBefore, 2: dieAfter}[seen[key]]
	})
	j.Target, j.MaxRetries = tap.Endpoint, -1
	for deaths := 0; ; deaths++ {
		_, err := once(ctx, j)
		if !tap.struck() {
			Expect(err).NotTo(HaveOccurred())
			return deaths
		}
		Expect(deaths).To(BeNumerically("<", 1000), "no progress")
		tap.revive()
		if adopted = false; between != nil {
			between(deaths)
		}
	}
}

var _ = Describe("A sync that dies", func() {
	var source, target *mysqltest.Database
	BeforeEach(func() { source, target = mysqltest.Databases() })

	It("loses and doubles nothing anywhere in a copy, while rows move between its chunks", func(ctx SpecContext) {
		source.Exec(`CREATE TABLE loose (k INT, n INT, KEY (k), KEY (n));
			CREATE TABLE words (k VARCHAR(8) PRIMARY KEY, n INT, KEY (n));
			CREATE TABLE heap (n INT);
			INSERT INTO loose SELECT IF(n % 50, n DIV 3, NULL), n % 4 FROM ` + numbers(21000) + `;
			INSERT INTO words SELECT CONCAT(ELT(1 + n % 3, 'a', 'B', 'c'), n), n FROM ` + numbers(21000) + `;
			INSERT INTO heap VALUES (1), (1);
			ANALYZE TABLE loose, words`)
		j := jobOf(source, target, job.Snapshot{ChunkSize: 6000})
		j.Threads = 2
		deaths := sweep(ctx, j, func(death int) {
			source.Exec(fmt.Sprintf(`UPDATE loose SET k = 7000 - k WHERE k IN (%d, %d) LIMIT 4;
				DELETE FROM loose WHERE k IS NULL LIMIT 1;
				UPDATE words SET k = CONCAT(ELT(1 + n %% 3, 'C', 'A', 'b'), n) WHERE n IN (%[1]d, %[2]d);
				INSERT INTO heap VALUES (%[1]d)`, death, 6000+death))
		})
		Expect(deaths).To(BeNumerically(">", 25))
		expectMirror(source, target)
		for _, table := range []string{"loose", "words"} {
			const indexes = "SELECT index_name, column_name FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = '%s'"
			Expect(target.Rows(fmt.Sprintf(indexes, table))).To(ConsistOf(source.Rows(fmt.Sprintf(indexes, table))))
		}
	})

	It("applies each schema change once, whichever side of it it dies on", func(ctx SpecContext) {
		source.Exec(`CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT);
			CREATE TABLE blue (n INT); CREATE TABLE green (n INT); CREATE TABLE jot (n INT); CREATE TABLE doomed (n INT);
			INSERT INTO t VALUES (1, 1, 2); INSERT INTO blue VALUES (1); INSERT INTO green VALUES (2); INSERT INTO jot VALUES (3)`)
		j := jobOf(source, target, job.Snapshot{})
		mustOnce(ctx, j)
		source.Exec(`ALTER TABLE t ADD c INT DEFAULT 3; INSERT INTO t VALUES (2, 4, 5, 6);
			ALTER TABLE t CHANGE a b INT, CHANGE b a INT; UPDATE t SET a = 9 WHERE id = 2;
			RENAME TABLE blue TO via, green TO blue, via TO green; INSERT INTO blue VALUES (4);
			TRUNCATE jot; INSERT INTO jot VALUES (5);
			DROP TABLE doomed;
			ALTER TABLE t ADD serial INT AUTO_INCREMENT UNIQUE; DELETE FROM t WHERE id = 1`)
		Expect(sweep(ctx, j, nil)).To(BeNumerically(">", 30))
		expectMirror(source, target)
	})

	It("keeps hidden rows through a schema change", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (id INT, name CHAR(1)); INSERT INTO t VALUES (1, 'a'), (1, 'b')")
		j := jobOf(source, target, job.Snapshot{})
		j.Flows[0].UpsertKeys = map[string][]string{"t": {"id"}}
		Expect(mustOnce(ctx, j).Tables[0].Hidden).To(BeEquivalentTo(1))
		source.Exec("ALTER TABLE t ADD n INT DEFAULT 7 FIRST; DELETE FROM t WHERE name = 'b'")
		Expect(sweep(ctx, j, nil)).To(BeNumerically(">", 5))
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("7|1|a"))
	})

	It("clears away the tables that a crash of a 5.7 target left half created, or names their file", func(ctx SpecContext) {
		target := mysqltest.NewDatabase(mysqltest.Private("--secure-file-priv="))
		if target.Rows("SELECT @@version >= '8'")[0] == "1" {
			Skip("8.x creates a table atomically")
		}
		source.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
		target.Exec(`CREATE DATABASE rowtally; CREATE TABLE rowtally.model (file BLOB);
			LOAD DATA INFILE './rowtally/model.frm' INTO TABLE rowtally.model CHARACTER SET binary FIELDS TERMINATED BY 'never' ESCAPED BY '' LINES TERMINATED BY 'nor this'`)
		folder := target.Rows("SELECT @@datadir")[0]
		for _, orphan := range []string{"rowtally/live_rows", target.Name + "/t"} {
			target.Exec(fmt.Sprintf("SELECT file FROM rowtally.model INTO DUMPFILE '%s/%s.frm'", folder, orphan))
		}
		j := jobOf(source, target, job.Snapshot{})
		mustOnce(ctx, j)
		expectMirror(source, target)

		source.Exec("CREATE TABLE u (n INT)")
		target.Exec(fmt.Sprintf("SELECT 'stray' INTO DUMPFILE '%s/%s/u.ibd'", folder, target.Name))
		Expect(failure(ctx, j)).To(MatchError(ContainSubstring("has left its file u.ibd behind")))
	})

	It("resumes a copy from its finished chunks", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t SELECT n FROM " + numbers(1000))
		j := jobOf(source, target, job.Snapshot{ChunkSize: 100})
		chunks := 0
		tap := newTap(j.Target, func(statement string) fate {
			if strings.Contains(statement, "`ranges` (") {
				if chunks++; chunks == 4 {
					return dieBefore
				}
			}
			return pass
		})
		dying := j
		dying.Target, dying.MaxRetries = tap.Endpoint, -1
		Expect(failure(ctx, dying)).To(HaveOccurred())
		Expect(mustOnce(ctx, j).Tables[0].Copied).To(BeEquivalentTo(700))
		expectMirror(source, target)
	})

	It("retries a commit whose answer was lost without applying it twice", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (n INT)")
		j := jobOf(source, target, job.Snapshot{})
		tap := newTap(j.Target, onceAt("row_count=row_count.*COMMIT$", dieAfter))
		j.Target = tap.Endpoint
		sync := start(j)
		sync.catchUp(ctx)
		source.Exec("INSERT INTO t VALUES (1)")
		Eventually(tap.struck).Should(BeTrue())
		Eventually(func() int { return sync.report().Retries }).ShouldNot(BeZero())
		tap.revive()
		source.Exec("INSERT INTO t VALUES (2)")
		sync.catchUp(ctx)
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1", "2"))
	})

	It("is replaced by a standby when it is paused in a batch, and writes nothing when it wakes", func(ctx SpecContext) {
		source.Exec("CREATE TABLE t (n INT)")
		j := jobOf(source, target, job.Snapshot{})
		tap := newTap(j.Target, onceAt("INSERT INTO \\S+`t` ", freezeAfter))
		tapped := j
		tapped.Target = tap.Endpoint
		first := start(tapped)
		first.catchUp(ctx)
		second := start(j)
		Eventually(second.phase).Should(Equal(status.Standby))

		source.Exec("INSERT INTO t VALUES (1)")
		Eventually(second.phase).Should(Equal(status.Following))
		tap.revive()
		Eventually(first.phase).Should(Equal(status.Standby))
		second.catchUp(ctx)
		Expect(target.Rows("SELECT * FROM t")).To(ConsistOf("1"))
	})
})
