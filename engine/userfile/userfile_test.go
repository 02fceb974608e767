package userfile_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/userfile"
)

func TestUserfile(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "userfile")
}

func parse(text string) (*userfile.Node, error) {
	file, err := userfile.New("f.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return file.YAML()
}

func bomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text
}

func lines(n int, line func(int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

var _ = Describe("a user's file", func() {
	DescribeTable("is the same text however it was saved", func(data string) {
		Expect(userfile.New("f", []byte(data))).To(HaveField("Text", "表\nb\n"))
	},
		Entry("with a byte-order mark and CRLF", "\ufeff表\r\nb\r\n"),
		Entry("with CR", "表\rb\r"),
		Entry("as UTF-16", "\xff\xfe\x68\x88\n\x00b\x00\n\x00"),
	)

	It("keeps scalars as they are written, and resolves aliases and merges", func() {
		root, err := parse("---\nbase: &b {n: 007, f: 1.10, t: yes}\nuse:\n  <<: *b\n  t: 'no'\n  none:\n")
		Expect(err).NotTo(HaveOccurred())
		use := root.Get("use")
		Expect([]string{use.Get("n").Text, use.Get("f").Text, use.Get("t").Text}).To(Equal([]string{"007", "1.10", "no"}))
		Expect(use.Get("none").Kind).To(Equal(userfile.Null))
		Expect(use.Get("t").Place.String()).To(Equal("f.yaml:5:6"))
	})

	It("counts the fields of each mapping in a list apart", func() {
		Expect(parse(strings.Repeat("- a: 1\n  b: {c: 2}\n", 3000))).To(HaveField("Items", HaveLen(3000)))
	})

	DescribeTable("is refused with a place", func(text, message string) {
		_, err := parse(text)
		Expect(err).To(MatchError(MatchRegexp(message)))
	},
		Entry("in another encoding", "a: 1\n# \xd4\xb4\xb1\xed", `^f.yaml:2:\d: this is not UTF-8`),
		Entry("too large", strings.Repeat("#", userfile.MaxBytes+1), "larger than the limit"),
		Entry("a name twice", "a: 1\na: 2", "^f.yaml:2:1: "),
		Entry("two documents", "a: 1\n---\nb: 2", "^f.yaml:3:.*second YAML document"),
		Entry("a tag", "a: !secret x", "^f.yaml:1:4: YAML tags"),
		Entry("an alias of itself", "a: &a [*a]", "^f.yaml:1:8: this alias has no anchor"),
		Entry("an alias bomb", bomb(), `^f.yaml:\d+:\d+: with its aliases expanded`),
		Entry("too many values", strings.Repeat("- a\n", userfile.MaxTokens), "longer than the limit"),
		Entry("too many fields", lines(3000, func(i int) string { return fmt.Sprintf("k%d:\n  a: 1", i) }), "^f.yaml:4001:1: the mapping has more fields"),
		Entry("a long name", strings.Repeat("k", 300)+": 1", "^f.yaml:1:1: the name is longer"),
		Entry("deep brackets", strings.Repeat("[", 10_000), "^f.yaml:1:33: the nesting is deeper"),
		Entry("deep dashes", strings.Repeat("- ", 10_000), "the nesting is deeper"),
		Entry("deep indentation", lines(50, func(i int) string { return strings.Repeat(" ", i) + "a:" }), "the nesting is deeper"),
		Entry("nesting through aliases", "a0: &a0 x\n"+lines(50, func(i int) string { return fmt.Sprintf("a%d: &a%[1]d [*a%d]", i+1, i) }), "the nesting is deeper"),
	)
})
