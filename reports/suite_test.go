package reports_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

func TestReports(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Reports")
}

var formats = []reports.Format{reports.Text, reports.ColorText, reports.JSON, reports.JUnit, reports.Markdown, reports.HTML}

func written(d reports.Document, format reports.Format) string {
	GinkgoHelper()
	var b strings.Builder
	Expect(reports.Write(&b, d, format)).To(Succeed())
	return b.String()
}

func text(s string) result.Value { return result.Value{Text: s, Quoted: true} }

func number(n int) result.Value { return result.Value{Text: fmt.Sprint(n)} }

func equalTable(name string, rows int64) result.Table {
	return result.Table{
		Sources: []string{name}, Target: name, Mode: result.Mirror, Verdict: result.Equal,
		Columns: []string{"id", "city", "note"}, Key: []string{"id"}, Counts: result.Counts{SourceRows: rows, TargetRows: rows},
	}
}

// changedTable has one changed note for each two values.
func changedTable(name string, notes ...result.Value) result.Table {
	t := equalTable(name, 1200)
	t.Verdict, t.Strip = result.Different, make([]int64, result.StripCells)
	for i := 0; i < len(notes); i += 2 {
		id := number(7 + i)
		t.Changed++
		t.Strip[i*i%result.StripCells]++
		t.Samples = append(t.Samples, result.Difference{
			Kind: result.Changed, Key: []result.Value{id}, Columns: []string{"note"}, SourceCount: 1, TargetCount: 1,
			Source: []result.Value{id, text("Oslo"), notes[i]}, Target: []result.Value{id, text("Oslo"), notes[i+1]},
		})
	}
	return t
}

func verification(tables ...result.Table) result.Verification {
	v := result.Verification{
		Verdict: result.Equal, Tables: tables, Started: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), Seconds: 2.5,
		Source: result.Server{Address: "mysql://app@old:3306/shop", UUID: "uuid-of-old", Version: "5.7.20", Position: "binlog.000003:154"},
		Target: result.Server{Address: "mysql://app@new:3306/shop", UUID: "uuid-of-new", Version: "8.4.2"},
	}
	for _, table := range tables {
		v.Verdict = v.Verdict.And(table.Verdict)
	}
	return v
}

// everyCommand is a document of each kind, with one string in each name and another wherever a row's value can stand.
func everyCommand(name, value string) []reports.Document {
	table := changedTable(name, text(value), text(value+"!"))
	row := []result.Value{text(value), text(value), {Null: true}}
	table.Missing, table.Duplicated = 1, 2
	table.Samples = append(table.Samples,
		result.Difference{Kind: result.Missing, Key: row[:1], Source: row, SourceCount: 1},
		result.Difference{Kind: result.Duplicated, Source: row, Target: row, SourceCount: 1, TargetCount: 3})
	table.Columns[1] = name
	table.Schema = []result.Finding{{Kind: "index", Name: name, Message: "the target lacks the index " + name}}
	unread := result.Table{Target: "shop.unread", Verdict: result.Inconclusive, Reason: "read the target: Error 1292 (22007): Incorrect value: '" + value + "'"}
	v := verification(table, unread)
	v.Where, v.LeftOut = "note <> '"+value+"'", []result.Omission{{Table: name, Column: name, Reason: "--ignore-columns"}}

	named := schema.Name{Database: "shop", Table: name}
	progress := status.Report{Phase: status.Following, Tables: []status.Table{{
		Source: named, Target: named, Phase: status.Following, Running: true, FullCopy: true, Rows: 10, Copied: 10, Hidden: 3,
		Position: position.Position{File: "binlog.000003", Offset: 154},
	}}}
	repair := reports.OfRepair(result.Repair{Verdict: result.Different, Before: v, Tables: []result.TableRepair{{Target: name, Inserts: 1}}})
	repair.SQL = "DELETE FROM t WHERE note = '" + value + "';"
	return []reports.Document{
		reports.OfVerification(v),
		reports.OfSync(progress, &v),
		reports.OfSync(progress, nil),
		reports.OfStatus("status", progress),
		repair,
		reports.OfPreflight(finding.Report{
			Findings: []finding.Finding{{Severity: finding.Blocker, Check: "key-collisions", Table: named, Message: "keys of " + name + " collide", Examples: []string{value}, Fix: "mend " + name}},
			Tables:   []finding.Table{{Source: named, Target: named, Engine: "InnoDB", Action: "copy", UpsertKey: []string{name}}},
			Unused:   []string{name},
		}),
		reports.OfTests(outcome.Run{Verdict: outcome.Failed, Pipeline: name, Scenarios: []outcome.Scenario{
			{Name: "survives a crash", Verdict: outcome.Passed, Seconds: 0.4, Steps: []outcome.Step{{Kind: "source", Detail: value, Seconds: 0.4}}},
			{Name: "needs a restart", Verdict: outcome.Skipped, Reason: "the servers are not throwaway ones"},
			{
				Name: name, File: "suite/twins.yaml", Verdict: outcome.Failed, Seconds: 1.2, Log: "INFO following\nERROR row " + value,
				Steps: []outcome.Step{
					{Kind: "start", Line: 9, Seconds: 0.3},
					{Kind: "source", Detail: "INSERT INTO t VALUES ('" + value + "')", Line: 10, Start: 0.3, Seconds: 0.1},
					{Kind: "kill", Line: 11, Fault: true, Start: 0.4, Seconds: 0.05},
					{Kind: "expect", Line: 12, Start: 0.45, Seconds: 0.75},
				},
				Failure: &outcome.Failure{Kind: outcome.WrongRows, Line: 12, Message: "no row " + value, Verification: &v, Rows: &outcome.Rows{
					Table: name, Columns: table.Columns, Expected: []outcome.Row{{Values: row}}, Found: []outcome.Row{{Values: row}, {Values: row, Unmatched: true}},
				}},
			},
		}}),
		reports.OfError("sync", errors.New(name+": the row id="+value+" does not fit")),
	}
}
