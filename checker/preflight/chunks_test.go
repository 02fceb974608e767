package preflight_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
)

var _ = Describe("Preflight of large tables", func() {
	It("warns of one that no index can split, if it is to be copied", func() {
		s := fresh()
		s.src.Exec(`CREATE TABLE heap (n INT); CREATE TABLE keyed (id INT PRIMARY KEY); CREATE TABLE small (n INT);
			UPDATE mysql.innodb_table_stats SET n_rows=2000000 WHERE database_name=DATABASE() AND table_name IN ('heap','keyed');
			FLUSH TABLES heap, keyed`)
		Expect(s.found("chunking")).To(one("warning heap", "no index can split its 2,000,000 rows", "primary key"))
		s.job.Flows[0].Snapshot.Mode = job.SchemaOnly
		Expect(s.found("chunking")).To(BeEmpty())
	})
})
