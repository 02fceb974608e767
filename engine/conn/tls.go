package conn

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
)

// TLSMode is MySQL's ssl-mode.
type TLSMode string

// The modes. From [TLSRequired] on, a connection is encrypted or it fails.
const (
	TLSDisabled       TLSMode = "disabled"
	TLSPreferred      TLSMode = "preferred"
	TLSRequired       TLSMode = "required"
	TLSVerifyCA       TLSMode = "verify-ca"
	TLSVerifyIdentity TLSMode = "verify-identity"
)

func parseTLSMode(text string) (TLSMode, error) {
	for _, mode := range []TLSMode{TLSDisabled, TLSPreferred, TLSRequired, TLSVerifyCA, TLSVerifyIdentity} {
		if fold(text) == fold(string(mode)) {
			return mode, nil
		}
	}
	return "", errors.New("expected disabled, preferred, required, verify-ca or verify-identity")
}

// TLS says how a connection is encrypted.
type TLS struct {
	// Mode, when empty, is verify-ca with a CA, required with a certificate,
	// disabled on loopback and sockets, and otherwise preferred.
	Mode TLSMode
	// CA, Cert and Key are paths of PEM files. With no CA, the system's roots
	// are trusted; with no Key, Cert holds it too.
	CA, Cert, Key string
}

func (e Endpoint) tlsMode() TLSMode {
	switch {
	case e.TLS.Mode != "":
		return e.TLS.Mode
	case e.TLS.CA != "":
		return TLSVerifyCA
	case e.TLS.Cert != "" || e.TLS.Key != "":
		return TLSRequired
	case e.local():
		return TLSDisabled
	}
	return TLSPreferred
}

// tlsConfig is nil when the mode is disabled.
func (e Endpoint) tlsConfig() (*tls.Config, error) {
	mode, err := parseTLSMode(string(e.tlsMode()))
	if err != nil || mode == TLSDisabled {
		return nil, err
	}
	host, _, _ := net.SplitHostPort(e.Address)
	config := &tls.Config{
		ServerName:         cmp.Or(host, "localhost"),
		InsecureSkipVerify: mode != TLSVerifyIdentity,
		// 5.7 built with yaSSL stops at TLS 1.1 and shares only RSA key exchange
		// with Go. A newer server still gets the best that both sides have.
		MinVersion:   tls.VersionTLS10,
		CipherSuites: cipherSuites(),
	}
	if e.TLS.CA != "" {
		if config.RootCAs, err = readRoots(e.TLS.CA); err != nil {
			return nil, fmt.Errorf("ssl-ca: %w", err)
		}
	}
	if mode == TLSVerifyCA || (config.InsecureSkipVerify && e.TLS.CA != "") {
		config.VerifyConnection = verifyChain(config.RootCAs)
	}
	if e.TLS.Cert != "" || e.TLS.Key != "" {
		pair, err := tls.LoadX509KeyPair(cmp.Or(e.TLS.Cert, e.TLS.Key), cmp.Or(e.TLS.Key, e.TLS.Cert))
		if err != nil {
			return nil, fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	return config, nil
}

func cipherSuites() []uint16 {
	ids := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		ids = append(ids, suite.ID)
	}
	return ids
}

func readRoots(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}

// verifyChain checks who signed the server's certificate, but not whom it names.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}
