package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/reports/internal/page"
)

const (
	markdownRows = 300
	// markdownBytes is where details stop, and then tables: GitHub drops a summary over 1 MiB.
	markdownBytes = 400 << 10
)

type markdown struct{ strings.Builder }

// Markdown is the page for a CI summary.
func Markdown(p *page.Page) string {
	m := &markdown{}
	m.paragraph("## " + icon(p.Tone) + " rowtally " + inline(p.Command) + ": " + inline(p.Verdict))
	for _, sentence := range p.Headline {
		m.paragraph(inline(sentence))
	}
	var rest [][]string
	for _, item := range p.Trimmed(markdownRows) {
		if item.Plain() || m.Len() > markdownBytes {
			rest = append(rest, []string{icon(item.Tone) + " " + inline(item.Status), inline(item.Title), inline(item.Summary)})
		} else {
			m.item("###", item)
		}
	}
	if len(rest) > 0 {
		m.paragraph("### " + p.Subject)
		m.table([]string{"Result", "Name", "Summary"}, rest)
	}
	for _, grid := range p.Grids {
		m.grid("###", grid)
	}
	for _, list := range p.Lists {
		m.paragraph("### " + list.Title)
		m.lines(len(list.Lines), func(i int) string { return "- " + inline(list.Lines[i]) })
	}
	if len(p.Facts) > 0 {
		m.paragraph("### This run")
		m.facts(p.Facts)
	}
	return strings.TrimSuffix(m.String(), "\n")
}

func icon(tone page.Tone) string {
	return map[page.Tone]string{page.Bad: "❌", page.Unsure: "❔", page.Warning: "⚠️", page.Skipped: "⏭️", page.Good: "✅"}[tone]
}

func (m *markdown) paragraph(text string) { m.WriteString(text + "\n\n") }

func (m *markdown) facts(facts []page.Fact) {
	for _, fact := range facts {
		m.WriteString("- **" + fact.Name + ":** " + inline(fact.Value) + "\n")
	}
	if len(facts) > 0 {
		m.WriteString("\n")
	}
}

func (m *markdown) table(head []string, rows [][]string) {
	m.WriteString("| " + strings.Join(head, " | ") + " |\n" + strings.Repeat("|---", len(head)) + "|\n")
	m.lines(len(rows), func(i int) string { return "| " + strings.Join(rows[i], " | ") + " |" })
}

// lines writes a block of lines, as far as there is room.
func (m *markdown) lines(count int, line func(int) string) {
	for i := range count {
		if m.Len() > 2*markdownBytes {
			fmt.Fprintf(m, "\nand %d more, which the JSON and HTML reports hold\n", count-i)
			break
		}
		m.WriteString(line(i) + "\n")
	}
	m.WriteString("\n")
}

func (m *markdown) item(level string, item page.Item) {
	m.paragraph(level + " " + icon(item.Tone) + " " + inline(item.Title))
	m.paragraph("**" + inline(item.Status) + ":** " + inline(item.Summary))
	m.facts(item.Details)
	if len(item.Diffs) > 0 {
		m.table([]string{"Difference", "Key", "Column", "Source", "Target"}, diffRows(item.Diffs))
		if item.Unshown > 0 {
			m.paragraph("and " + page.Count(item.Unshown, "more row"))
		}
	}
	for _, grid := range item.Grids {
		m.grid(level+"#", grid)
	}
	for _, part := range item.Parts {
		m.item(level+"#", part)
	}
	if item.Log != "" {
		lines := page.Lines(item.Log)
		m.paragraph("The end of the log:")
		m.paragraph("    " + strings.Join(lines[max(0, len(lines)-textLogLines):], "\n    "))
	}
}

func diffRows(diffs []page.Diff) (rows [][]string) {
	for _, d := range diffs {
		kind, key := inline(d.Kind), spans(d.Key)
		if d.Note != "" {
			kind += " (" + inline(d.Note) + ")"
		}
		lines := slices.DeleteFunc(slices.Clone(d.Lines), func(l page.Line) bool { return l.Column != "" && !l.Changed })
		if len(lines) == 0 {
			lines = []page.Line{{}}
		}
		for _, line := range lines {
			column := inline(line.Column)
			if line.Hint != "" {
				column += " (" + line.Hint + ")"
			}
			rows = append(rows, []string{kind, key, column, spans(line.Source), spans(line.Target)})
			kind, key = "", ""
		}
	}
	return rows
}

func (m *markdown) grid(level string, grid page.Grid) {
	m.paragraph(level + " " + inline(grid.Title))
	if len(grid.Rows) == 0 {
		m.paragraph("no rows")
		return
	}
	head := make([]string, len(grid.Head))
	for i, name := range grid.Head {
		head[i] = inline(name)
	}
	rows := make([][]string, len(grid.Rows))
	for i, row := range grid.Rows {
		for _, cell := range row.Cells {
			rows[i] = append(rows[i], spans(cell))
		}
		if row.Marked && len(rows[i]) > 0 {
			rows[i][0] = icon(page.Bad) + " " + rows[i][0]
		}
	}
	m.table(head, rows)
}

func spans(text page.Text) string {
	var b strings.Builder
	for _, span := range text {
		b.WriteString(span.Shown())
	}
	return inline(b.String())
}

var (
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "://", `\://`, "www.", `www\.`)
	markup   = regexp.MustCompile("[\\\\`*\\[\\]|~#$]")
	// An underscore inside a word is no markup, and names read better with it bare.
	underscores = regexp.MustCompile(`[\pL\pN]?_+(?:[\pL\pN]+_+)*[\pL\pN]?`)
	wordly      = regexp.MustCompile(`^[\pL\pN].*[\pL\pN]$`)
	listMarker  = regexp.MustCompile(`^(\d*)([-+=.)])(\s|$|[-=])`)
)

// inline makes any string one line of plain text.
func inline(s string) string {
	s = entities.Replace(markup.ReplaceAllString(strings.TrimSpace(page.Visible(s)), `\${0}`))
	s = underscores.ReplaceAllStringFunc(s, func(run string) string {
		if wordly.MatchString(run) {
			return run
		}
		return strings.ReplaceAll(run, "_", `\_`)
	})
	return listMarker.ReplaceAllString(s, `$1\$2$3`)
}
