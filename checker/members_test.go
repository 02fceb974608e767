package checker_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
)

var _ = Describe("the members of an ENUM or SET", func() {
	var s *sides
	BeforeEach(func() { s = newSides() })
	// fill numbers the rows from 1, and gives them these members.
	fill := func(sourceType string, source []int, targetType string, target []int) {
		GinkgoHelper()
		if strings.HasPrefix(sourceType, "SET('a',X'FF'") && !s.bothAre57() {
			Skip("8.x cannot define such a SET")
		}
		s.source.Exec("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, m " + sourceType + ")")
		s.target.Exec("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, m " + targetType + ")")
		for _, number := range source {
			s.source.Exec(fmt.Sprintf("INSERT INTO t (m) VALUES (%d)", number))
		}
		for _, number := range target {
			s.target.Exec(fmt.Sprintf("INSERT INTO t (m) VALUES (%d)", number))
		}
		s.both("ANALYZE TABLE t")
		s.chunk(1)
	}
	held := func() string { return fmt.Sprint(s.target.Rows("SELECT m+0 FROM t ORDER BY id")) }

	DescribeTable("are told apart and repaired",
		func(sourceType string, source []int, targetType string, target []int, differences string, mended []int) {
			fill(sourceType, source, targetType, target)
			s.expect(differences, checker.Options{})
			s.mend(checker.Options{})
			Expect(held()).To(Equal(fmt.Sprint(mended)))
		},
		Entry("with one emoji for two", "ENUM('😀','😀')", []int{1, 2}, "ENUM('😀','😀')", []int{2, 1}, "2 changed", []int{1, 2}),
		Entry("with one emoji for two, in a SET", "SET('😀','😀')", []int{1, 2, 3}, "SET('😀','😀')", []int{1, 1}, "1 missing, 1 changed", []int{1, 2, 3}),
		Entry("with one label for two, where the target has a further member", "ENUM('a','a')", []int{2}, "ENUM('a','a','b')", []int{1}, "1 changed", []int{2}),
		Entry("with emoji that the collation takes for one", "ENUM('😀','😁') COLLATE utf8mb4_general_ci", []int{2, 2},
			"ENUM('😀','😁') COLLATE utf8mb4_general_ci", []int{1, 2}, "1 changed", []int{2, 2}),
		Entry("with labels that the collation takes for one", "SET('a','A','á') CHARSET utf8", []int{2, 4, 0},
			"SET('á','a','A') CHARSET utf8", []int{1, 2, 1}, "3 changed", []int{4, 1, 0}),
		Entry("with emoji in another order", "ENUM('😀','😁') COLLATE utf8mb4_bin", []int{1, 2, 1},
			"ENUM('😁','😀') COLLATE utf8mb4_bin", []int{2, 1, 1}, "1 changed", []int{2, 1, 2}),
		Entry("with emoji in another order, and no row to show it", "SET('','😀','😁') COLLATE utf8mb4_bin", []int{3, 4, 1},
			"SET('','😁','😀') COLLATE utf8mb4_bin", nil, "3 missing", []int{5, 2, 1}),
		Entry("with the empty label after one that is no text", "SET('a',X'FF','') CHARSET binary", []int{4, 6, 0, 1},
			"SET('a',X'FF','') CHARSET binary", []int{0, 2, 4, 5}, "4 changed", []int{4, 6, 0, 1}),
		Entry("with the empty label after one that is no text, in another order", "SET('a',X'FF','') CHARSET binary", []int{4, 6, 7},
			"SET('a','',X'FF') CHARSET binary", []int{0, 4, 7}, "2 changed", []int{2, 6, 7}),
	)

	DescribeTable("are never equal where one label may stand for two",
		func(sourceType string, source []int, targetType string, target []int) {
			fill(sourceType, source, targetType, target)
			Expect(s.expect("inconclusive", checker.Options{}).Reason).To(ContainSubstring("may share a label"))
			s.expect("equal", checker.Options{IgnoreColumns: []string{"m"}})
		},
		Entry("an emoji", "ENUM('😀','😀')", []int{2}, "ENUM('😀','😀')", []int{1}),
		Entry("an emoji in a SET", "SET('x','😀','😀')", []int{5}, "SET('x','😀','😀')", []int{3}),
		Entry("bytes", "ENUM('a',X'FF',X'FF') CHARSET binary", []int{2}, "ENUM('a',X'FF',X'FF') CHARSET binary", []int{3}),
		Entry("in definitions of another order", "ENUM('a','a')", []int{2}, "ENUM('b','a','a')", []int{2}),
	)

	DescribeTable("are equal where the definitions cannot show them",
		func(sourceType string, source []int, targetType string, target []int) {
			fill(sourceType+" COLLATE utf8mb4_bin", source, targetType+" COLLATE utf8mb4_bin", target)
			s.expect("equal", checker.Options{})
		},
		Entry("with some unused", "ENUM('😀','😁','😂')", []int{3, 0}, "ENUM('😀','😁','😂','🙂')", []int{3, 0}),
		Entry("in another order", "SET('😀','😁')", []int{3, 1}, "SET('😁','😀')", []int{3, 2}),
	)
})
