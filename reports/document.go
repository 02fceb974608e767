package reports

import (
	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/reports/internal/page"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

// Verdict is a command's result in one word.
type Verdict string

// The verdicts.
const (
	Equal        Verdict = "equal"
	Different    Verdict = "different"
	Inconclusive Verdict = "inconclusive"
	Passed       Verdict = "passed"
	Failed       Verdict = "failed"
)

// ExitCode is 0 for a good result, 1 for a bad one, and 2 when there is no telling.
func (v Verdict) ExitCode() int {
	switch v {
	case Equal, Passed:
		return 0
	case Different, Failed:
		return 1
	}
	return 2
}

// verdictOf reads anything but a known word as inconclusive.
func verdictOf[V ~string](word V) Verdict {
	if v := Verdict(word); v.ExitCode() < 2 {
		return v
	}
	return Inconclusive
}

// Document is the result of one command. Only the parts that the command makes are set.
type Document struct {
	Verdict Verdict `json:"verdict"`
	Command string  `json:"command"`
	// Version is that of the Rowtally that ran.
	Version string `json:"version,omitempty"`
	// Error says why the command could not run, or stopped.
	Error string `json:"error,omitempty"`
	// NoValues says that row values were left out.
	NoValues bool `json:"noValues,omitempty"`

	Preflight    *finding.Report      `json:"preflight,omitempty"`
	Status       *status.Report       `json:"status,omitempty"`
	Verification *result.Verification `json:"verification,omitempty"`
	Repair       *result.Repair       `json:"repair,omitempty"`
	// SQL is the script of a repair, if the caller keeps it here. Only JSON shows it.
	SQL string       `json:"sql,omitempty"`
	Run *outcome.Run `json:"run,omitempty"`
}

// OfVerification is the result of verify.
func OfVerification(v result.Verification) Document {
	return Document{Verdict: verdictOf(v.Verdict), Command: "verify", Verification: &v}
}

// OfSync is the result of a sync that ended well. The verification is nil if none was asked for.
func OfSync(report status.Report, v *result.Verification) Document {
	d := OfStatus("sync", report)
	if v != nil {
		d.Verdict, d.Verification = verdictOf(v.Verdict), v
	}
	return d
}

// OfStatus is the result of status or reset.
func OfStatus(command string, report status.Report) Document {
	return Document{Verdict: Passed, Command: command, Status: &report}
}

// OfRepair is the result of repair, applied or not.
func OfRepair(r result.Repair) Document {
	return Document{Verdict: verdictOf(r.Verdict), Command: "repair", Repair: &r}
}

// OfPreflight is the result of preflight.
func OfPreflight(report finding.Report) Document {
	d := Document{Verdict: Passed, Command: "preflight", Preflight: &report}
	if report.Blocked() {
		d.Verdict = Failed
	}
	return d
}

// OfTests is the result of test.
func OfTests(run outcome.Run) Document {
	return Document{Verdict: verdictOf(run.Verdict), Command: "test", Run: &run}
}

// OfFuzz is the result of fuzz.
func OfFuzz(run outcome.Run) Document {
	return Document{Verdict: verdictOf(run.Verdict), Command: "fuzz", Run: &run}
}

// OfError is the result of a command that could not run, or could not tell.
func OfError(command string, err error) Document {
	return Document{Verdict: Inconclusive, Command: command, Error: err.Error()}
}

func (d Document) outline() *page.Page {
	p := &page.Page{Command: d.Command, Version: d.Version, Verdict: string(d.Verdict), Tone: page.ToneOf(d.Verdict)}
	if d.Error != "" {
		p.AddError(d.Error)
	}
	if d.Preflight != nil {
		p.AddPreflight(*d.Preflight)
	}
	if d.Verification != nil {
		p.AddVerification(*d.Verification)
	}
	if d.Status != nil {
		p.AddStatus(*d.Status)
	}
	if d.Repair != nil {
		p.AddRepair(*d.Repair)
	}
	if d.Run != nil {
		p.AddRun(*d.Run)
	}
	if d.NoValues {
		p.Facts = append(p.Facts, page.Fact{Name: "Row values", Value: "left out of this report"})
	}
	return p
}
