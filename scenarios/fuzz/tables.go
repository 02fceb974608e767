package fuzz

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

const lastWords = 1000 // bytes of a log

// shrinkTables makes the biggest cuts. Most failures need only a table that they
// name; tables that are tied to each other go on to be left out in groups.
func (s *shrinker) shrinkTables(tables []string, failed outcome.Scenario) {
	for _, table := range tables {
		if names(failed, table) && s.try(onlyTable(s.best, table)) {
			return
		}
	}
	minimize(tables, func(rest []string) bool { return s.trySteps(onlyWriting(s.best.Steps, rest)) })
}

// names also reads the end of the log, where another pipeline says why it stopped.
func names(failed outcome.Scenario, table string) bool {
	if v := failed.Failure.Verification; v != nil {
		return slices.ContainsFunc(v.Tables, func(t result.Table) bool { return t.Verdict != result.Equal && strings.HasSuffix(t.Target, "."+table) })
	}
	return strings.Contains(failed.Failure.Message+failed.Log[max(0, len(failed.Log)-lastWords):], table)
}

func writtenTables(steps []script.Step) (tables []string) {
	for _, step := range steps {
		for _, statement := range step.SQL {
			if table := workload.TableOf(statement); table != "" && !slices.Contains(tables, table) {
				tables = append(tables, table)
			}
		}
	}
	return tables
}

// createsTable matches a generated table's definition. A user's schema is one script, which stays whole.
var createsTable = regexp.MustCompile(`^CREATE TABLE (\w+) \([^;]*$`)

func onlyTable(s script.Scenario, table string) script.Scenario {
	s.Setup = slices.Clone(s.Setup)
	s.Setup[0].SQL = slices.DeleteFunc(slices.Clone(s.Setup[0].SQL), func(sql string) bool {
		created := createsTable.FindStringSubmatch(sql)
		return created != nil && created[1] != table
	})
	s.Job = slices.DeleteFunc(slices.Clone(s.Job), func(flag string) bool {
		return strings.HasPrefix(flag, "--upsert-key=") && !strings.HasPrefix(flag, "--upsert-key="+table+"=")
	})
	s.Steps = onlyWriting(s.Steps, []string{table})
	return s
}

// onlyWriting confines statements and workloads to these tables.
func onlyWriting(steps []script.Step, tables []string) (kept []script.Step) {
	writes := func(statement string) bool { return slices.Contains(tables, workload.TableOf(statement)) }
	for _, step := range steps {
		step.Workload.Tables = tables
		step.SQL = slices.DeleteFunc(slices.Clone(step.SQL), func(statement string) bool { return workload.TableOf(statement) != "" && !writes(statement) })
		if step.Kind != script.OnSource || slices.ContainsFunc(step.SQL, writes) {
			kept = append(kept, step)
		}
	}
	return kept
}
