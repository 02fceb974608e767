package preflight

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/preflight/internal/grants"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/throttle"
)

// survey is a plan and what the checks have found so far.
type survey struct {
	*plan.Plan
	check    string // the one that is running
	findings []finding.Finding

	limits *throttle.Throttle
	end    position.Position // of the source's binlog
	// stored holds the pairs with progress, and lagging those whose source has been altered since.
	stored  map[*plan.Pair]*progress.Pair
	lagging map[*plan.Pair]bool

	// Later checks use what earlier ones learned.
	targetAccount    grants.Account       // checkPrivileges
	unknownCollation map[schema.Name]bool // checkRejected, by target table
	hidden           map[*plan.Pair]int64 // checkHidden
}

func newSurvey(p *plan.Plan) *survey {
	return &survey{
		Plan: p, limits: throttle.New(p.Source, p.Job.Limits, slog.Default()),
		stored: map[*plan.Pair]*progress.Pair{}, lagging: map[*plan.Pair]bool{},
		unknownCollation: map[schema.Name]bool{}, hidden: map[*plan.Pair]int64{},
	}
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

func (s *survey) block(table schema.Name, message, fix string) {
	s.add(finding.Blocker, table, message, fix)
}

func (s *survey) warn(table schema.Name, message, fix string, examples ...string) {
	s.add(finding.Warning, table, message, fix, examples...)
}

func (s *survey) add(severity finding.Severity, table schema.Name, message, fix string, examples ...string) {
	s.findings = append(s.findings, finding.Finding{
		Severity: severity, Check: s.check, Table: table, Message: message, Examples: examples, Fix: fix,
	})
}

func (s *survey) with(severity finding.Severity) []finding.Finding {
	return slices.DeleteFunc(append([]finding.Finding{}, s.findings...), func(f finding.Finding) bool { return f.Severity != severity })
}

// measurable groups by target table the pairs whose rows can be measured against it now.
func (s *survey) measurable() [][]*plan.Pair {
	return slices.DeleteFunc(plan.ByTarget(s.Pairs), func(group []*plan.Pair) bool {
		return s.unknownCollation[group[0].Route.Target] || slices.ContainsFunc(group, func(p *plan.Pair) bool { return s.lagging[p] })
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

func number(n int64) string { return message.NewPrinter(language.English).Sprint(n) }

func rowCount(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return number(n) + " rows"
}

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
