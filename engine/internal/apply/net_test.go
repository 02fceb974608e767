package apply

import (
	"flag"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/progress"
)

func TestApply(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Apply")
}

var _ = BeforeSuite(func() { Expect(flag.Set("rapid.seed", "1")).To(Succeed()) })

// Rows are single letters, so that many are identical.
var letters = rapid.SliceOf(rapid.ByteRange('a', 'd'))

func withoutFirst(rows []byte, row byte) []byte {
	if at := slices.Index(rows, row); at >= 0 {
		return slices.Delete(rows, at, at+1)
	}
	return rows
}

// history changes rows one by one. Unless exact, it may delete a row that is not there.
func history(t *rapid.T, rows []byte, exact bool, each func(row byte, ends bool)) []byte {
	rows = slices.Clone(rows)
	for _, row := range letters.Draw(t, "changes") {
		ends := rapid.Bool().Draw(t, "ends") && (!exact || slices.Contains(rows, row))
		if each(row, ends); ends {
			rows = withoutFirst(rows, row)
		} else {
			rows = append(rows, row)
		}
	}
	return rows
}

var _ = Describe("A batch", func() {
	It("nets to what its changes do one by one", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			rows, exact := letters.Draw(t, "rows"), rapid.Bool().Draw(t, "exact")
			var n net
			want := history(t, rows, exact, func(row byte, ends bool) {
				n.add([]*values.Field{{}}, values.Row{{row}}, map[bool]int{true: -1, false: 1}[ends])
			})
			gone, added := n.result(exact)
			for _, row := range gone {
				Expect(!exact || slices.Contains(rows, row[0][0])).To(BeTrue())
				rows = withoutFirst(rows, row[0][0])
			}
			for _, row := range added {
				rows = append(rows, row[0][0])
			}
			Expect(slices.Sorted(slices.Values(rows))).To(Equal(slices.Sorted(slices.Values(want))))
		})
	})

	It("leaves the live rows of a key in their order of arrival", func() {
		table := &Table{Spec: Spec{Progress: &progress.Pair{FullCopy: true}}}
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			rows, stored := letters.Draw(t, "rows"), map[hash][]int64{}
			for seq, row := range rows {
				stored[hash{row}] = append(stored[hash{row}], int64(seq))
			}
			var changes []liveChange
			want := history(t, rows, true, func(row byte, ends bool) {
				changes = append(changes, liveChange{table: table, id: hash{row}, ends: ends})
			})
			ended, unmatched := settle(changes, stored)
			Expect(unmatched).To(BeNil())
			var live []byte
			for seq, row := range rows {
				if !slices.Contains(ended, int64(seq)) {
					live = append(live, row)
				}
			}
			for _, c := range changes {
				if !c.ends && !c.outlived {
					live = append(live, c.id[0])
				}
			}
			Expect(string(live)).To(Equal(string(want)))
		})
	})
})
