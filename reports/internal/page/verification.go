package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/result"
)

// contextColumns is how many unchanged columns stand beside a changed one.
const contextColumns = 3

// AddVerification adds each table, and all that the verdict rests on or leaves out.
func (p *Page) AddVerification(v result.Verification) {
	p.say(headline(v))
	p.Subject, p.Items = "Tables", verifiedItems(v)
	var leftOut []string
	if v.Where != "" {
		leftOut = append(leftOut, "rows outside --where "+v.Where)
	}
	if v.Shard.Count > 1 {
		leftOut = append(leftOut, "the tables of other shards: this is shard "+v.Shard.String())
	}
	// Columns come first: they are few, and easier to overlook than whole tables.
	columnsFirst := func(a, b result.Omission) int { return cmp.Compare(min(len(b.Column), 1), min(len(a.Column), 1)) }
	for _, o := range slices.SortedStableFunc(slices.Values(v.LeftOut), columnsFirst) {
		leftOut = append(leftOut, o.Table+labelled(", column ", o.Column)+": "+o.Reason)
	}
	p.list("Left out", leftOut)
	p.list("Notes", v.Notes)
	p.verifiedServer("Source", v.Source)
	p.verifiedServer("Target", v.Target)
	if v.Pushdown {
		p.fact("Method", "--pushdown")
	}
	if v.StrictSchema {
		p.fact("Schema", "--strict-schema")
	}
	p.timing(v.Started, v.Seconds)
}

func (p *Page) verifiedServer(side string, s result.Server) {
	p.fact(side, server(s.Address, s.Version, s.UUID))
	p.fact(side+" position", join(", ", s.Position, labelled("GTIDs ", s.GTIDs)))
}

func headline(v result.Verification) string {
	total, byVerdict, findings := v.Total(), map[result.Verdict]int{}, len(v.Schema)
	for _, table := range v.Tables {
		byVerdict[table.Verdict]++
		findings += len(table.Schema)
	}
	tables := Count(len(v.Tables), "table")
	var parts []string
	if n := byVerdict[result.Different]; n > 0 {
		verb := " differ"
		if n == 1 {
			verb = " differs"
		}
		parts = append(parts, number(n)+" of "+tables+verb+labelled(" by ", rowsByKind(total)))
	}
	if n := len(v.Tables) - byVerdict[result.Different] - byVerdict[result.Equal]; n > 0 {
		parts = append(parts, number(n)+" of "+tables+" could not be decided")
	}
	if len(parts) == 0 {
		parts = append(parts, tables+", "+Count(total.SourceRows, "row"))
	}
	if findings > 0 {
		parts = append(parts, Count(findings, "schema finding"))
	}
	return join("; ", append(parts, hiddenRows(total.Hidden))...)
}

func hiddenRows(n int64) string {
	if n == 0 {
		return ""
	}
	return Count(n, "source row") + " hidden by an upsert key"
}

func rowsByKind(c result.Counts) string {
	if c.Differences() == 0 {
		return ""
	}
	return Count(c.Differences(), "row") + " (" + kinds(c) + ")"
}

func kinds(c result.Counts) string {
	return join(", ", some(c.Missing, "missing"), some(c.Extra, "extra"), some(c.Changed, "changed"), some(c.Duplicated, "duplicated"))
}

func verifiedItems(v result.Verification) []Item {
	items := make([]Item, 0, len(v.Tables)+1)
	for _, table := range v.Tables {
		items = append(items, tableItem(table))
	}
	if len(v.Schema) > 0 {
		item := Item{Title: "views, routines and events", Status: "note", Tone: Warning, Summary: Count(len(v.Schema), "schema finding"), Details: schemaDetails(v.Schema)}
		if slices.ContainsFunc(v.Schema, func(f result.Finding) bool { return f.Counts }) {
			item.Status, item.Tone = string(result.Different), Bad
		}
		items = append(items, item)
	}
	return worstFirst(items)
}

func schemaDetails(findings []result.Finding) []Fact {
	details := make([]Fact, len(findings))
	for i, f := range findings {
		if details[i] = (Fact{"schema note", f.Message}); f.Counts {
			details[i].Name = "schema"
		}
	}
	return details
}

func tableItem(t result.Table) Item {
	rows := Count(t.SourceRows, "row")
	if t.SourceRows != t.TargetRows {
		rows += " on the source, " + number(t.TargetRows) + " on the target"
	} else if t.SourceRows == 0 && t.Reason != "" {
		rows = "" // none was read
	}
	source := strings.Join(t.Sources, ", ")
	if len(t.Sources) > 3 {
		source = fmt.Sprintf("%s and %s more", t.Sources[0], number(len(t.Sources)-1))
	}
	item := Item{
		Title: route(source, t.Target), Status: string(t.Verdict), Tone: ToneOf(t.Verdict), Seconds: t.Seconds,
		Summary: join("; ", t.Reason, kinds(t.Counts), some(t.Moving, "still moving"), rows, some(t.Hidden, "hidden"),
			some(t.Resumed, "checked by an earlier run"), labelled("at ", t.Position)),
		Details: schemaDetails(t.Schema), Strip: t.Strip, Unshown: t.Differences() + t.Moving,
	}
	if t.Verdict == result.Equal && len(t.Schema) > 0 {
		item.Summary += "; " + Count(len(t.Schema), "schema finding")
	}
	item.weight = item.Unshown + int64(len(t.Schema))
	if t.Reason != "" {
		item.weight += t.SourceRows + 1 // no row is known to be right
	}
	for _, sample := range t.Samples {
		d := diff(t, sample)
		item.Diffs, item.Unshown = append(item.Diffs, d), max(0, item.Unshown-d.Rows)
	}
	return item
}

func diff(t result.Table, sample result.Difference) Diff {
	d := Diff{Kind: string(sample.Kind), Key: assignments(t.Key, sample.Key)}
	d.Rows = max(1, sample.SourceCount-sample.TargetCount, sample.TargetCount-sample.SourceCount)
	if sample.Kind == result.Duplicated || max(sample.SourceCount, sample.TargetCount) > 1 {
		d.Note = fmt.Sprintf("%s on the source, %s on the target", number(sample.SourceCount), number(sample.TargetCount))
	}
	if sample.Moving {
		d.Note = join("; ", d.Note, "still being written")
	}
	switch {
	case sample.Source == nil && sample.Target == nil:
		d.Note = join("; ", d.Note, labelled("in ", strings.Join(sample.Columns, ", ")))
	case sample.Kind == result.Changed && len(sample.Source) == len(t.Columns) && len(sample.Target) == len(t.Columns):
		d.Lines = columnLines(t, sample)
	default:
		d.Lines = []Line{{Source: assignments(t.Columns, sample.Source), Target: assignments(t.Columns, sample.Target)}}
		d.Lines[0].Changed = sample.Kind != result.Duplicated
	}
	return d
}

func columnLines(t result.Table, sample result.Difference) []Line {
	var lines []Line
	context := 0
	for i, column := range t.Columns {
		switch {
		case slices.Contains(sample.Columns, column):
			lines = append(lines, contrast(column, sample.Source[i], sample.Target[i]))
		case context < contextColumns && !slices.Contains(t.Key, column):
			context++
			lines = append(lines, Line{Column: column, Source: value(sample.Source[i], 0, 0), Target: value(sample.Target[i], 0, 0)})
		}
	}
	return lines
}

// AddRepair adds the rows to write, and the latest verification.
func (p *Page) AddRepair(r result.Repair) {
	grid := Grid{Title: "Rows to write", Head: []string{"Table", "Insert", "Update", "Delete"}}
	var rows int64
	for _, t := range r.Tables {
		grid.add(t.Target, number(t.Inserts), number(t.Updates), number(t.Deletes))
		rows += t.Inserts + t.Updates + t.Deletes
	}
	work := Count(rows, "row") + " in " + Count(len(r.Tables), "table")
	p.list("Warnings", r.Warnings)
	p.AddVerification(*cmp.Or(r.After, &r.Before))
	switch {
	case rows == 0:
		p.say("There is no row to write.")
	case r.Applied:
		grid.Title = "Rows written"
		p.say("Repaired " + work + ".")
	default:
		p.say("The repair would write " + work + ". Nothing was written; --apply runs it.")
	}
	p.grid(grid)
}
