package checker

import (
	"time"

	"github.com/rowtally/rowtally/checker/result"
)

// conclude gives the verdicts. After an error, that of the whole is never "equal".
func (r *run) conclude(err error) result.Verification {
	report := r.report
	if report.Verdict = schemaVerdict(report.Schema); err != nil {
		report.Verdict = report.Verdict.And(result.Inconclusive)
	}
	for _, t := range r.tables {
		concluded := t.conclude()
		report.Tables, report.Verdict = append(report.Tables, concluded), report.Verdict.And(concluded.Verdict)
	}
	if total := report.Total(); err == nil && report.Where != "" && total.SourceRows+total.TargetRows == 0 {
		report.Notes = append(report.Notes, "--where selects no row on either side")
	}
	report.Seconds = time.Since(report.Started).Seconds()
	return report
}

func schemaVerdict(findings []result.Finding) result.Verdict {
	for _, finding := range findings {
		if finding.Counts {
			return result.Different
		}
	}
	return result.Equal
}

func (t *table) conclude() result.Table {
	concluded := t.tally.Table
	concluded.Strip = t.tally.strip()
	for _, s := range t.tally.samples {
		concluded.Samples = append(concluded.Samples, s.shown)
	}
	rows := result.Inconclusive
	switch {
	case t.cursor == nil:
	case t.altered:
		concluded.Reason = "its definition changed while it was read; verify it again"
	case !t.complete():
		concluded.Reason = "the run ended before all of it was read"
	case concluded.Moving > 0 && concluded.Differences() == 0:
		concluded.Reason = "rows that differ were still being written; pause the writers, or settle for longer"
	case t.parted && concluded.Missing > 0 && concluded.Missing == concluded.Differences():
		concluded.Reason = "a row that looks missing may be hidden by one that --where leaves out; name only the upsert key's columns in it"
	case t.Doubt() != "" && concluded.Differences() == 0:
		concluded.Reason = t.Doubt() + "; pass --ignore-columns for a verdict on the rest"
	default:
		rows = result.Equal
	}
	certain := concluded.Differences()
	if t.parted {
		certain -= concluded.Missing
	}
	if certain > 0 && !t.altered {
		rows = result.Different
	}
	concluded.Verdict = rows.And(schemaVerdict(concluded.Schema))
	return concluded
}
