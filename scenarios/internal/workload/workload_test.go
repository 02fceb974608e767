package workload

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/script"
)

func TestWorkload(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Workload")
}

var _ = Describe("A workload", func() {
	// run gives the transactions that the server took.
	run := func(ctx context.Context, w script.Workload) (taken []string) {
		db := mysqltest.NewDatabase(mysqltest.Pair().Source)
		pool, err := conn.Open(ctx, db.Endpoint)
		Expect(err).NotTo(HaveOccurred())
		defer pool.Close()
		config := Config{Workload: w, DB: pool, Database: db.Name}
		config.Record = func(statements []string) { taken = append(taken, strings.Join(statements, "; ")) }
		for _, table := range Tables(w.Seed) {
			db.Exec(table.Create)
			config.Names = append(config.Names, schema.Name{Database: db.Name, Table: table.Name})
		}
		running, err := Start(ctx, config)
		Expect(err).NotTo(HaveOccurred())
		Expect(running.Finish()).To(HaveLen(len(config.Names)))
		Expect(len(taken)).To(BeNumerically(">", w.Changes*9/10), "seed %d, last error: %v", w.Seed, running.lastError)
		return taken
	}

	It("draws every type and character set", func() {
		var all strings.Builder
		for seed := range uint64(200) {
			for _, table := range Tables(seed) {
				all.WriteString(strings.ToLower(table.Create))
			}
		}
		types := strings.Fields(`tinyint smallint mediumint int bigint decimal float double bit date time datetime timestamp year
			char varchar binary varbinary tinytext text mediumtext longtext tinyblob blob mediumblob longblob enum set json`)
		for _, name := range append(types, shapeNames...) {
			Expect(all.String()).To(MatchRegexp(`c\d %s\b`, name))
		}
		for _, charset := range mysqltest.NewDatabase(mysqltest.Pair().Source).Rows("SELECT character_set_name FROM information_schema.character_sets") {
			Expect(all.String()).To(MatchRegexp(` %s(\b|_)`, strings.TrimSuffix(charset, "mb3")))
		}
	})

	It("writes statements that the server takes", func(ctx context.Context) {
		for seed := range uint64(5) {
			run(ctx, script.Workload{Seed: seed, Changes: 150, Writers: 1, DDL: true})
		}
	})

	It("is the same for the same seed", func(ctx context.Context) {
		w := script.Workload{Seed: 5, Rows: 10, Changes: 100, Writers: 1, DDL: true}
		Expect(run(ctx, w)).To(Equal(run(ctx, w)))
	})
})
