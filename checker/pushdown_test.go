package checker_test

import (
	"io"
	"net"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/engine/conn"
)

// meter counts the bytes that pass through it.
type meter struct{ atomic.Int64 }

func (m *meter) Write(data []byte) (int, error) {
	m.Add(int64(len(data)))
	return len(data), nil
}

// metered puts a relay before the endpoint, and counts what the server sends.
func metered(endpoint *conn.Endpoint) *meter {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(listener.Close)
	sent, address := new(meter), endpoint.Address
	endpoint.Address = listener.Addr().String()
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := net.Dial("tcp", address)
			if err != nil {
				client.Close()
				continue
			}
			go func() { _, _ = io.Copy(server, client); server.Close() }()
			go func() { _, _ = io.Copy(client, io.TeeReader(server, sent)); client.Close() }()
		}
	}()
	return sent
}

var _ = Describe("pushdown", func() {
	DescribeTable("moves a small part of the rows, also when one differs",
		func(source, target, order string) {
			s := newSides()
			s.source.Exec("CREATE TABLE t (pad TEXT, f DOUBLE, " + source + ")")
			s.target.Exec("CREATE TABLE t (pad TEXT, f DOUBLE, " + target + ")")
			fill := "INSERT INTO t SELECT REPEAT('p',1000), n/7e0, CONCAT(n), n/4, '2020-01-01' FROM " + numbers(10000) + " ORDER BY n "
			s.source.Exec(fill)
			s.target.Exec(fill + order)
			s.both("ANALYZE TABLE t")
			sent := metered(&s.job.Target)
			Expect(summary(s.verify(checker.Options{Pushdown: true}))).To(Equal("equal"))
			Expect(sent.Swap(0)).To(BeNumerically("<", 100_000))
			s.target.Exec("DELETE FROM t WHERE k='77'")
			Expect(summary(s.verify(checker.Options{Pushdown: true}))).To(Equal("1 missing"))
			Expect(sent.Load()).To(BeNumerically("<", 300_000))
		},
		Entry("of types that differ", "k INT PRIMARY KEY, d DECIMAL(9,2), at DATE", "k BIGINT PRIMARY KEY, d DECIMAL(12,4), at DATETIME(3)", ""),
		Entry("under a text key", "k CHAR(9) CHARSET utf8 PRIMARY KEY, d FLOAT, at DATE", "k CHAR(9) CHARSET utf8 PRIMARY KEY, d DOUBLE, at DATE", ""),
		Entry("with no key, in another order", "k TEXT CHARSET latin1, d INT, at DATE", "k TEXT, d INT, at DATE", "DESC"),
	)

	It("is not blinded by warnings that crowd out the one about a row too large", func() {
		s := newSides()
		s.both("CREATE TABLE t (id INT PRIMARY KEY, word CHAR(1), a LONGBLOB, b LONGBLOB); INSERT INTO t SELECT n, 'w', '', '' FROM "+numbers(2000),
			"UPDATE t SET a=REPEAT('a',3000000), b=a WHERE id=1999")
		s.target.Exec("UPDATE t SET b=REPEAT('b',3000000) WHERE id=1999")
		s.expect("1 changed", checker.Options{Where: "word=0"})
	})
})
