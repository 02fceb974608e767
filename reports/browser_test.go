package reports_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/reports"
)

// seen is what testdata/driver.html found on the page.
type seen struct {
	Verdict                                           string
	Titles, Sources, Targets, Marks, Faults, Matching []string
	Bars, Foreign, WithoutGood                        int
	Overflows                                         bool
}

func chromium(ctx context.Context, args ...string) []byte {
	GinkgoHelper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if at < 0 && os.Getenv("CI") == "" {
		Skip("no Chromium on PATH")
	}
	args = append(args, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir="+GinkgoT().TempDir())
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	command := exec.CommandContext(ctx, names[max(at, 0)], args...)
	command.Stderr = GinkgoWriter
	out, err := command.Output()
	Expect(err).NotTo(HaveOccurred())
	return out
}

// browse opens the page. If ROWTALLY_SCREENSHOTS names a folder, it leaves a picture there.
func browse(ctx context.Context, d reports.Document) (page seen) {
	GinkgoHelper()
	folder := cmp.Or(os.Getenv("ROWTALLY_SCREENSHOTS"), GinkgoT().TempDir())
	Expect(reports.WriteFile(filepath.Join(folder, "report.html"), d)).To(Succeed())
	routes := http.NewServeMux()
	routes.Handle("/report.html", http.FileServer(http.Dir(folder)))
	routes.Handle("/driver.html", http.FileServer(http.Dir("testdata")))
	server := httptest.NewServer(routes)
	defer server.Close()

	if os.Getenv("ROWTALLY_SCREENSHOTS") != "" {
		chromium(ctx, "--screenshot="+filepath.Join(folder, d.Command+".png"), "--window-size=1280,1300", server.URL+"/report.html")
	}
	found := regexp.MustCompile(`<pre id="seen">(.+)</pre>`).FindSubmatch(chromium(ctx, "--dump-dom", server.URL+"/driver.html"))
	Expect(found).NotTo(BeNil(), "the driver ran")
	Expect(json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &page)).To(Succeed())
	return page
}

var _ = Describe("The HTML page in Chromium", func() {
	const markup = `<img src=x onerror="document.body.remove()"></td></script>`

	It("shows 900 tables worst first, with markup as text and each difference visible", SpecTimeout(2*time.Minute), func(ctx context.Context) {
		var tables []result.Table
		for i := range 898 {
			tables = append(tables, equalTable(fmt.Sprintf("shop.table_%03d", i), int64(i*137)))
		}
		orders := changedTable("shop.orders", text("gift "), text("gift"), result.Value{Null: true}, text(""),
			result.Value{Binary: true, Text: "CAFE00"}, result.Value{Binary: true, Text: "CAFE"})
		orders.Missing, orders.Strip[50] = 40, 40
		orders.Samples = append(orders.Samples, result.Difference{
			Kind: result.Missing, Key: []result.Value{number(950)}, Source: []result.Value{number(950), text("Lima"), text("a\tb")}, SourceCount: 1,
		})
		page := browse(ctx, reports.OfVerification(verification(append(tables, changedTable(markup, text(markup), text(markup+"!")), orders)...)))

		Expect(page.Verdict).To(Equal("different"))
		Expect(page.Titles).To(HaveLen(900))
		Expect(page.Titles[:3]).To(Equal([]string{"shop.orders", markup, "shop.table_000"}))
		Expect(page.Sources).To(Equal([]string{"'gift␣'", "NULL", "0xCAFE00", `id=950, city='Lima', note='a\tb'`, "'" + markup + "'"}))
		Expect(page.Targets).To(Equal([]string{"'gift'", "''", "0xCAFE", "no such row", "'" + markup + "!'"}))
		Expect(page.Marks).To(Equal([]string{"␣", "00", "!"}))
		Expect(page.Bars).To(Equal(5))
		Expect(page.Foreign).To(BeZero())
		Expect(page.Overflows).To(BeFalse())
		Expect(page.WithoutGood).To(Equal(2))
		Expect(page.Matching).To(ConsistOf("shop.orders"))
	})

	It("draws a failed scenario's steps and faults on a timeline", SpecTimeout(2*time.Minute), func(ctx context.Context) {
		page := browse(ctx, everyCommand("twins <b>", markup)[6])
		Expect(page.Titles).To(Equal([]string{"twins <b>", "needs a restart", "survives a crash"}))
		Expect(page.Faults).To(ConsistOf("kill"))
		Expect(page.Bars).To(Equal(5), "four steps and one cell of a strip")
		Expect(page.Foreign).To(BeZero())
		Expect(page.Overflows).To(BeFalse())
	})
})
