package engine_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

func TestEngine(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Engine")
}

func jobOf(source, target *mysqltest.Database, snapshot job.Snapshot) job.Job {
	return job.Job{Source: source.Endpoint, Target: target.Endpoint, Flows: []job.Flow{{Snapshot: snapshot}}}
}

func specLog() *slog.Logger { return slog.New(slog.NewTextHandler(GinkgoWriter, nil)) }

func once(ctx context.Context, j job.Job) (status.Report, error) {
	return engine.Run(ctx, j, engine.Options{Once: true, Log: specLog()})
}

func failure(ctx context.Context, j job.Job) error {
	_, err := once(ctx, j)
	return err
}

func mustOnce(ctx context.Context, j job.Job) status.Report {
	GinkgoHelper()
	report, err := once(ctx, j)
	Expect(err).NotTo(HaveOccurred())
	return report
}

// running is a sync in the background, which ends with the spec.
type running struct {
	job   job.Job
	stop  context.CancelFunc
	ended chan struct{}
	err   error

	mu   sync.Mutex
	last status.Report
}

func start(j job.Job) *running {
	ctx, stop := context.WithCancel(context.Background())
	r := &running{job: j, stop: stop, ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		_, r.err = engine.Run(ctx, j, engine.Options{Log: specLog(), Observe: func(report status.Report) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.last = report
		}})
	}()
	DeferCleanup(func() { _ = r.end() })
	return r
}

func (r *running) end() error {
	r.stop()
	<-r.ended
	return r.err
}

func (r *running) report() status.Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last
}

func (r *running) phase() status.Phase { return r.report().Phase }

// catchUp waits for the sync to reach the source's position, and fails if it ends first.
func (r *running) catchUp(ctx context.Context) {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	go func() {
		select {
		case <-r.ended:
			cancel()
		case <-ctx.Done():
		}
	}()
	if _, err := engine.Wait(ctx, r.job); err != nil {
		Fail(fmt.Sprintf("%v; the sync: %v", err, r.end()))
	}
}

// expectMirror compares every table's rows by plain SQL.
func expectMirror(source, target *mysqltest.Database) {
	GinkgoHelper()
	tables := source.Rows("SHOW TABLES")
	Expect(target.Rows("SHOW TABLES")).To(Equal(tables))
	for _, table := range tables {
		Expect(sorted(target, table)).To(Equal(sorted(source, table)), table)
	}
}

func sorted(db *mysqltest.Database, table string) []string {
	return slices.Sorted(slices.Values(db.Rows("SELECT * FROM " + table)))
}

// numbers is a derived table whose column n counts from 0.
func numbers(count int) string {
	digit := "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)"
	var tables, terms []string
	for power := 1; power < count; power *= 10 {
		tables, terms = append(tables, fmt.Sprintf("%s p%d", digit, power)), append(terms, fmt.Sprintf("%d*p%[1]d.d", power))
	}
	return fmt.Sprintf("(SELECT %s AS n FROM %s HAVING n < %d) numbers", strings.Join(terms, "+"), strings.Join(tables, ","), count)
}

// writers runs scripts over and over as an application would, until the returned
// function, which reports the first error. The server fails a statement that waits 8 s for a table.
func writers(db *mysqltest.Database, count int, script func(writer, round int) []string) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var group errgroup.Group
	for writer := range count {
		session, err := db.DB.Conn(context.Background())
		Expect(err).NotTo(HaveOccurred())
		group.Go(func() error {
			defer session.Close()
			for round := 0; ctx.Err() == nil; round++ {
				for _, statement := range append([]string{"SET lock_wait_timeout=8"}, script(writer, round)...) {
					if _, err := session.ExecContext(context.Background(), statement); err != nil {
						return fmt.Errorf("%s: %w", statement, err)
					}
				}
			}
			return nil
		})
	}
	stop = func() error {
		cancel()
		return group.Wait()
	}
	DeferCleanup(func() { _ = stop() })
	return stop
}
