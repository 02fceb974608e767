package reports

import (
	"regexp"
	"slices"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

const withheld = "(left out: it may quote row values)"

// WithoutValues is a copy of the document that holds no value of any row, keys
// included. Counts, names and kinds stay. Errors, logs, SQL and filters can quote
// values in any form, so they go whole.
func (d Document) WithoutValues() Document {
	d.NoValues, d.Error, d.SQL = true, withhold(d.Error), ""
	d.Verification = changed(d.Verification, stripVerification)
	d.Repair = changed(d.Repair, func(r *result.Repair) {
		stripVerification(&r.Before)
		r.After, r.Warnings = changed(r.After, stripVerification), changedAll(r.Warnings, unquote)
	})
	d.Preflight = changed(d.Preflight, func(r *finding.Report) {
		r.Findings = changedAll(r.Findings, func(f *finding.Finding) { f.Examples = nil })
	})
	d.Run = changed(d.Run, func(r *outcome.Run) { r.Scenarios = changedAll(r.Scenarios, stripScenario) })
	return d
}

func stripVerification(v *result.Verification) {
	v.Where, v.Notes = withhold(v.Where), changedAll(v.Notes, unquote)
	v.Tables = changedAll(v.Tables, func(table *result.Table) {
		unquote(&table.Reason)
		table.Samples = changedAll(table.Samples, func(d *result.Difference) { d.Key, d.Source, d.Target = nil, nil, nil })
	})
}

func stripScenario(s *outcome.Scenario) {
	s.Log = ""
	s.Steps = changedAll(s.Steps, func(step *outcome.Step) { step.Detail = "" })
	s.Failure = changed(s.Failure, func(f *outcome.Failure) {
		f.Message, f.Rows, f.Verification = withhold(f.Message), nil, changed(f.Verification, stripVerification)
	})
}

func withhold(text string) string {
	if text == "" {
		return ""
	}
	return withheld
}

var serverError = regexp.MustCompile(`(?is)(error \d{4}( \(\w+\))?: ).*`)

// unquote cuts a server's own words, which may quote a value, from one of our sentences.
func unquote(text *string) { *text = serverError.ReplaceAllString(*text, "${1}"+withheld) }

// changed applies a change to a copy.
func changed[T any](original *T, change func(*T)) *T {
	if original == nil {
		return nil
	}
	duplicate := *original
	change(&duplicate)
	return &duplicate
}

func changedAll[T any](originals []T, change func(*T)) []T {
	duplicates := slices.Clone(originals)
	for i := range duplicates {
		change(&duplicates[i])
	}
	return duplicates
}
