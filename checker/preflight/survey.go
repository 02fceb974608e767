package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/preflight/internal/grants"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// survey is a plan and what the checks have found so far.
type survey struct {
	*plan.Plan
	check    string // the one that is running
	findings []finding.Finding

	targetAccount grants.Account // read by checkPrivileges
}

// noTable stands in a finding about a server or the whole job.
var noTable schema.Name

func (s *survey) run(ctx context.Context, checks []check) error {
	for _, c := range checks {
		s.check = c.name
		if err := c.run(s, ctx); err != nil {
			return fmt.Errorf("preflight check %q: %w", c.name, err)
		}
	}
	return nil
}

func (s *survey) block(table schema.Name, message, fix string, examples ...string) {
	s.add(finding.Blocker, table, message, fix, examples...)
}

func (s *survey) warn(table schema.Name, message, fix string, examples ...string) {
	s.add(finding.Warning, table, message, fix, examples...)
}

func (s *survey) add(severity finding.Severity, table schema.Name, message, fix string, examples ...string) {
	s.findings = append(s.findings, finding.Finding{
		Severity: severity, Check: s.check, Table: table, Message: message, Examples: examples, Fix: fix,
	})
}

// sourceDatabases lists the databases of the selected tables.
func (s *survey) sourceDatabases() []string {
	var databases []string
	for _, pair := range s.Pairs {
		databases = append(databases, pair.Source.Name.Database)
	}
	slices.Sort(databases)
	return slices.Compact(databases)
}

// list is names as people write a key.
func list(names []string) string { return "(" + strings.Join(names, ", ") + ")" }

func sameNames(a, b []string) bool { return slices.EqualFunc(a, b, strings.EqualFold) }

// targetColumns maps source columns to the target's. It fails if the job leaves one out.
func targetColumns(pair *plan.Pair, columns []string) ([]string, bool) {
	mapped := make([]string, len(columns))
	for i, name := range columns {
		at := slices.IndexFunc(pair.Columns, func(l plan.Link) bool { return strings.EqualFold(l.Source.Name, name) })
		if at < 0 {
			return nil, false
		}
		mapped[i] = pair.Columns[at].Target
	}
	return mapped, true
}
