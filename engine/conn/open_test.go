package conn_test

import (
	"context"
	"io"
	"net"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

var _ = Describe("Open", func() {
	It("gives up on a port that accepts and stays silent", func(ctx context.Context) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(listener.Close)
		_, err = conn.Open(ctx, conn.Endpoint{Address: listener.Addr().String(), ConnectTimeout: 50 * time.Millisecond})
		Expect(err).To(MatchError(ContainSubstring("no answer from MySQL within 50ms")))
		Expect(conn.Transient(err)).To(BeTrue())
	})

	It("reaches a server over IPv6", func(ctx context.Context) {
		e := mysqltest.Pair().Source.Endpoint
		listener, err := net.Listen("tcp6", "[::1]:0")
		if err != nil {
			Skip("this machine has no IPv6 loopback")
		}
		DeferCleanup(listener.Close)
		go relay(listener, e.Address)
		e.Address = listener.Addr().String()
		e, err = conn.Parse(e.URL())
		Expect(err).NotTo(HaveOccurred())
		db, err := conn.Open(ctx, e)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(db.Close)
		session, err := db.Session(ctx)
		Expect(err).NotTo(HaveOccurred())
		session.Close()
	})

	It("falls back to plain text only when TLS is merely preferred", func(ctx context.Context) {
		e := mysqltest.Private("--loose-skip-ssl", "--loose-tls-version=").Endpoint
		e.TLS.Mode = conn.TLSPreferred
		db, err := conn.Open(ctx, e)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(db.Close)
		Expect(db.TLS).To(BeNil())
		for _, e.TLS.Mode = range []conn.TLSMode{conn.TLSRequired, conn.TLSVerifyCA, conn.TLSVerifyIdentity} {
			_, err := conn.Open(ctx, e)
			Expect(err).To(MatchError(ContainSubstring("plain text was not tried")))
		}
	})
})

// relay passes each connection on to the address, until the listener is closed.
func relay(listener net.Listener, address string) {
	pump := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, from)
	}
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		if server, err := net.Dial("tcp", address); err == nil {
			go pump(client, server)
			go pump(server, client)
		}
	}
}
