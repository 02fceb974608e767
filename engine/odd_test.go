package engine_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("A server in an odd state", func() {
	It("is synced whole, whatever its sessions start with", func(ctx SpecContext) {
		server := mysqltest.Private()
		source, target := mysqltest.NewDatabase(server), mysqltest.NewDatabase(server)
		source.Exec("CREATE TABLE a (`é` INT PRIMARY KEY, `order` INT, n INT, KEY (`order`)); CREATE TABLE `ü` (n INT); CREATE TABLE c (n INT)",
			"INSERT INTO a VALUES (1,1,1),(2,2,2),(3,3,3); INSERT INTO `ü` VALUES (1),(2),(3); INSERT INTO c VALUES (1),(2),(3)")
		j := jobOf(source, target, job.Snapshot{})
		// The server spares an account with SUPER its init_connect.
		j.Source.User, j.Target.User, j.Source.Password, j.Target.Password = "plain", "plain", "p", "p"
		source.Exec("CREATE USER plain IDENTIFIED BY 'p'; GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES, LOCK TABLES, REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO plain",
			"SET GLOBAL init_connect = 'SET NAMES latin1, sql_select_limit=2, sql_safe_updates=1, max_join_size=1, sql_quote_show_create=0, completion_type=2, autocommit=0'")
		mustOnce(ctx, j)
		source.Exec("DELETE FROM c; ALTER TABLE a ADD `select` INT DEFAULT 4; UPDATE `ü` SET n = 0")
		mustOnce(ctx, j)
		expectMirror(source, target)
		Expect(target.Rows("SHOW CREATE TABLE a")).To(Equal(source.Rows("SHOW CREATE TABLE a")))
		Expect(checker.Verify(ctx, j, checker.Options{})).To(And(HaveField("Verdict", BeEquivalentTo("equal")), HaveField("Tables", HaveLen(3))))
	})

	It("is not synced in part while it lists a table that it cannot define", func(ctx SpecContext) {
		source, target := mysqltest.NewDatabase(mysqltest.Private()), mysqltest.NewDatabase(mysqltest.Pair().Target)
		source.Exec("CREATE TABLE t (n INT)")
		folder := filepath.Join(source.Rows("SELECT @@datadir")[0], source.Name)
		definition, err := os.ReadFile(filepath.Join(folder, "t.frm"))
		if err != nil {
			Skip("only a 5.7 on this machine has files of definitions to copy")
		}
		Expect(os.WriteFile(filepath.Join(folder, "orphan.frm"), definition, 0o644)).To(Succeed())
		Expect(failure(ctx, jobOf(source, target, job.Snapshot{}))).To(MatchError(ContainSubstring("orphan: the source lists it")))
		Expect(target.Rows("SHOW TABLES")).To(BeEmpty())
	})
})
