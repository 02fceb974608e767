package display

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/status"
)

func TestDisplay(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "display")
}

var _ = Describe("progress", func() {
	It("takes its rate and time left from the recent past", func() {
		var m meter
		var last reading
		start, rows := time.Now(), int64(0)
		for second := range 60 {
			rows += map[bool]int64{true: 9000, false: 1000}[second < 30]
			last = m.read(Progress{Phase: "copying", Rows: rows, Total: 390_000, Detail: "1/2 tables"}, start.Add(time.Duration(second)*time.Second))
		}
		Expect(last.String()).To(Equal("300,000 rows, 1,000/s, 1m30s left, 1/2 tables"))
	})

	It("is a line now and then in a file, and rarer when nothing moves", func() {
		file, err := os.Create(filepath.Join(GinkgoT().TempDir(), "log"))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(file.Close)
		d := New(file, Options{})
		start := d.lastLine
		var lines []int
		for second := range 80 {
			if _, due := d.update(Progress{Phase: "copying", Rows: int64(min(second, 10))}, start.Add(time.Duration(second)*time.Second)); due {
				lines = append(lines, second)
			}
		}
		Expect(lines).To(Equal([]int{5, 10, 70}))
	})

	It("logs one line, whatever the text holds", func() {
		var out strings.Builder
		slog.New(newLineHandler(&out, slog.LevelInfo, Options{}.filter)).With("table", "a\nb").Warn("odd \x1b[2J", "rows", 2)
		Expect(out.String()).To(HaveSuffix(` WARN odd \x1b[2J table="a\nb" rows=2` + "\n"))
	})

	DescribeTable("leaves causes out of the log when values are unwanted", func(json bool) {
		file, err := os.Create(filepath.Join(GinkgoT().TempDir(), "log"))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(file.Close)
		New(file, Options{JSON: json, NoValues: true}).Log.Warn("retrying", "table", "people", "error", errors.New("secret"), "since", "secret")
		Expect(os.ReadFile(file.Name())).To(And(ContainSubstring("people"), Not(ContainSubstring("secret"))))
	}, Entry("text", false), Entry("JSON", true))

	It("trusts a finished table's count over its estimate", func() {
		Expect(OfSync(status.Report{Phase: status.Copying, Tables: []status.Table{
			{Phase: status.Following, Rows: 10, EstimatedRows: 99}, {Phase: status.Copying, Rows: 5, EstimatedRows: 20},
		}})).To(Equal(Progress{Phase: "copying", Rows: 15, Total: 30, Detail: "1/2 tables"}))
	})
})
