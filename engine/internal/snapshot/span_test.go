package snapshot

import (
	"flag"
	"strconv"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestSnapshot(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Snapshot")
}

var _ = It("counts out rising borders from any earlier one, no more than a chunk apart", func() {
	Expect(flag.Set("rapid.seed", "1")).To(Succeed())
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		least := rapid.Int64Range(-1<<61, 1<<61-200).Draw(t, "least")
		s, size := span{least, least + rapid.Int64Range(0, 100).Draw(t, "width")}, rapid.Int64Range(1, 30).Draw(t, "size")
		last := rapid.OneOf(rapid.Int64(), rapid.Int64Range(s.least, s.greatest)).Draw(t, "earlier")
		for border := s.next(Border{strconv.AppendInt(nil, last, 10)}, size); border != nil; border = s.next(border, size) {
			value, err := strconv.ParseInt(string(border[0]), 10, 64)
			Expect(err).NotTo(HaveOccurred())
			Expect(value - max(last, s.least-1)).To(Equal(size))
			last = value
		}
		Expect(max(last, s.least-1) >= s.greatest-size).To(BeTrue(), "the last chunk is too large")
	})
})
