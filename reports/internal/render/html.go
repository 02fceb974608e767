package render

import (
	"crypto/sha256"
	_ "embed" // the page's template, style and script
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rowtally/rowtally/reports/internal/page"
)

const (
	htmlRows = 5000
	// htmlOpen is how many of the worst items start unfolded.
	htmlOpen = 10
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

var htmlPage = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"visible":  page.Visible,
		"lines":    func(s string) string { return strings.Join(page.Lines(s), "\n") },
		"count":    page.Count[int64],
		"duration": page.Duration,
		"strip":    stripCells,
		"timeline": timelineBars,
		"unfolded": func(i int, item page.Item) bool { return i < htmlOpen && item.Tone < page.Skipped },
	}).Parse(layout))
})

type htmlData struct {
	*page.Page
	Items      []page.Item
	Tallies    []tally
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type tally struct {
	Status string
	Tone   page.Tone
	Count  int
}

// HTML writes one page that loads nothing, and whose policy lets only its own script run.
func HTML(w io.Writer, p *page.Page) error {
	hash := sha256.Sum256([]byte(script))
	data := htmlData{
		Page: p, Items: p.Trimmed(htmlRows),
		Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for _, item := range p.Items {
		at := slices.IndexFunc(data.Tallies, func(t tally) bool { return t.Status == item.Status })
		if at < 0 {
			at, data.Tallies = len(data.Tallies), append(data.Tallies, tally{Status: item.Status, Tone: item.Tone})
		}
		data.Tallies[at].Count++
	}
	return htmlPage().Execute(w, data)
}

// bar is a stretch of a strip or a timeline, in percent.
type bar struct{ Left, Width, Height float64 }

type stripCell struct {
	bar
	Count int64
}

func stripCells(counts []int64) []stripCell {
	var cells []stripCell
	width, most := 100/float64(len(counts)), float64(slices.Max(counts))
	for i, count := range counts {
		if count > 0 {
			// A single row must show beside a million.
			cells = append(cells, stripCell{bar{float64(i) * width, width, 30 + 70*float64(count)/most}, count})
		}
	}
	return cells
}

type timelineBar struct {
	bar
	page.Step
}

func timelineBars(steps []page.Step) []timelineBar {
	end := 0.001
	for _, step := range steps {
		end = max(end, step.Start+step.Seconds)
	}
	bars := make([]timelineBar, len(steps))
	for i, step := range steps {
		bars[i] = timelineBar{bar{Left: 100 * step.Start / end, Width: 100 * step.Seconds / end}, step}
	}
	return bars
}
