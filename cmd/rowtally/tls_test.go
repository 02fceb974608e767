package main_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

// identity is a certificate and its key, as values and as PEM files.
type identity struct {
	certificate       *x509.Certificate
	key               *rsa.PrivateKey
	certFile, keyFile string
}

// issue signs a certificate for 127.0.0.1. With no issuer, it makes an authority.
func issue(name string, issuer *identity) *identity {
	GinkgoHelper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	Expect(err).NotTo(HaveOccurred())
	id := &identity{key: key, certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: issuer == nil, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}}
	if issuer == nil {
		issuer = id
	}
	der, err := x509.CreateCertificate(rand.Reader, id.certificate, issuer.certificate, &key.PublicKey, issuer.key)
	Expect(err).NotTo(HaveOccurred())
	id.certFile = saved("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	id.keyFile = saved("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	return id
}

var _ = Describe("connecting", Ordered, func() {
	const password = "p@ss/w#rd?"
	var authority, client *identity
	var dbs databases
	var port string

	BeforeAll(func() {
		authority = issue("authority", nil)
		client = issue("client", authority)
		own := issue("server", authority)
		server := mysqltest.Private("--ssl-ca="+authority.certFile, "--ssl-cert="+own.certFile, "--ssl-key="+own.keyFile)
		dbs = databases{mysqltest.NewDatabase(server), mysqltest.NewDatabase(server)}
		dbs.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, REPEAT('x', 60000))",
			"CREATE USER secure@'%' IDENTIFIED BY '"+password+"' REQUIRE X509; GRANT ALL ON *.* TO secure@'%'",
			"CREATE USER plain@'%' IDENTIFIED BY '"+password+"'; GRANT ALL ON *.* TO plain@'%'")
		_, port, _ = net.SplitHostPort(server.Endpoint.Address)
	})

	as := func(user, host, query, command string, more ...string) []string {
		url := func(d *mysqltest.Database) string {
			return "mysql://" + user + ":" + password + "@" + host + ":" + port + "/" + d.Name + "?" + query
		}
		return append([]string{command, "--source", url(dbs.source), "--target", url(dbs.target)}, more...)
	}
	certified := func(mode conn.TLSMode, ca *identity) string {
		return "ssl-mode=" + string(mode) + "&ssl-ca=" + ca.certFile + "&ssl-cert=" + client.certFile + "&ssl-key=" + client.keyFile
	}

	It("copies, follows the binlog and verifies as an account that needs a client certificate", func() {
		args := as("secure", "127.0.0.1", certified(conn.TLSVerifyIdentity, authority), "sync", "--verify")
		rowtally(0, args...)
		dbs.source.Exec("INSERT INTO t VALUES (2, 'from the binlog')")
		rowtally(0, args...)
		Expect(dbs.target.Rows("SELECT v FROM t WHERE id = 2")).To(ConsistOf("from the binlog"))
		Expect(rowtally(2, as("secure", "127.0.0.1", "", "verify")...).stderr).To(ContainSubstring("ssl-mode"))
	})

	It("checks the signer under verify-ca, and the name too under verify-identity", func() {
		rowtally(0, as("secure", "localhost", certified(conn.TLSVerifyCA, authority), "verify")...)
		Expect(rowtally(2, as("secure", "localhost", certified(conn.TLSVerifyIdentity, authority), "verify")...).stderr).To(ContainSubstring("localhost"))
		Expect(rowtally(2, as("secure", "127.0.0.1", certified(conn.TLSVerifyCA, client), "verify")...).stderr).To(ContainSubstring("unknown authority"))
	})

	It("logs in with a password in plain text, and through a socket", func() {
		rowtally(0, as("plain", "127.0.0.1", "ssl-mode=disabled", "sync", "--verify")...)
		socket := filepath.Join(dbs.source.Rows("SELECT @@datadir")[0], dbs.source.Rows("SELECT @@socket")[0])
		dbs.source.Exec("INSERT INTO t VALUES (3, 'through the socket')")
		rowtally(0, as("plain", "localhost", "socket="+socket, "sync", "--verify")...)
		Expect(dbs.target.Rows("SELECT v FROM t WHERE id = 3")).To(ConsistOf("through the socket"))
	})

	It("turns to TLS on loopback when the server insists", func() {
		dbs.source.Exec("SET GLOBAL require_secure_transport = ON")
		rowtally(0, as("plain", "127.0.0.1", "", "sync", "--verify")...)
	})
})
