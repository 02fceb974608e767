package main_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

const people = `CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), score INT);
	INSERT INTO people VALUES (1, 'Ada', 1), (2, 'Bo', 2), (3, 'Cy', 3)`

// films has what makes Sakila hard: cascades, a trigger, a view, ENUM, SET and an automatic TIMESTAMP.
const films = `
CREATE TABLE actor (actor_id SMALLINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, first_name VARCHAR(45) NOT NULL,
	last_update TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP);
CREATE TABLE part (actor_id SMALLINT UNSIGNED, title VARCHAR(40), size ENUM('lead', 'extra'), tags SET('a', 'b'), fee DECIMAL(5, 2),
	PRIMARY KEY (actor_id, title), FOREIGN KEY (actor_id) REFERENCES actor (actor_id) ON UPDATE CASCADE);
CREATE TABLE part_text (title VARCHAR(40), FULLTEXT (title));
CREATE TRIGGER part_added AFTER INSERT ON part FOR EACH ROW INSERT INTO part_text VALUES (NEW.title);
CREATE VIEW names AS SELECT first_name FROM actor;
INSERT INTO actor (first_name) VALUES ('PENELOPE'), ('OTTO');
INSERT INTO part VALUES (1, 'Dawn', 'lead', 'a,b', 9.99), (2, 'Dawn', 'extra', '', 0)`

// loadFilms loads Sakila from the folder in ROWTALLY_SAKILA, or else a small schema of its kind.
func loadFilms(db *mysqltest.Database) {
	folder := os.Getenv("ROWTALLY_SAKILA")
	if folder == "" {
		db.Exec(films)
		return
	}
	for _, part := range []string{"*schema.sql", "*data.sql"} {
		files, err := filepath.Glob(filepath.Join(folder, part))
		Expect(err).NotTo(HaveOccurred())
		Expect(files).To(HaveLen(1))
		script := regexp.MustCompile(`\bsakila\b`).ReplaceAllString(contents(files[0]), db.Name)
		for _, section := range regexp.MustCompile(`(?m)^DELIMITER `).Split("; \n"+script, -1) {
			delimiter, section, _ := strings.Cut(section, "\n")
			for statement := range strings.SplitSeq(section, strings.TrimSpace(delimiter)+"\n") {
				if strings.TrimSpace(statement) != "" {
					db.Exec(statement)
				}
			}
		}
	}
}

func hostAndPort(db *mysqltest.Database) string {
	host, port, _ := net.SplitHostPort(db.Endpoint.Address)
	return fmt.Sprintf("'hostname' = '%s', 'port' = '%s', %s", host, port, login(db))
}

func login(db *mysqltest.Database) string {
	return fmt.Sprintf("'username' = '%s', 'password' = '%s'", db.Endpoint.User, string(db.Endpoint.Password))
}

func jdbcURL(db *mysqltest.Database) string {
	return "jdbc:mysql://" + db.Endpoint.Address + "/" + db.Name
}

var _ = Describe("sync", func() {
	It("copies a film database and proves it, twice; then one changed letter is found and repaired", func() {
		dbs := newDatabases()
		loadFilms(dbs.source)
		rowtally(0, dbs.args("preflight")...)
		rowtally(0, dbs.args("sync", "--verify")...)
		Expect(rowtally(0, dbs.args("sync", "--verify", "--format=json")...).document().Verdict).To(Equal(reports.Equal))

		dbs.target.Exec("UPDATE actor SET first_name = 'PENELOPe', last_update = last_update WHERE actor_id = 1")
		out := rowtally(1, dbs.args("verify")...).stdout
		Expect(out).To(And(ContainSubstring(".actor"), MatchRegexp(`actor_id\W+1\b`), ContainSubstring("first_name"), ContainSubstring("PENELOPE"), ContainSubstring("PENELOPe")))
		Expect(rowtally(1, dbs.args("verify", "--tables=actor", "--no-values")...).stdout).NotTo(ContainSubstring("PENELOP"))

		dbs.target.Exec(rowtally(1, dbs.args("repair", "--tables=actor")...).stdout)
		rowtally(0, dbs.args("verify")...)
	})

	It("gives an exact verdict while the source is being written", func() {
		dbs := newDatabases(people)
		ctx, stop := context.WithCancel(context.Background())
		var writer sync.WaitGroup
		writer.Go(func() {
			for ctx.Err() == nil {
				_, _ = dbs.source.DB.ExecContext(ctx, "UPDATE people SET score = score + 1")
			}
		})
		defer writer.Wait()
		defer stop()
		rowtally(0, dbs.args("sync", "--verify")...)
		rowtally(0, dbs.args("sync", "--verify")...)
		Expect(dbs.target.Rows("SELECT MIN(score) > 1 FROM people")).To(ConsistOf("1"))
		dbs.target.Exec("INSERT INTO people VALUES (9, 'stray', 0)")
		Expect(rowtally(1, dbs.args("sync", "--verify")...).stdout).To(ContainSubstring("stray"))
	})

	It("verifies after a mode that does not follow", func() {
		dbs := newDatabases(people)
		rowtally(0, dbs.args("sync", "--verify", "--snapshot-mode=snapshot")...)
		dbs.source.Exec("DELETE FROM people WHERE id = 1")
		rowtally(1, dbs.args("sync", "--verify", "--snapshot-mode=snapshot")...)
	})

	It("runs until it is told to stop, and shows its state meanwhile", func() {
		dbs := newDatabases(people)
		Expect(rowtally(2, dbs.args("status", "--wait=300ms")...).stderr).To(ContainSubstring("did not catch up"))
		run := start(dbs.args("sync", "--metrics-address=127.0.0.1:0", "--log-format=json")...)
		Eventually(run.Err).Should(gbytes.Say(`"address":"[\d.:]+"`))
		address := regexp.MustCompile(`"address":"([\d.:]+)"`).FindSubmatch(run.Err.Contents())[1]
		get := func(path string) (string, error) {
			response, err := http.Get("http://" + string(address) + path)
			if err != nil {
				return "", err
			}
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			return fmt.Sprint(response.StatusCode, " ", string(body)), err
		}
		Eventually(get).WithArguments("/readyz").Should(Equal("200 following\n"))
		Expect(get("/healthz")).To(HavePrefix("200"))

		dbs.source.Exec("INSERT INTO people VALUES (4, 'Di', 4)")
		rowtally(0, dbs.args("status", "--wait=1m")...)
		Expect(dbs.target.Rows("SELECT COUNT(*) FROM people")).To(ConsistOf("4"))
		Eventually(get).WithArguments("/metrics").Should(And(
			ContainSubstring(`rowtally_phase{phase="following"} 1`), MatchRegexp(`rowtally_rows\{.*people"\} 4`),
			MatchRegexp(`rowtally_changes_total\{.*\} 1`), ContainSubstring("rowtally_lag_seconds"), ContainSubstring("rowtally_retries_total")))

		Eventually(run.Terminate()).Should(gexec.Exit(0))
		for line := range strings.Lines(string(run.Err.Contents())) {
			Expect(line).To(MatchRegexp(`^\{"time":.*\}\n$`))
		}
	})

	It("forgets its progress on reset, and then refuses the rows that stayed", func() {
		dbs := newDatabases(people)
		rowtally(0, dbs.args("sync", "--once")...)
		Expect(rowtally(0, dbs.args("status", "--format=json")...).document().Status.Tables).To(ConsistOf(HaveField("Rows", int64(3))))
		rowtally(0, dbs.args("reset")...)
		Expect(rowtally(2, dbs.args("sync", "--once")...).stderr).To(ContainSubstring("--existing"))
		rowtally(0, dbs.args("sync", "--verify", "--existing=truncate")...)
	})

	It("runs a Flink script that keeps a keyless table beside itself under a composite key", func() {
		db := newDatabases("CREATE TABLE user (id INT, name VARCHAR(9)); INSERT INTO user VALUES (1, 'a'), (1, 'b'), (1, 'b')").source
		script := saved("job.sql", fmt.Sprintf(`
			CREATE TABLE src (id INT, name STRING) WITH ('connector' = 'mysql-cdc', %s, 'database-name' = '%s', 'table-name' = 'user',
				'debezium.snapshot.mode' = 'initial', 'scan.incremental.snapshot.enabled' = 'false', 'scan.incremental.snapshot.chunk.key-column' = 'id');
			CREATE TABLE dst (id INT, name STRING, PRIMARY KEY (id, name) NOT ENFORCED) WITH ('connector' = 'jdbc',
				'driver' = 'com.mysql.cj.jdbc.Driver', 'url' = '%s?rewriteBatchedStatements=true', %s, 'table-name' = 'user_new');
			insert into dst select id, name from src`, hostAndPort(db), db.Name, jdbcURL(db), login(db)))
		Expect(rowtally(0, "preflight", script).stdout).To(ContainSubstring("rewriteBatchedStatements"))
		rowtally(0, "sync", script, "--verify")
		rowtally(0, "sync", script, "--verify")
		Expect(db.Rows("SELECT * FROM user_new")).To(ConsistOf("1|a", "1|b"))
	})

	It("runs a Flink script that reads a catalog's table into a keyed sink", func() {
		dbs := newDatabases("CREATE TABLE marks (id INT, name VARCHAR(9), score INT); INSERT INTO marks VALUES (1, 'a', 80), (2, 'b', 85)")
		dbs.target.Exec("CREATE TABLE latest (id INT PRIMARY KEY, name VARCHAR(10), score INT)")
		script := saved("job.sql", fmt.Sprintf(`
			CREATE CATALOG live WITH ('type' = 'mysql', %s);
			CREATE TABLE sink (id INT, name varchar(10), score INT, PRIMARY KEY (id)) WITH ('connector' = 'rds', 'tableName' = 'latest', 'url' = '%s', %s);
			INSERT INTO sink SELECT * FROM live.%s.marks /*+ OPTIONS('server-id'='6000-6018', 'scan.incremental.snapshot.enabled'='false') */;`,
			hostAndPort(dbs.source), jdbcURL(dbs.target), login(dbs.target), dbs.source.Name))
		rowtally(0, "sync", script, "--verify")
		dbs.source.Exec("INSERT INTO marks VALUES (1, 'a', 66); DELETE FROM marks WHERE id = 2")
		rowtally(0, "sync", script, "--verify")
		Expect(dbs.target.Rows("SELECT * FROM latest")).To(ConsistOf("1|a|66"))
	})

	It("runs a pipeline file that merges two databases", func() {
		dbs := newDatabases(people)
		second := mysqltest.NewDatabase(mysqltest.Pair().Source)
		second.Exec(people, "UPDATE people SET id = id + 10")
		block := func(db *mysqltest.Database) string {
			return "type: mysql, " + strings.ReplaceAll(hostAndPort(db), " = ", ": ")
		}
		pipeline := saved("job.yaml", fmt.Sprintf("source: {%s, tables: '%s.people, %s.peo\\.*'}\nsink: {%s}\n"+
			"route:\n- source-table: \\.*.people\n  sink-table: %s.everyone\ntransform:\n- source-table: \\.*.people\n  projection: id, name AS called\n",
			block(dbs.source), dbs.source.Name, second.Name, block(dbs.target), dbs.target.Name))
		rowtally(0, "sync", pipeline, "--verify")
		Expect(dbs.target.Rows("SELECT id, called FROM everyone")).To(ConsistOf("1|Ada", "2|Bo", "3|Cy", "11|Ada", "12|Bo", "13|Cy"))
	})
})
