// Package match has Gomega matchers for synced databases. It reads both sides
// through SQL, needs no binlog, and does not depend on testcontainers or Ginkgo.
package match

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/reports"
)

// Databases are two open handles, each with a default database.
type Databases struct {
	Source, Target *sql.DB
	// Flows choose tables, new names and upsert keys. With none, every table is mirrored.
	Flows []job.Flow
}

// BeInSync succeeds if the target holds what it should. It takes [Databases] or
// a [job.Job], and reads the tables anew each time, so it suits Eventually.
// Where it cannot tell, it is an error, for ShouldNot as well.
func BeInSync() types.GomegaMatcher { return &inSync{} }

type inSync struct{ found result.Verification }

func (m *inSync) Match(actual any) (ok bool, err error) {
	ctx, options := context.Background(), checker.Options{Samples: 10}
	switch actual := actual.(type) {
	case Databases:
		m.found, err = checker.VerifyDB(ctx, actual.Source, actual.Target, job.Job{Flows: actual.Flows}, options)
	case job.Job:
		m.found, err = checker.Verify(ctx, actual, options)
	default:
		err = fmt.Errorf("BeInSync takes match.Databases or a job.Job, not %T", actual)
	}
	if err == nil && m.found.Verdict == result.Inconclusive {
		err = fmt.Errorf("BeInSync cannot tell:\n%s", m.report())
	}
	return err == nil && m.found.Verdict == result.Equal, err
}

func (m *inSync) FailureMessage(any) string {
	return "Expected the target to be in sync with the source, and found:\n" + m.report()
}

func (m *inSync) NegatedFailureMessage(any) string {
	return "Expected the target to differ from the source, and found:\n" + m.report()
}

func (m *inSync) report() string {
	var text strings.Builder
	_ = reports.Write(&text, reports.OfVerification(m.found), reports.Text) // a Builder takes everything
	return text.String()
}
