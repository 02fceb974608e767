package reports_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

const hostile = "<img src=x onerror=alert(1)></script>]]>|`*[a](b)\x1b[2J\x00\r\nDROP TABLE t;\u202e"

type junitTotals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
	Cases    []struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

func junit(d reports.Document) (totals junitTotals) {
	GinkgoHelper()
	Expect(xml.Unmarshal([]byte(written(d, reports.JUnit)), &totals)).To(Succeed())
	return totals
}

var _ = Describe("The text report", func() {
	It("gives the verdict, then the worst table with its key, column and both values", func() {
		d := reports.OfVerification(verification(
			equalTable("shop.fine", 5), changedTable("shop.few", text("a"), text("A")), changedTable("shop.many", text("x "), text("x"), result.Value{Null: true}, text(""))))
		Expect(written(d, reports.Text)).To(HavePrefix(`different: 2 of 3 tables differ by 3 rows (3 changed)

different  shop.many: 2 changed; 1,200 rows
  changed  id=7
    note  source 'x '
          target 'x'
  changed  id=9
    note  source NULL
          target ''

different  shop.few: 1 changed; 1,200 rows
  changed  id=7
    note  source 'a'
          target 'A'

ok  shop.fine  5 rows
`))
	})

	DescribeTable("tells apart values that look alike",
		func(source, target result.Value, shown string) {
			Expect(written(reports.OfVerification(verification(changedTable("t", source, target))), reports.Text)).To(ContainSubstring(shown))
		},
		Entry("a no-break space", text("a b"), text("a\u00a0b"), `'a\u00a0b'`),
		Entry("a backslash and a line break", text(`a\n`), text("a\n"), `'a\\n'`),
		Entry("letters of two alphabets", text("a"), text("а"), "U+0061 and U+0430"),
		Entry("bytes", result.Value{Binary: true, Text: "00"}, result.Value{Binary: true}, "0x (0 bytes)"),
		Entry("a long value", result.Value{Quoted: true, Text: "ab", Offset: 90, Length: 2000}, text("b"), "'…ab…' (2,000 bytes)"),
	)

	It("shows a failed scenario's place, rows and log, and what was skipped", func() {
		out := written(everyCommand("twins", "v")[6], reports.Text)
		Expect(out).To(HavePrefix("failed: 3 scenarios against twins: 1 failed, 1 passed, 1 skipped\n"))
		for _, part := range []string{"at: suite/twins.yaml:12", "Expected in twins:", "! 'v'", "ERROR row v", "the servers are not throwaway ones"} {
			Expect(out).To(ContainSubstring(part))
		}
	})

	It("counts a crowd of scenarios that were skipped for one reason", func() {
		run := outcome.Run{Scenarios: slices.Repeat([]outcome.Scenario{{Name: "common", Verdict: outcome.Skipped, Reason: "no engine"}}, 120)}
		run.Scenarios = append(run.Scenarios, outcome.Scenario{Name: "rare", Verdict: outcome.Skipped, Reason: "no upsert"})
		Expect(written(reports.OfTests(run), reports.Text)).To(And(
			MatchRegexp(`No scenario ran.\n\nskipped +120 more, which --report lists +no engine\nskipped +rare +no upsert\n`), Not(ContainSubstring("common"))))
	})

	It("does not pass off a stopped sync as one that follows without lag", func() {
		d := everyCommand("t", "v")[3]
		Expect(written(d, reports.Text)).To(HavePrefix("passed: 1 table; a sync is following, with a lag of 0 ms; 3 source rows hidden"))
		d.Status.Tables[0].Running, d.Status.Source = false, position.Position{File: "binlog.000004", Offset: 4}
		Expect(written(d, reports.Text)).To(And(
			HavePrefix("passed: 1 table; no sync is running; 1 behind the source"), MatchRegexp(`stopped .* behind\n`)))
	})

	It("keeps a repair that was not applied to SQL comments", func() {
		for line := range strings.Lines(written(everyCommand(hostile, hostile)[4], reports.Text)) {
			Expect(line).To(Or(HavePrefix("-- "), Equal("--\n")))
		}
	})
})

var _ = Describe("Every format", func() {
	It("keeps users' text from becoming markup or steering a terminal", func() {
		for _, d := range everyCommand(hostile, hostile) {
			for _, format := range []reports.Format{reports.Text, reports.JUnit, reports.Markdown, reports.HTML} {
				out := written(d, format)
				Expect(strings.ContainsAny(out, "\x1b\x00\r\u202e")).To(BeFalse(), "%s of %s", format, d.Command)
				Expect(out).To(ContainSubstring("onerror"), "%s of %s", format, d.Command)
			}
			Expect(written(d, reports.HTML)).NotTo(ContainSubstring("<img"))
			Expect(junit(d).Tests).To(BeNumerically(">", 0))
			for line := range strings.Lines(written(d, reports.Markdown)) {
				if !strings.HasPrefix(line, "    ") { // a code block
					Expect(line).NotTo(MatchRegexp("<|(^|[^\\\\])[`\\[]|&gt;\\|"))
				}
			}
		}
	})

	It("records both servers, the position and what was left out", func() {
		for _, format := range formats {
			out := written(everyCommand("shop.t", "v")[0], format)
			for _, part := range []string{"uuid-of-old", "uuid-of-new", "5.7.20", "8.4.2", "binlog.000003:154", "--ignore-columns"} {
				Expect(out).To(ContainSubstring(part), string(format))
			}
		}
	})

	It("can leave out every row value, and keep names and the verdict", func() {
		for _, d := range everyCommand("shop.t", "s3cr3t") {
			before := written(d, reports.JSON)
			for _, format := range formats {
				out := written(d.WithoutValues(), format)
				Expect(out).NotTo(ContainSubstring("s3cr3t"), "%s of %s", format, d.Command)
				Expect(out).To(ContainSubstring(string(d.Verdict)))
			}
			Expect(written(d, reports.JSON)).To(Equal(before), "the original is untouched")
		}
		Expect(written(everyCommand("shop.t", "s3cr3t")[0].WithoutValues(), reports.Text)).To(ContainSubstring("changed  (in note)"))
	})

	It("stays small enough to use when 900 tables differ in 100 rows each", func() {
		notes := make([]result.Value, 200)
		for i := range notes {
			notes[i] = text(strings.Repeat("x", 100) + fmt.Sprint(i))
		}
		tables := make([]result.Table, 900)
		for i := range tables {
			tables[i] = changedTable(fmt.Sprint("shop.t", i), notes...)
		}
		d := reports.OfVerification(verification(tables...))
		for format, limit := range map[reports.Format]int{reports.Text: 1 << 20, reports.Markdown: 1 << 20, reports.HTML: 8 << 20} {
			out := written(d, format)
			Expect(len(out)).To(BeNumerically("<", limit), string(format))
			Expect(strings.Contains(out, "shop.t899")).To(BeTrue(), string(format))
		}
	})
})

var _ = Describe("Markdown", func() {
	It("shows spaces at the edge, and leaves plain names bare", func() {
		out := written(reports.OfVerification(verification(changedTable("shop.film_actor_log", text("_a_ "), text("see http://x")))), reports.Markdown)
		Expect(out).To(ContainSubstring("shop.film_actor_log\n"))
		Expect(out).To(ContainSubstring(`| changed | id=7 | note | '\_a\_␣' | 'see http\://x' |`))
	})
})

var _ = Describe("JUnit", func() {
	It("is red exactly when the exit code is not 0", func() {
		undecided := verification(equalTable("t", 1))
		undecided.Verdict = result.Inconclusive
		documents := append(everyCommand("t", "v"), reports.OfVerification(undecided), reports.OfVerification(verification(equalTable("t", 1))))
		for _, d := range documents {
			totals := junit(d)
			Expect(totals.Cases).To(HaveLen(totals.Tests))
			Expect(min(totals.Failures+totals.Errors, 1)).To(Equal(min(d.Verdict.ExitCode(), 1)), d.Command)
		}
	})

	It("has a case for each scenario, with the failure's rows", func() {
		totals := junit(everyCommand("twins", "v")[6])
		Expect([]int{totals.Tests, totals.Failures, totals.Skipped}).To(Equal([]int{3, 1, 1}))
		Expect(totals.Cases[0]).To(And(HaveField("Name", "twins"), HaveField("Failure", ContainSubstring("! 'v'"))))
	})
})

var _ = Describe("JSON", func() {
	It("starts with the verdict, and reads back the same, from UTF-16 too", func() {
		for _, d := range everyCommand(hostile, hostile) {
			out := written(d, reports.JSON)
			Expect(out).To(MatchRegexp(`^\{\n  "verdict": "(equal|different|inconclusive|passed|failed)",`))
			Expect(reports.Read(strings.NewReader(out))).To(Equal(d))
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(out)
			Expect(err).NotTo(HaveOccurred())
			Expect(reports.Read(strings.NewReader(wide))).To(Equal(d))
		}
	})

	It("never takes a missing verdict for a good one", func() {
		Expect(reports.OfVerification(result.Verification{}).Verdict).To(Equal(reports.Inconclusive))
		Expect(reports.Document{}.Verdict.ExitCode()).To(Equal(2))
	})

	DescribeTable("refuses what is not one report",
		func(content string) { Expect(reports.Read(strings.NewReader(content))).Error().To(HaveOccurred()) },
		Entry(nil, ""),
		Entry(nil, "{}"),
		Entry(nil, `{"command":"verify","verdict":"fine"}`),
		Entry(nil, `{"command":"verify","verdict":"equal"`),
		Entry(nil, `{"command":"verify","verdict":"equal"} {}`),
	)
})

var _ = Describe("A report file", func() {
	It("takes its format from its name, and gets its folder", func() {
		d, path := everyCommand("t", "v")[0], filepath.Join(GinkgoT().TempDir(), "out", "Report.XML")
		Expect(reports.WriteFile(path, d)).To(Succeed())
		Expect(os.ReadFile(path)).To(BeEquivalentTo(written(d, reports.JUnit)))
		Expect(reports.WriteFile(path+".pdf", d)).To(MatchError(ContainSubstring(".json, .xml (JUnit), .md or .html")))
	})
})
