package page

import (
	"time"

	"github.com/rowtally/rowtally/engine/status"
)

// AddStatus adds the progress of each table, as the page's command sees it.
func (p *Page) AddStatus(r status.Report) {
	var total status.Table
	for _, t := range r.Tables {
		total.Copied, total.Changes, total.Hidden = total.Copied+t.Copied, total.Changes+t.Changes, total.Hidden+t.Hidden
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
		p.say(join("; ", tables, activity(r), hiddenRows(total.Hidden)))
	}
	grid := Grid{Title: "Tables", Head: []string{"Table", "Phase", "Rows", "Hidden", "Position", "Lag"}}
	for _, t := range r.Tables {
		phase := string(t.Phase)
		switch {
		case t.Running, t.Phase == status.Pending, t.Phase == status.Gone:
		case t.Phase == status.Following:
			phase = string(status.Stopped)
		default:
			phase = "stopped while " + phase
		}
		grid.add(route(t.Source.String(), t.Target.String()), phase, syncedRows(t), number(t.Hidden), t.Position.String(), lag(r, t))
	}
	p.grid(grid)
	p.position("Source position", r.Source)
	p.fact("Retries", some(r.Retries, "after a lost connection or a lock wait"))
}

func activity(r status.Report) string {
	var running, behind int
	var worst time.Duration
	for _, t := range r.Tables {
		if t.Running {
			running, worst = running+1, max(worst, t.Lag)
		} else if trails(r, t) {
			behind++
		}
	}
	state := "no sync is running"
	if running > 0 {
		state = "a sync is " + string(r.Phase) + ", with a lag of " + Duration(worst.Seconds())
		state = join("; ", state, some(len(r.Tables)-running, "without a running sync"))
	}
	return join("; ", state, some(behind, "behind the source"))
}

func trails(r status.Report, t status.Table) bool {
	return t.Phase != status.Gone && !t.Position.Covers(r.Source)
}

// lag is only known to a running sync; without one, positions tell whether there is any.
func lag(r status.Report, t status.Table) string {
	switch {
	case t.Position.IsZero() || t.Phase == status.Gone:
		return "-"
	case t.Running:
		return Duration(t.Lag.Seconds())
	case trails(r, t):
		return "behind"
	}
	return "none"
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
