package page

import (
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/scenarios/outcome"
)

// AddRun adds each scenario, or each round of the fuzzer.
func (p *Page) AddRun(r outcome.Run) {
	p.Subject = "Scenarios"
	counts := join(", ", some(r.Count(outcome.Failed), "failed"), some(r.Count(outcome.Inconclusive), "inconclusive"),
		some(r.Count(outcome.Passed), "passed"), some(r.Count(outcome.Skipped), "skipped"))
	what := Count(len(r.Scenarios), "scenario")
	if f := r.Fuzz; f != nil {
		p.Subject = "Rounds"
		what = fmt.Sprintf("%s from seed %d, %s, %s", Count(f.Rounds, "round"), f.Seed, Count(f.Changes, "change"), Count(f.Faults, "fault"))
	}
	p.say(what + labelled(" against ", r.Pipeline) + labelled(": ", counts))
	if r.Fuzz != nil && r.Fuzz.Replay != "" {
		p.say(fmt.Sprintf("The failure, in %s, is written to %s, which rowtally test replays.", Count(r.Fuzz.Statements, "statement"), r.Fuzz.Replay))
	}
	for _, s := range r.Scenarios {
		p.Items = append(p.Items, scenarioItem(s))
	}
	worstFirst(p.Items)
	if r.Count(outcome.Skipped) == len(r.Scenarios) {
		p.say("No scenario ran.")
	}
	p.list("Notes", r.Notes)
	p.fact("Pipeline", r.Pipeline)
	p.fact("Source", labelled("MySQL ", r.SourceVersion))
	p.fact("Target", labelled("MySQL ", r.TargetVersion))
	if r.Shard.Count > 1 {
		p.fact("Shard", r.Shard.String())
	}
	p.timing(r.Started, r.Seconds)
}

func scenarioItem(s outcome.Scenario) Item {
	item := Item{Title: s.Name, Status: string(s.Verdict), Tone: ToneOf(s.Verdict), Summary: s.Reason, Seconds: s.Seconds, Log: s.Log}
	faults := 0
	for i, step := range s.Steps {
		item.Timeline = append(item.Timeline, Step{
			Kind: step.Kind, Detail: step.Detail, Line: step.Line, Fault: step.Fault, Start: step.Start, Seconds: step.Seconds,
			Failed: s.Failure != nil && i == len(s.Steps)-1,
		})
		if step.Fault {
			faults++
		}
	}
	if s.Verdict == outcome.Passed {
		item.Summary = Duration(s.Seconds)
		if faults > 0 {
			item.Summary += ", " + Count(faults, "fault")
		}
		item.Summary += labelled("; the workloads changed no row of ", strings.Join(s.Unwritten, ", "))
	}
	if s.Failure != nil {
		item.addFailure(s)
	}
	return item
}

func (i *Item) addFailure(s outcome.Scenario) {
	f := s.Failure
	first, rest, _ := strings.Cut(f.Message, "\n")
	i.Summary = join(": ", string(f.Kind), first)
	detail := func(name, value string) {
		if value != "" {
			i.Details = append(i.Details, Fact{name, value})
		}
	}
	place := s.File
	if place != "" && f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	detail("at", place)
	if s.Seed != nil {
		detail("seed", fmt.Sprint(*s.Seed))
	}
	detail("more", rest)
	if rows := f.Rows; rows != nil {
		i.Grids = []Grid{rowGrid("Expected in "+rows.Table, rows.Columns, rows.Expected), rowGrid("Found", rows.Columns, rows.Found)}
	}
	if f.Verification != nil {
		for _, part := range verifiedItems(*f.Verification) {
			if part.Tone != Good {
				i.Parts = append(i.Parts, part)
			}
		}
	}
}

func rowGrid(title string, columns []string, rows []outcome.Row) Grid {
	grid := Grid{Title: title, Head: columns}
	for _, row := range rows {
		cells := make([]Text, len(row.Values))
		for i, v := range row.Values {
			cells[i] = value(v, 0, 0)
		}
		grid.Rows = append(grid.Rows, Row{Cells: cells, Marked: row.Unmatched})
	}
	return grid
}
