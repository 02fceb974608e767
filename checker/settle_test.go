package checker_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

// keepWriting runs one statement after another on a database, until stop is called or the spec ends.
func keepWriting(db *mysqltest.Database, statement func(i int) string) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var writer sync.WaitGroup
	writer.Go(func() {
		defer GinkgoRecover()
		for i := 0; ctx.Err() == nil; i++ {
			_, err := db.DB.Exec(statement(i))
			Expect(err).NotTo(HaveOccurred())
			time.Sleep(time.Millisecond) // a steady pace, which leaves the machine to the servers
		}
	})
	stop = func() {
		cancel()
		writer.Wait()
	}
	DeferCleanup(stop)
	return stop
}

var _ = Describe("settling", func() {
	var s *sides
	BeforeEach(func() {
		s = newSides()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t SELECT n, 0 FROM " + numbers(100))
	})
	// meanwhile settles, and runs a function once the first reading is over.
	meanwhile := func(settle time.Duration, change func()) result.Verification {
		var once sync.Once
		return s.verify(checker.Options{Settle: settle, Observe: func(p checker.Progress) {
			defer GinkgoRecover()
			if p.Rows > 101 {
				once.Do(change)
			}
		}})
	}

	It("finds a late target equal as soon as it has caught up", func() {
		s.source.Exec("UPDATE t SET v=1 WHERE id=1; DELETE FROM t WHERE id=2; INSERT INTO t VALUES (200,0)")
		v := meanwhile(time.Hour, func() {
			s.target.Exec("UPDATE t SET v=1 WHERE id=1; DELETE FROM t WHERE id=2; INSERT INTO t VALUES (200,0)")
		})
		Expect(v.Verdict).To(Equal(result.Equal))
	})

	It("calls a row that keeps moving inconclusive, and one that stands still different", func() {
		s.source.Exec("UPDATE t SET v=1 WHERE id=1")
		keepWriting(s.source, func(int) string { return "UPDATE t SET v=v+1 WHERE id=1" })
		v := s.verify(checker.Options{Settle: time.Second})
		Expect(v.Verdict).To(Equal(result.Inconclusive))
		Expect(v.Tables[0].Samples).To(ConsistOf(HaveField("Moving", true)))

		s.target.Exec("DELETE FROM t WHERE id=50")
		v = s.verify(checker.Options{Settle: time.Second, Pushdown: true})
		Expect(v.Verdict).To(Equal(result.Different))
		Expect(v.Total()).To(Equal(result.Counts{SourceRows: 100, TargetRows: 99, Missing: 1, Moving: 1}))
	})

	It("does not lose sight of a missing row whose key changes", func() {
		s.target.Exec("DELETE FROM t WHERE id=50")
		v := meanwhile(2*time.Second, func() { s.source.Exec("UPDATE t SET id=500 WHERE id=50") })
		Expect(v.Verdict).NotTo(Equal(result.Equal))
	})

	It("agrees with MySQL's own replication under a steady writer, and catches a stray row", func() {
		primary, replica := mysqltest.Private(), mysqltest.Private("--server-id=77")
		source, target := mysqltest.NewDatabase(primary), mysqltest.NewDatabase(replica)
		replicate(source, target, primary.Peer().Address)
		s = sidesOf(source, target)
		source.Exec("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t SELECT n, 0 FROM " + numbers(5000))
		Eventually(func() result.Verdict { return s.verify(checker.Options{}).Verdict }, time.Minute).Should(Equal(result.Equal))
		keepWriting(source, func(i int) string { return fmt.Sprintf("REPLACE INTO t VALUES (%d,%d)", 1+i*37%6000, i) })
		for range 5 {
			Expect(s.verify(checker.Options{Settle: time.Minute}).Verdict).To(Equal(result.Equal))
		}
		target.Exec("UPDATE t SET v=-1 WHERE id=0")
		Expect(s.verify(checker.Options{Settle: time.Second}).Tables[0].Samples[0]).To(And(HaveField("Moving", false), HaveField("Key", HaveExactElements(HaveField("Text", "0")))))
	})
})

// replicate makes the target's server a replica of the source's, with the source's database going to the target's.
func replicate(source, target *mysqltest.Database, address string) {
	GinkgoHelper()
	db, err := conn.Open(context.Background(), source.Endpoint)
	Expect(err).NotTo(HaveOccurred())
	defer db.Close()
	at, err := position.Current(context.Background(), db)
	Expect(err).NotTo(HaveOccurred())
	host, port, err := net.SplitHostPort(address)
	Expect(err).NotTo(HaveOccurred())
	script := fmt.Sprintf("CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%s, MASTER_USER='%s', MASTER_PASSWORD='%s', MASTER_LOG_FILE='%s', MASTER_LOG_POS=%d;"+
		"CHANGE REPLICATION FILTER REPLICATE_REWRITE_DB=((%s,%s)); START SLAVE",
		host, port, source.Endpoint.User, string(source.Endpoint.Password), at.File, at.Offset, source.Name, target.Name)
	if db.Server.AtLeast(80023) {
		script = strings.NewReplacer("MASTER TO", "REPLICATION SOURCE TO GET_SOURCE_PUBLIC_KEY=1,", "MASTER_", "SOURCE_", "SLAVE", "REPLICA").Replace(script)
	}
	target.Exec(script)
}
