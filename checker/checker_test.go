package checker_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

func TestChecker(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "checker")
}

// sides is a fresh source and target, and the job between them.
type sides struct {
	source, target *mysqltest.Database
	job            job.Job
}

func newSides() *sides { return sidesOf(mysqltest.Databases()) }

func sidesOf(source, target *mysqltest.Database) *sides {
	s := &sides{source, target, job.Job{Source: source.Endpoint, Target: target.Endpoint, Flows: []job.Flow{{}}}}
	s.job.StateDB = target.Name + "_state"
	DeferCleanup(func() error { // the session may have gone with a restart
		_, err := target.DB.Exec("DROP DATABASE IF EXISTS " + s.job.StateDB)
		return err
	})
	s.both("SET NAMES utf8mb4, time_zone='+00:00', sql_mode='ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO'")
	return s
}

func (s *sides) both(scripts ...string) {
	GinkgoHelper()
	s.source.Exec(scripts...)
	s.target.Exec(scripts...)
}

func (s *sides) bothAre57() bool {
	return strings.HasPrefix(s.source.Rows("SELECT @@version")[0], "5.7") && strings.HasPrefix(s.target.Rows("SELECT @@version")[0], "5.7")
}

func (s *sides) chunk(rows int) { s.job.Flows[0].Snapshot.ChunkSize = rows }

func (s *sides) upsert(columns ...string) {
	s.job.Flows[0].UpsertKeys = map[string][]string{"t": columns}
}

func (s *sides) verify(options checker.Options) result.Verification {
	GinkgoHelper()
	v, err := checker.Verify(context.Background(), s.job, options)
	Expect(err).NotTo(HaveOccurred())
	return v
}

// expect checks that streaming, pushdown and the caller's own pools all find exactly this, and returns the first table.
func (s *sides) expect(differences string, options checker.Options) result.Table {
	GinkgoHelper()
	streamed := s.verify(options)
	borrowed, err := checker.VerifyDB(context.Background(), s.source.DB, s.target.DB, s.job, options)
	Expect(err).NotTo(HaveOccurred())
	options.Pushdown = true
	for method, v := range map[string]result.Verification{"streaming": streamed, "pushdown": s.verify(options), "pools": borrowed} {
		Expect(summary(v)).To(Equal(differences), "%s: %+v", method, v.Tables)
		Expect(v.Total()).To(Equal(streamed.Total()), method)
	}
	return streamed.Tables[0]
}

// summary is the verdict, or for differing rows their counts, such as "1 missing, 2 changed".
func summary(v result.Verification) string {
	total := v.Total()
	var parts []string
	for i, n := range []int64{total.Missing, total.Extra, total.Changed, total.Duplicated} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", []string{"missing", "extra", "changed", "duplicated"}[i]))
		}
	}
	if v.Verdict != result.Different || parts == nil {
		return string(v.Verdict)
	}
	return strings.Join(parts, ", ")
}

// script is the SQL of a repair that is not applied.
func (s *sides) script() string {
	GinkgoHelper()
	var script bytes.Buffer
	repair, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Script: &script})
	Expect(err).NotTo(HaveOccurred())
	Expect(repair.Applied).To(BeFalse())
	return script.String()
}

// mend applies a repair, which must leave the sides equal.
func (s *sides) mend(options checker.Options) {
	GinkgoHelper()
	var script bytes.Buffer
	repair, err := checker.Repair(context.Background(), s.job, checker.RepairOptions{Options: options, Script: &script, Apply: true})
	Expect(err).NotTo(HaveOccurred(), "%.3000s", script.String())
	Expect(repair.Verdict).To(Equal(result.Equal), "%.3000s\n%+v", script.String(), repair.After)
}

// numbers is a derived table whose column n counts from 0.
func numbers(count int) string {
	const digits = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)"
	sum, from := "0", "(SELECT 1) one"
	for power := 1; power < count; power *= 10 {
		sum, from = fmt.Sprintf("%s+%d*p%[2]d.d", sum, power), fmt.Sprintf("%s,%s p%d", from, digits, power)
	}
	return fmt.Sprintf("(SELECT %s n FROM %s WHERE %[1]s<%[3]d) numbers", sum, from, count)
}

func texts(values []result.Value) []string {
	all := make([]string, len(values))
	for i, value := range values {
		if all[i] = value.Text; value.Null {
			all[i] = "NULL"
		}
	}
	return all
}
