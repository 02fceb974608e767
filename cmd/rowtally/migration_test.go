package main_test

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// loadSakila loads the real one from the folder in ROWTALLY_SAKILA, or else a small likeness.
func loadSakila(db *mysqltest.Database) {
	GinkgoHelper()
	files := []string{"testdata/small-sakila.sql"}
	if folder := os.Getenv("ROWTALLY_SAKILA"); folder != "" {
		files = nil
		for _, pattern := range []string{"*schema.sql", "*data.sql"} {
			found, _ := filepath.Glob(filepath.Join(folder, pattern))
			Expect(found).To(HaveLen(1), "%s in ROWTALLY_SAKILA", pattern)
			files = append(files, found...)
		}
	}
	for _, file := range files {
		// DELIMITER is the client's; the server finds the end of a compound statement by itself.
		for section := range strings.SplitSeq("; "+contents(file), "\nDELIMITER ") {
			delimiter := strings.Fields(section)[0]
			db.Exec(strings.ReplaceAll(section[len(delimiter):], delimiter, ";") + "\nDO 0")
		}
	}
}

// rentFilms is the application. It fires a trigger and a cascade in each transaction, until the source refuses one.
func rentFilms(ctx context.Context, db *sql.DB, commits *atomic.Int64) error {
	for ; ; time.Sleep(10 * time.Millisecond) {
		_, err := db.ExecContext(ctx, `BEGIN;
			INSERT INTO sakila.film (title, language_id) VALUES (UUID(), 1);
			INSERT INTO sakila.film_actor (actor_id, film_id) VALUES (3, LAST_INSERT_ID());
			UPDATE sakila.film SET rental_rate = 0.01 + RAND() WHERE film_id = 2;
			UPDATE sakila.actor SET actor_id = 902 - actor_id WHERE actor_id IN (2, 900);
			COMMIT`)
		if err != nil {
			_, _ = db.ExecContext(ctx, "ROLLBACK")
			return err
		}
		commits.Add(1)
	}
}

// copyDefinitions runs each SHOW CREATE on the source, and what it shows on the target.
func copyDefinitions(ctx context.Context, source conn.Endpoint, target *mysqltest.Database, statements []string) {
	GinkgoHelper()
	db, err := conn.Open(ctx, source)
	Expect(err).NotTo(HaveOccurred())
	defer db.Close()
	Expect(statements).To(ContainElements(ContainSubstring("VIEW"), ContainSubstring("TRIGGER")))
	for _, statement := range statements {
		shown, err := db.Records(ctx, statement)
		Expect(err).NotTo(HaveOccurred())
		modes := slices.DeleteFunc(strings.Split(shown[0]["sql_mode"], ","), func(mode string) bool { return mode == "NO_AUTO_CREATE_USER" })
		kind := strings.ToLower(strings.Fields(statement)[2])
		target.Exec("USE sakila; SET sql_mode='"+strings.Join(modes, ",")+"'", cmp.Or(shown[0]["create "+kind], shown[0]["sql original statement"]))
	}
}

// shell is a reader's terminal, with the built binary on its PATH.
type shell struct {
	folder  string
	input   io.Writer
	session *gexec.Session
}

func openShell() shell {
	GinkgoHelper()
	cmd := exec.Command("sh")
	cmd.Dir, cmd.Env = GinkgoT().TempDir(), append(os.Environ(), "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	input, err := cmd.StdinPipe()
	Expect(err).NotTo(HaveOccurred())
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() {
		if CurrentSpecReport().Failed() {
			fmt.Fprintln(input, "kill -9 $!; cat sync.log")
		}
		fmt.Fprintln(input, "exit")
		session.Wait()
	})
	return shell{cmd.Dir, input, session}
}

// run expects the exit code that the line's comment names, or 0, and gives its stdout.
func (s shell) run(line string) string {
	GinkgoHelper()
	By(line)
	_, code, named := strings.Cut(line, "# exits ")
	if !named {
		code = "0"
	}
	before := len(s.session.Out.Contents())
	fmt.Fprintf(s.input, "%s\necho \"exit code $?.\"\n", line)
	Eventually(s.session.Out).Should(gbytes.Say(`exit code \d+\.\n`))
	output := string(s.session.Out.Contents()[before:])
	Expect(output).To(HaveSuffix("exit code %s.\n", code), line)
	return output
}

// expectShown holds the guide's sample of an output against the real one, but for the numbers.
func expectShown(sample, output string) {
	GinkgoHelper()
	numbers := regexp.MustCompile(`\d[\d,.]*( [KM]iB)?`)
	for line := range strings.SplitSeq(sample, "\n") {
		Expect(numbers.ReplaceAllString(output, "N")).To(ContainSubstring(numbers.ReplaceAllString(line, "N")))
	}
}

var _ = Describe("The migration guide", func() {
	It("takes Sakila from 5.7 to 8.4 under a running writer", func(ctx context.Context) {
		pair, err := servers.StartPair(ctx, servers.Options{Version: "5.7:8.4", Args: []string{"--sync-binlog=1"}})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(pair.Close)
		source, target := mysqltest.NewDatabase(pair.Source), mysqltest.NewDatabase(pair.Target)
		loadSakila(source)

		var commits atomic.Int64
		refused := make(chan error, 1)
		go func() { refused <- rentFilms(ctx, source.DB, &commits) }()

		const admin = "CREATE USER admin IDENTIFIED BY 'secret'; GRANT ALL ON *.* TO admin"
		source.Exec(admin)
		target.Exec(admin)

		guide := strings.NewReplacer("old-db:3306", pair.Source.Endpoint.Address, "new-db:3306", pair.Target.Endpoint.Address).
			Replace(contents("../../docs/migration.md"))
		terminal, output := openShell(), ""
		for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(guide, -1) {
			switch language, text := block[1], block[2]; {
			case language == "sh":
				for line := range strings.SplitSeq(text, "\n") {
					output = terminal.run(line)
				}
			case language == "text":
				expectShown(text, output)
			case strings.HasPrefix(text, "-- on the target\n"):
				target.Exec(text)
			case strings.HasPrefix(text, "-- on the source, for the definitions\n"):
				copyDefinitions(ctx, pair.Source.Endpoint, target, source.Rows(text))
			default:
				Expect(text).To(HavePrefix("-- on the source\n"))
				Expect(refused).NotTo(Receive(), "the application has met no error")
				Eventually(commits.Load).Should(BeNumerically(">", commits.Load()))
				source.Exec(text)
			}
		}

		Eventually(refused).Should(Receive(WithTransform(conn.Code, BeEquivalentTo(protocol.ER_OPTION_PREVENTS_STATEMENT))))
		for _, table := range source.Rows("SELECT table_name FROM information_schema.tables WHERE table_schema='sakila' AND table_type='BASE TABLE'") {
			query := "SELECT * FROM sakila." + table + " ORDER BY 1, 2"
			Expect(target.Rows(query)).To(Equal(source.Rows(query)), table)
		}
		Expect(contents(filepath.Join(terminal.folder, "repair.sql"))).To(ContainSubstring("PENELOPE"))
		Expect(contents(filepath.Join(terminal.folder, "signoff.json"))).To(And(
			ContainSubstring(source.Rows("SELECT @@server_uuid")[0]), ContainSubstring(target.Rows("SELECT @@server_uuid")[0])))
	})
})
