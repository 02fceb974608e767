package main_test

import (
	"fmt"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/reports"
)

var _ = Describe("verify and repair", func() {
	var dbs databases
	BeforeEach(func() {
		const more = "CREATE TABLE a (x INT); CREATE TABLE b (x INT)"
		dbs = newDatabases(people, more)
		dbs.target.Exec(people, more, "UPDATE people SET score = 7 WHERE id = 2")
	})

	It("narrows the comparison as the flags say", func() {
		rowtally(1, dbs.args("verify", "--pushdown")...)
		rowtally(0, dbs.args("verify", "--ignore-columns=score")...)
		rowtally(0, dbs.args("verify", "--tables=people", "--where=id <> 2")...)
	})

	It("writes every kind of report", func() {
		folder := filepath.Join(GinkgoT().TempDir(), "new")
		args := dbs.args("verify")
		for _, kind := range []string{"json", "xml", "md", "html"} {
			args = append(args, "--report", filepath.Join(folder, "r."+kind))
		}
		Expect(rowtally(1, args...).stdout).NotTo(ContainSubstring("\x1b"))
		for kind, mark := range map[string]string{"json": `"different"`, "xml": "<failure", "md": "people", "html": "<html"} {
			Expect(contents(filepath.Join(folder, "r."+kind))).To(ContainSubstring(mark))
		}
	})

	It("merges shards into one verdict, and refuses when one is missing", func() {
		var shards []string
		for i := 1; i <= 4; i++ {
			shards = append(shards, filepath.Join(GinkgoT().TempDir(), "shard.json"))
			start(dbs.args("verify", fmt.Sprintf("--shard=%d/4", i), "--report", shards[i-1])...).Wait()
		}
		merged := rowtally(1, append([]string{"merge", "--format=json"}, shards...)...).document()
		Expect(merged.Verdict).To(Equal(reports.Different))
		Expect(merged.Verification.Tables).To(HaveLen(3))
		Expect(rowtally(2, "merge", shards[0], shards[1], shards[3]).stderr).To(ContainSubstring("missing"))
		rowtally(2, "merge", shards[0])
	})

	It("applies a repair only with consent", func() {
		Expect(rowtally(1, dbs.args("repair", "--format=json")...).document().SQL).To(ContainSubstring("`people`"))
		Expect(rowtally(2, dbs.args("repair", "--apply")...).stderr).To(ContainSubstring("--yes"))
		Expect(dbs.target.Rows("SELECT score FROM people WHERE id = 2")).To(ConsistOf("7"))
		script := filepath.Join(GinkgoT().TempDir(), "fix.sql")
		rowtally(0, dbs.args("repair", "--apply", "--yes", "--sql", script)...)
		Expect(dbs.target.Rows("SELECT score FROM people WHERE id = 2")).To(ConsistOf("2"))
		Expect(contents(script)).To(ContainSubstring("`people`"))
	})
})
