// Package render draws a page as text, JUnit, Markdown or HTML. Each format
// escapes every string that it is given, so users' text stays text.
package render

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rowtally/rowtally/reports/internal/page"
)

// What a terminal shows; the other formats hold more.
const (
	textRows      = 500 // differing rows in all
	textPlain     = 100 // items with nothing to say, beyond which they are only counted
	textLogLines  = 40
	textListLines = 12
	screenLines   = 50 // beyond which the verdict has scrolled away, and is said again
)

// TextOptions shape the text.
type TextOptions struct {
	Color bool
	// Comment makes every line an SQL comment.
	Comment bool
}

type terminal struct {
	TextOptions
	strings.Builder
}

// Text is the page for a terminal: the verdict, then what is wrong, then the rest.
func Text(p *page.Page, options TextOptions) string {
	t := &terminal{TextOptions: options}
	t.verdict(p)
	items := p.Trimmed(textRows)
	quiet := func(item page.Item) bool { return item.Tone >= page.Skipped && item.Plain() }
	for _, item := range slices.DeleteFunc(slices.Clone(items), quiet) {
		t.line("")
		t.item("", item)
	}
	t.plainItems(slices.DeleteFunc(items, func(item page.Item) bool { return !quiet(item) }))
	for _, grid := range p.Grids {
		t.line("")
		t.grid("", grid)
	}
	for _, list := range p.Lists {
		t.line("")
		t.list(list, textListLines)
	}
	var facts []string
	for _, fact := range p.Facts {
		facts = append(facts, fact.Name+":\t"+page.Visible(fact.Value))
	}
	if len(facts) > 0 {
		t.line("")
		t.columns("", facts)
	}
	if strings.Count(t.String(), "\n") > screenLines {
		t.line("")
		t.verdict(p)
	}
	return t.String()
}

func (t *terminal) verdict(p *page.Page) {
	t.block("", t.paint(p.Tone, p.Verdict)+": ", strings.Join(p.Headline, "\n"))
}

func (t *terminal) list(list page.List, limit int) {
	t.line(list.Title + ":")
	for _, line := range list.Lines[:min(limit, len(list.Lines))] {
		t.block("  ", "", line)
	}
	if more := len(list.Lines) - limit; more > 0 {
		t.line(fmt.Sprintf("  and %d more, which --report lists", more))
	}
}

func (t *terminal) line(line string) {
	if t.Comment {
		line = "-- " + line
	}
	t.WriteString(strings.TrimRight(line, " ") + "\n")
}

// block writes raw text after a label that is already safe.
func (t *terminal) block(indent, label, text string) {
	for _, line := range page.Lines(text) {
		t.line(indent + label + line)
		if label != "" {
			label = "  "
		}
	}
}

// columns aligns lines at their tabs.
func (t *terminal) columns(indent string, lines []string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, strings.Join(lines, "\n")) // a Builder takes any write
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		t.line(indent + strings.TrimSuffix(line, "\n"))
	}
}

// paint uses codes of one length, so that painted columns still align.
func (t *terminal) paint(tone page.Tone, text string) string {
	if !t.Color {
		return text
	}
	code := map[page.Tone]string{page.Bad: "31", page.Unsure: "35", page.Warning: "33", page.Skipped: "36", page.Good: "32"}[tone]
	return "\x1b[1;" + code + "m" + text + "\x1b[0m"
}

func (t *terminal) text(text page.Text) string {
	var b strings.Builder
	for _, span := range text {
		if t.Color && span.Differs {
			span.Text = "\x1b[7m" + span.Text + "\x1b[0m"
		}
		b.WriteString(span.Text)
	}
	return b.String()
}

// plainItems gives each item a line. Among very many, the good ones are only
// counted, and so are those that were skipped for one common reason.
func (t *terminal) plainItems(items []page.Item) {
	kind := func(item page.Item) string {
		if item.Tone == page.Good {
			return ""
		}
		return item.Summary
	}
	alike := map[string]int{}
	for _, item := range items {
		alike[kind(item)]++
	}
	var lines []string
	counted := map[string]bool{}
	for _, item := range items {
		switch k := kind(item); {
		case len(items) <= textPlain || (item.Tone != page.Good && alike[k] <= textListLines):
			lines = append(lines, t.status(item)+"\t"+page.Visible(item.Title)+"\t"+page.Visible(item.Summary))
		case !counted[k]:
			counted[k] = true
			lines = append(lines, fmt.Sprintf("%s\t%d more, which --report lists\t%s", t.status(item), alike[k], page.Visible(k)))
		}
	}
	if len(lines) > 0 {
		t.line("")
		t.columns("", lines)
	}
}

func (t *terminal) status(item page.Item) string {
	if item.Tone == page.Good {
		return t.paint(item.Tone, "ok") // only the first line speaks a good verdict
	}
	return t.paint(item.Tone, page.Visible(item.Status))
}

func (t *terminal) item(indent string, item page.Item) {
	t.block(indent, t.status(item)+"  "+page.Visible(item.Title)+": ", item.Summary)
	t.body(indent+"  ", item)
}

func (t *terminal) body(indent string, item page.Item) {
	for _, detail := range item.Details {
		t.block(indent, detail.Name+": ", detail.Value)
	}
	for _, d := range item.Diffs {
		t.diff(indent, d)
	}
	if item.Unshown > 0 && len(item.Diffs) > 0 {
		t.line(indent + "and " + page.Count(item.Unshown, "more row"))
	}
	for _, grid := range item.Grids {
		t.grid(indent, grid)
	}
	for _, part := range item.Parts {
		t.item(indent, part)
	}
	if item.Log != "" {
		t.line(indent + "The end of the log:")
		lines := page.Lines(item.Log)
		for _, line := range lines[max(0, len(lines)-textLogLines):] {
			t.line(indent + "  " + line)
		}
	}
}

func (t *terminal) diff(indent string, d page.Diff) {
	head := page.Visible(d.Kind)
	if len(d.Key) > 0 {
		head += "  " + d.Key.String()
	}
	if d.Note != "" {
		head += "  (" + page.Visible(d.Note) + ")"
	}
	t.line(indent + head)
	indent += "  "
	var lines []string
	for _, line := range d.Lines {
		switch {
		case line.Column == "":
			if line.Source != nil {
				t.line(indent + "source " + line.Source.String())
			}
			if line.Target != nil && line.Target.String() != line.Source.String() {
				t.line(indent + "target " + line.Target.String())
			}
		case line.Changed:
			lines = append(lines, page.Visible(line.Column)+"\tsource "+t.text(line.Source), "\ttarget "+t.text(line.Target))
			if line.Hint != "" {
				lines = append(lines, "\t"+line.Hint)
			}
		}
	}
	if len(lines) > 0 {
		t.columns(indent, lines)
	}
}

func (t *terminal) grid(indent string, grid page.Grid) {
	if len(grid.Rows) == 0 {
		t.line(indent + page.Visible(grid.Title) + ": no rows")
		return
	}
	t.line(indent + page.Visible(grid.Title) + ":")
	head := make([]string, len(grid.Head))
	for i, name := range grid.Head {
		head[i] = page.Visible(name)
	}
	lines := []string{"  " + strings.Join(head, "\t")}
	for _, row := range grid.Rows {
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = cell.String()
		}
		mark := "  "
		if row.Marked {
			mark = "! "
		}
		lines = append(lines, mark+strings.Join(cells, "\t"))
	}
	t.columns(indent, lines)
}
