package engine_test

import (
	"encoding/json"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("Stored progress", func() {
	It("of format version 1 opens whole, and that of a later version is refused", func(ctx SpecContext) {
		// The fixture's database names are part of its keys, so it gets a server to itself.
		db := mysqltest.NewDatabase(mysqltest.Private())
		db.Exec(`CREATE DATABASE v1_source CHARSET utf8mb4 COLLATE utf8mb4_general_ci; USE v1_source;
			CREATE TABLE plain (id INT PRIMARY KEY, n INT); INSERT INTO plain VALUES (1, 1);
			CREATE TABLE shared (k VARCHAR(4), n INT); INSERT INTO shared VALUES ('a', 1), ('A', 2);
			CREATE TABLE partial (id INT PRIMARY KEY); INSERT INTO partial VALUES (1), (2), (3), (4), (5), (6);
			XA START 'x'; INSERT INTO plain VALUES (2, 2); XA END 'x'; XA PREPARE 'x'`)
		at, err := json.Marshal(current(ctx, db))
		Expect(err).NotTo(HaveOccurred())
		fixture, err := os.ReadFile("testdata/progress-v1.sql")
		Expect(err).NotTo(HaveOccurred())
		db.Exec("XA COMMIT 'x'; DELETE FROM shared WHERE n = 2; DELETE FROM partial WHERE id IN (2, 5)")
		db.Exec(strings.ReplaceAll(string(fixture), "POSITION", string(at)))

		j := job.Job{Source: db.Endpoint, Target: db.Endpoint, StateDB: "v1_state", Flows: []job.Flow{{UpsertKeys: map[string][]string{"shared": {"k"}}}}}
		j.Source.Database, j.Target.Database = "v1_source", "v1_target"
		Expect(mustOnce(ctx, j).Tables).To(HaveExactElements(HaveField("Copied", int64(3)), HaveField("Copied", int64(0)), HaveField("Copied", int64(0))))
		Expect(db.Rows("SELECT * FROM v1_target.partial")).To(ConsistOf("1", "3", "4", "6"))
		Expect(db.Rows("SELECT * FROM v1_target.plain")).To(ConsistOf("1|1", "2|2"))
		Expect(db.Rows("SELECT * FROM v1_target.shared")).To(ConsistOf("a|1"))

		db.Exec("INSERT INTO v1_state.format VALUES (1000)")
		Expect(failure(ctx, j)).To(MatchError(ContainSubstring("format version 1000")))
	})
})
