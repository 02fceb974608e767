package conn_test

import (
	"context"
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
