package position_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/position"
)

func TestPosition(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Position")
}

const one, two = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"

var _ = Describe("A position", func() {
	It("orders files by number, past their padding", func() {
		earlier := position.Position{Server: one, File: "log.999999", Offset: 900}
		later := position.Position{Server: one, File: "log.1000000", Offset: 4}
		Expect([]bool{later.Covers(earlier), earlier.Covers(later)}).To(Equal([]bool{true, false}))
		Expect(earlier.Merge(later)).To(Equal(later))
	})

	It("is compared with another server's by GTIDs alone", func() {
		old := position.Position{Server: one, File: "log.000009", Offset: 900, GTIDs: one + ":1-5"}
		Expect(position.Position{Server: two, File: "log.000001", Offset: 4, GTIDs: one + ":1-6"}.Covers(old)).To(BeTrue())
		Expect(position.Position{Server: two, File: "log.000099", Offset: 4}.Covers(position.Position{Server: one, File: "log.000001"})).To(BeFalse())
		aside := position.Position{Server: two, File: "log.000099", Offset: 4, GTIDs: one + ":1-4:6"}
		Expect(aside.Merge(old)).To(Equal(position.Position{Server: two, GTIDs: one + ":1-6"}))
	})
})
