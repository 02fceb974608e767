package main

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

func TestBench(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Bench")
}

var _ = Describe("The benchmark", func() {
	It("picks rows by name or group, and refuses a typo", func() {
		picked, err := pick("memory, copy")
		Expect(err).NotTo(HaveOccurred())
		Expect(picked).To(HaveLen(2))
		Expect(picked[0].rows).To(HaveLen(1))
		Expect(picked[1].rows).To(HaveLen(3))
		Expect(pick("copy,verfy")).Error().To(MatchError(ContainSubstring(`"verfy"`)))
	})

	It("compares medians with the goal", func() {
		r := race{ours: samples{{took: 9 * time.Second}, {took: time.Second}, {took: 2 * time.Second, peak: 5 << 20}}, peers: samples{{took: 5 * time.Second}}}
		Expect(r.cells("work", "peer", 3)).To(Equal([]string{"work", "2.00 s", "peer: 5.00 s", "2.5x", "3x: **missed**", "5 MiB"}))
	})

	It("accepts no wrong result", func(ctx context.Context) {
		const setup = "DROP TABLE IF EXISTS t; CREATE TABLE t (id INT, s VARCHAR(5), KEY (s)); INSERT INTO t VALUES (1,'a'),(2,NULL)"
		source, target := mysqltest.NewDatabase(mysqltest.Pair().Source), mysqltest.NewDatabase(mysqltest.Pair().Source)
		db, err := conn.Open(ctx, source.Endpoint)
		Expect(err).NotTo(HaveOccurred())
		defer db.Close()
		from, to := server{db: db}.at(source.Name), server{db: db}.at(target.Name)
		source.Exec(setup)
		target.Exec(setup)
		Expect(judge(ctx, from, to, "TRUE")).To(Succeed())
		for _, damage := range []string{
			"UPDATE t SET s='A' WHERE id=1", "UPDATE t SET s='' WHERE id=2", "DELETE FROM t LIMIT 1", "INSERT INTO t VALUES (1,'a')",
			"ALTER TABLE t DROP KEY s", "DROP TABLE t", "CREATE TABLE other (n INT)",
		} {
			target.Exec(setup, damage)
			Expect(judge(ctx, from, to, "TRUE")).To(MatchError(ContainSubstring("wrong result")), damage)
		}
	})
})
