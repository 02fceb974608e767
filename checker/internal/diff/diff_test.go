package diff_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/result"
)

func TestDiff(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "diff")
}

// A row is a letter, which is its key, and a number.
var tables = rapid.SliceOfN(rapid.StringMatching(`[a-d][0-3]`), 0, 30)

func multiset(rows []string) map[string]int64 {
	counts := map[string]int64{}
	for _, row := range rows {
		counts[row]++
	}
	return counts
}

// mend classifies two tables, and returns the target with every difference made good.
func mend(mode result.Mode, memory int, source, target []string) (mended map[string]int64, hidden int64) {
	GinkgoHelper()
	sorter := diff.NewSorter(memory)
	defer func() { Expect(sorter.Reset()).To(Succeed()) }()
	for side, rows := range [][]string{source, target} {
		for i, row := range rows {
			Expect(sorter.Add(diff.Side(side), int64(i), diff.Sum([]byte(row[:1])), diff.Sum([]byte(row)), []byte(row))).To(Succeed())
		}
	}
	mended = multiset(target)
	change := func(ref diff.Ref, by int64) {
		row, err := sorter.Row(ref)
		Expect(err).NotTo(HaveOccurred())
		if mended[string(row)] += by; mended[string(row)] == 0 {
			delete(mended, string(row))
		}
	}
	Expect(sorter.Classify(mode, func(group *diff.Group) error {
		hidden += group.Hidden
		for _, d := range group.Differences {
			if d.Surplus >= 0 {
				change(d.Target, -d.Rows())
			}
			if d.Surplus <= 0 {
				change(d.Source, d.Rows())
			}
		}
		return nil
	})).To(Succeed())
	return mended, hidden
}

func expectUpsert(mended map[string]int64, hidden int64, source []string) {
	GinkgoHelper()
	keys, shown, held := map[byte]int64{}, map[byte]int64{}, multiset(source)
	for _, row := range source {
		keys[row[0]] = 1
	}
	for row, copies := range mended {
		Expect(held).To(HaveKey(row))
		shown[row[0]] += copies
	}
	Expect(shown).To(Equal(keys))
	Expect(hidden).To(BeEquivalentTo(len(source) - len(keys)))
}

var _ = DescribeTable("the differences are what it takes to make the target right",
	func(memory int) {
		for seed := range 200 {
			source, target := tables.Example(2*seed), tables.Example(2*seed+1)
			mended, _ := mend(result.Mirror, memory, source, target)
			Expect(mended).To(Equal(multiset(source)))
			mended, hidden := mend(result.Upsert, memory, source, target)
			expectUpsert(mended, hidden, source)
		}
	},
	Entry("in memory", 1<<20),
	Entry("on disk", 16),
)

var _ = It("classifies more distinct rows under one key than it holds at once", func() {
	var source, target []string
	for i := range 10_000 {
		source, target = append(source, fmt.Sprint("a", i)), append(target, fmt.Sprint("a", i+9_999))
	}
	mended, _ := mend(result.Mirror, 64<<10, source, target)
	Expect(mended).To(Equal(multiset(source)))
	mended, _ = mend(result.Upsert, 64<<10, source, target)
	Expect(mended).To(Equal(map[string]int64{"a9999": 1}))
})
