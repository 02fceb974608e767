package page

import (
	"github.com/rowtally/rowtally/engine/status"
)

// AddStatus adds the progress of each table, as the page's command sees it.
func (p *Page) AddStatus(r status.Report) {
	var total status.Table
	running := 0
	for _, t := range r.Tables {
		total.Copied, total.Changes, total.Hidden = total.Copied+t.Copied, total.Changes+t.Changes, total.Hidden+t.Hidden
		total.Lag = max(total.Lag, t.Lag)
		if t.Running {
			running++
		}
	}
	tables := Count(len(r.Tables), "table")
	switch p.Command {
	case "reset":
		p.say("forgot the stored progress of " + tables + "; their rows stay")
		return
	case "sync":
		work := "copied " + Count(total.Copied, "row") + " and applied " + Count(total.Changes, "change") + " in " + Duration(r.Elapsed.Seconds())
		p.Seconds += r.Elapsed.Seconds()
		if len(p.Headline) > 0 { // a verification already lists the tables
			p.say("The sync " + work + ".")
			return
		}
		p.say(join("; ", tables, work, hiddenRows(total.Hidden)))
	default:
		state := "no sync is running"
		if running > 0 {
			state = "a running sync holds " + number(running) + "; lag " + Duration(total.Lag.Seconds())
		}
		p.say(join("; ", string(r.Phase), tables, state, hiddenRows(total.Hidden)))
	}
	grid := Grid{Title: "Tables", Head: []string{"Table", "Phase", "Rows", "Hidden", "Position", "Lag"}}
	for _, t := range r.Tables {
		grid.add(route(t.Source.String(), t.Target.String()), string(t.Phase), syncedRows(t), number(t.Hidden), t.Position.String(), Duration(t.Lag.Seconds()))
	}
	p.grid(grid)
	p.position("Source position", r.Source)
	p.fact("Retries", some(r.Retries, "after a lost connection or a lock wait"))
}

func syncedRows(t status.Table) string {
	switch {
	case t.Phase == status.Pending || t.Phase == status.Copying:
		return number(t.Rows) + labelled(" of about ", some(t.EstimatedRows, "rows"))
	case !t.FullCopy && t.Phase == status.Following:
		return "changes only"
	}
	return number(t.Rows)
}
