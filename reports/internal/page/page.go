// Package page turns results into one outline, which every format then draws.
// It decides what is said, and in which order. Its strings are raw; those of
// type [Text] already have their invisible characters spelled out.
package page

import (
	"cmp"
	"slices"
)

// Tone is how good a result is, worst first.
type Tone int

// The tones.
const (
	Bad Tone = iota
	Unsure
	Warning
	Skipped
	Good
)

func (t Tone) String() string { return [...]string{"bad", "unsure", "warning", "skipped", "good"}[t] }

// ToneOf is the tone of a verdict.
func ToneOf[V ~string](verdict V) Tone {
	switch verdict {
	case "equal", "passed":
		return Good
	case "different", "failed":
		return Bad
	case "skipped":
		return Skipped
	}
	return Unsure
}

// Page is a whole report.
type Page struct {
	Command, Version string
	Verdict          string
	Tone             Tone
	// Headline holds the sentences that follow the verdict.
	Headline []string
	// Subject is what the items are, such as "Tables".
	Subject string
	Items   []Item // worst first
	Grids   []Grid
	Lists   []List
	Facts   []Fact
	Seconds float64
}

// Item is one table, scenario or finding.
type Item struct {
	Title   string
	Status  string // one word
	Tone    Tone
	Summary string
	Seconds float64
	// Details are labelled remarks.
	Details []Fact
	// Strip counts differences in equal slices of the key range.
	Strip []int64
	Diffs []Diff
	// Unshown counts the differing rows beyond those in Diffs.
	Unshown int64
	Grids   []Grid
	// Parts are the tables of a scenario's verification that were not right.
	Parts    []Item
	Timeline []Step
	Log      string

	weight int64 // orders items of one tone, heaviest first
}

// Plain reports whether the title and summary say it all, the timeline aside.
func (i Item) Plain() bool {
	return len(i.Details)+len(i.Diffs)+len(i.Grids)+len(i.Parts)+len(i.Log) == 0
}

// Diff is one differing row.
type Diff struct {
	Kind  string
	Key   Text
	Note  string
	Lines []Line
	Rows  int64 // how many differing rows it stands for
}

// Line sets a column of both sides side by side, or, with no column, the whole row.
type Line struct {
	Column         string
	Source, Target Text // nil for a side that lacks the row
	Changed        bool
	// Hint names the characters where two values that may look alike part.
	Hint string
}

// Step is a stretch of a scenario's timeline, in seconds.
type Step struct {
	Kind, Detail   string
	Line           int
	Fault, Failed  bool
	Start, Seconds float64
}

// Fact is a labelled string.
type Fact struct{ Name, Value string }

// List is a titled list of remarks.
type List struct {
	Title string
	Lines []string
}

// Grid is a titled table.
type Grid struct {
	Title string
	Head  []string
	Rows  []Row
}

// Row is a row of a [Grid].
type Row struct {
	Cells  []Text
	Marked bool
}

func (g *Grid) add(cells ...string) {
	row := Row{Cells: make([]Text, len(cells))}
	for i, cell := range cells {
		row.Cells[i] = Text{{Text: Visible(cell)}}
	}
	g.Rows = append(g.Rows, row)
}

// AddError makes an error the headline.
func (p *Page) AddError(message string) { p.say(message) }

func (p *Page) say(sentence string) { p.Headline = append(p.Headline, sentence) }

func (p *Page) fact(name, value string) {
	if value != "" {
		p.Facts = append(p.Facts, Fact{name, value})
	}
}

func (p *Page) list(title string, lines []string) {
	if len(lines) > 0 {
		p.Lists = append(p.Lists, List{title, lines})
	}
}

func (p *Page) grid(g Grid) {
	if len(g.Rows) > 0 {
		p.Grids = append(p.Grids, g)
	}
}

func worstFirst(items []Item) []Item {
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Tone, b.Tone), cmp.Compare(b.weight, a.weight)) })
	return items
}
