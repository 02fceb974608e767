package syncer

import (
	"flag"
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rowtally/rowtally/engine/schema"
)

func TestSyncer(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Syncer")
}

var _ = It("traces every name of a RENAME to the table that it holds afterwards", func() {
	Expect(flag.Set("rapid.seed", "1")).To(Succeed())
	names := []schema.Name{{Table: "a"}, {Table: "b"}, {Table: "c"}, {Table: "d"}, {Table: "e"}}
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		before := map[schema.Name]schema.Name{names[0]: names[0], names[1]: names[1], names[2]: names[2]}
		holds := maps.Clone(before)
		var renames []schema.Name
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			free := slices.DeleteFunc(slices.Clone(names), func(name schema.Name) bool { return holds[name] != schema.Name{} })
			from := rapid.SampledFrom(slices.SortedFunc(maps.Keys(holds), schema.Name.Compare)).Draw(t, "from")
			to := rapid.SampledFrom(free).Draw(t, "to")
			holds[to], renames = holds[from], append(renames, from, to)
			delete(holds, from)
		}
		want := map[schema.Name]schema.Name{}
		for _, name := range names {
			if holds[name] != before[name] {
				want[name] = holds[name]
			}
		}
		Expect(origins(renames)).To(Equal(want))
	})
})
