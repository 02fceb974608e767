package preflight_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

func TestPreflight(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Preflight")
}

// setup is a job between two fresh databases.
type setup struct {
	src, dst *mysqltest.Database
	job      job.Job
}

func between(src, dst *mysqltest.Database) *setup {
	return &setup{src, dst, job.Job{Source: src.Endpoint, Target: dst.Endpoint, StateDB: dst.Name + "_state", Flows: []job.Flow{{}}}}
}

func fresh() *setup { return between(mysqltest.Databases()) }

func (s *setup) key(table string, columns ...string) {
	s.job.Flows[0].UpsertKeys = map[string][]string{table: columns}
}

func (s *setup) report() finding.Report {
	GinkgoHelper()
	report, err := preflight.Run(context.Background(), s.job)
	Expect(err).NotTo(HaveOccurred())
	return report
}

// found spells each finding of a check on one line.
func (s *setup) found(check string) []string {
	GinkgoHelper()
	var lines []string
	for _, f := range s.report().Findings {
		if f.Check == check {
			lines = append(lines, fmt.Sprintf("%s %s: %s [%s] fix: %s", f.Severity, f.Table.Table, f.Message, strings.Join(f.Examples, "; "), f.Fix))
		}
	}
	return lines
}

// fix runs the statement with which each finding of a check ends.
func (s *setup) fix(check string, on *mysqltest.Database) {
	GinkgoHelper()
	for _, line := range s.found(check) {
		on.Exec(line[strings.LastIndex(line, "run ")+len("run "):])
	}
}

func (s *setup) blockers() error {
	GinkgoHelper()
	p, err := plan.Open(context.Background(), s.job)
	Expect(err).NotTo(HaveOccurred())
	defer p.Close()
	return preflight.Blockers(context.Background(), p)
}

// one matches a single finding that holds all these parts.
func one(parts ...string) OmegaMatcher { return ConsistOf(saying(parts...)) }

func saying(parts ...string) OmegaMatcher {
	matchers := make([]OmegaMatcher, len(parts))
	for i, part := range parts {
		matchers[i] = ContainSubstring(part)
	}
	return And(matchers...)
}
