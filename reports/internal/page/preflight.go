package page

import (
	"cmp"
	"strings"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
)

// AddPreflight adds each finding, and what a sync would do with each table.
func (p *Page) AddPreflight(r finding.Report) {
	p.Subject = "Findings"
	blockers := 0
	for _, f := range r.Findings {
		item := Item{Title: f.Check, Status: string(f.Severity), Tone: Warning, Summary: f.Message}
		if f.Severity == finding.Blocker {
			item.Tone = Bad
			blockers++
		}
		if f.Table != (schema.Name{}) {
			item.Title = f.Table.String() + " [" + f.Check + "]"
		}
		for _, example := range f.Examples {
			item.Details = append(item.Details, Fact{"for example", example})
		}
		item.Details = append(item.Details, Fact{"fix", f.Fix})
		p.Items = append(p.Items, item)
	}
	worstFirst(p.Items)

	grid := Grid{Title: "Plan", Head: []string{"Table", "Engine", "About", "Mode", "Action", "Chunks", "Locked"}}
	var rows, bytes, hidden int64
	for _, t := range r.Tables {
		rows, bytes, hidden = rows+t.EstimatedRows, bytes+t.EstimatedBytes, hidden+t.Hidden
		mode := "mirror"
		if len(t.UpsertKey) > 0 {
			mode = "upsert (" + strings.Join(t.UpsertKey, ", ") + "), hides " + number(t.Hidden)
		}
		grid.add(route(t.Source.String(), t.Target.String()), t.Engine, Count(t.EstimatedRows, "row")+", "+size(t.EstimatedBytes),
			mode, t.Action, cmp.Or(t.Chunking, "-"), cmp.Or(t.Locking, "-"))
	}
	p.say(join("; ", Count(blockers, "blocker")+", "+Count(len(r.Findings)-blockers, "warning"),
		Count(len(r.Tables), "table")+", about "+Count(rows, "row")+" and "+size(bytes), hiddenRows(hidden)))
	p.grid(grid)
	p.list("Unused options", r.Unused)
	p.fact("Source", server(r.Source.Address, r.Source.Version, r.Source.UUID))
	p.position("Source position", r.Position)
	p.fact("Target", server(r.Target.Address, r.Target.Version, r.Target.UUID))
	p.Seconds = r.Elapsed.Seconds()
}

func (p *Page) position(name string, at position.Position) {
	if at.File != "" {
		p.fact(name, join(", ", at.String(), labelled("GTIDs ", at.GTIDs)))
	}
}
