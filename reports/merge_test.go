package reports_test

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

func verified(index, count int, tables ...result.Table) reports.Document {
	v := verification(tables...)
	v.Shard, v.Selection, v.Notes = result.Shard{Index: index, Count: count}, "job", []string{"a note"}
	return reports.OfVerification(v)
}

func tested(index int, verdicts ...outcome.Verdict) reports.Document {
	run := outcome.Run{Shard: result.Shard{Index: index, Count: 2}}
	for _, verdict := range verdicts {
		run.Scenarios = append(run.Scenarios, outcome.Scenario{Verdict: verdict})
	}
	run.Verdict = run.Judge()
	return reports.OfTests(run)
}

func altered(d reports.Document, change func(*result.Verification)) reports.Document {
	change(d.Verification)
	return d
}

var _ = Describe("Merging shards", func() {
	a, b, bad := equalTable("a", 1), equalTable("b", 2), changedTable("c", text("s3cr3t"), text(""))

	It("gives the report of the whole, in any order", func() {
		whole := verified(0, 0, a, b, bad)
		Expect(reports.Merge([]reports.Document{verified(3, 3, b), verified(1, 3, a, bad), verified(2, 3)})).To(Equal(whole))
	})

	It("leaves values out if any shard did", func() {
		merged, err := reports.Merge([]reports.Document{verified(1, 2, bad), verified(2, 2, a).WithoutValues()})
		Expect(err).NotTo(HaveOccurred())
		Expect(written(merged, reports.JSON)).NotTo(ContainSubstring("s3cr3t"))
	})

	DescribeTable("judges",
		func(verdict reports.Verdict, shards ...reports.Document) {
			Expect(reports.Merge(shards)).To(HaveField("Verdict", verdict))
		},
		Entry("equal shards", reports.Equal, verified(1, 2, a), verified(2, 2, b)),
		Entry("an interrupted shard", reports.Inconclusive, verified(1, 2, a), altered(verified(2, 2, b), func(v *result.Verification) { v.Verdict = result.Inconclusive })),
		Entry("no table at all", reports.Inconclusive, verified(1, 2), verified(2, 2)),
		Entry("passed scenarios", reports.Passed, tested(1, outcome.Skipped), tested(2, outcome.Passed)),
		Entry("a failed scenario", reports.Failed, tested(1, outcome.Failed), tested(2, outcome.Inconclusive)),
		Entry("only skipped scenarios", reports.Inconclusive, tested(1, outcome.Skipped), tested(2)),
	)

	DescribeTable("refuses",
		func(message string, shards ...reports.Document) {
			Expect(reports.Merge(shards)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("nothing", "no report"),
		Entry("a gap", "shard 2/3 is missing", verified(1, 3, a), verified(3, 3, b)),
		Entry("a missing end", "shard 2/2 is missing", verified(1, 2, a)),
		Entry("a shard given twice", "1/2 is given twice", verified(1, 2, a), verified(1, 2, a)),
		Entry("a shard out of range", "impossible", verified(1, 1, a), verified(2, 1, b)),
		Entry("two splits", "number of shards", verified(1, 2, a), verified(2, 3, b)),
		Entry("two commands", "command differs", verified(1, 2, a), tested(2, outcome.Passed)),
		Entry("two jobs", "selection of tables", verified(1, 2, a), altered(verified(2, 2, b), func(v *result.Verification) { v.Selection = "other" })),
		Entry("two targets", "target server", verified(1, 2, a), altered(verified(2, 2, b), func(v *result.Verification) { v.Target.UUID = "other" })),
		Entry("two filters", "--where", verified(1, 2, a), altered(verified(2, 2, b), func(v *result.Verification) { v.Where = "0" })),
		Entry("a shard that could not run", "access denied", verified(1, 2, a), reports.OfError("verify", errors.New("access denied"))),
		Entry("another command", `"preflight"`, everyCommand("t", "v")[5]),
	)
})
