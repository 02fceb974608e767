package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/reports/internal/page"
)

const junitRows = 5000

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type testSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suite testSuite `xml:"testsuite"`
}

type testSuite struct {
	totals
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`
	Output     string     `xml:"system-out,omitempty"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Time    string   `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Skipped *problem `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each item. If none has the page's own tone, one
// more stands for the verdict, so that a bad run never reads as green.
func JUnit(w io.Writer, p *page.Page) error {
	items := p.Trimmed(junitRows)
	if len(items) == 0 || (p.Tone != page.Good && !slices.ContainsFunc(items, func(i page.Item) bool { return i.Tone == p.Tone })) {
		items = append(items, page.Item{Title: p.Command, Tone: p.Tone, Summary: strings.Join(p.Headline, " "), Seconds: p.Seconds})
	}
	suite := testSuite{totals: totals{Name: page.Visible("rowtally " + p.Command), Tests: len(items), Time: seconds(p.Seconds)}}
	suite.Properties = []property{{"verdict", p.Verdict}}
	for _, fact := range p.Facts {
		suite.Properties = append(suite.Properties, property{strings.ToLower(fact.Name), page.Visible(fact.Value)})
	}
	for _, item := range items {
		suite.add(page.Visible("rowtally."+p.Command), item)
	}
	var rest terminal
	rest.verdict(p)
	for _, grid := range p.Grids {
		rest.grid("", grid)
	}
	for _, list := range p.Lists {
		rest.list(list, len(list.Lines))
	}
	suite.Output = rest.String()
	text, err := xml.MarshalIndent(testSuites{totals: suite.totals, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func (s *testSuite) add(class string, item page.Item) {
	var body terminal
	body.block("", "", item.Summary)
	body.body("", item)
	c := testCase{Name: page.Visible(item.Title), Class: class, Time: seconds(item.Seconds)}
	said := &problem{Message: page.Visible(item.Summary), Text: body.String()}
	switch item.Tone {
	case page.Bad:
		c.Failure = said
		s.Failures++
	case page.Unsure:
		c.Error = said
		s.Errors++
	case page.Skipped:
		c.Skipped = said
		s.Skipped++
	default:
		c.Output = said.Text
	}
	s.Cases = append(s.Cases, c)
}

func seconds(s float64) string { return fmt.Sprintf("%.3f", s) }
