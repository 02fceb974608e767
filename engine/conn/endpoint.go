package conn

import (
	"net"
	"net/url"
	"strings"
	"time"
)

// DefaultConnectTimeout bounds a connection attempt unless the endpoint says otherwise.
const DefaultConnectTimeout = 10 * time.Second

// Endpoint says where a server is and how to log in.
type Endpoint struct {
	Network        string // "tcp" (also when empty) or "unix"
	Address        string // host:port, or the path of a socket
	User           string
	Password       Secret
	Database       string // may be empty, and need not exist
	ConnectTimeout time.Duration
	TLS            TLS
}

// Secret is a string that prints as a placeholder.
type Secret string

// String hides the secret.
func (Secret) String() string { return "***" }

// GoString hides the secret from %#v.
func (s Secret) GoString() string { return s.String() }

// MarshalText hides the secret from encoders and loggers.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// URL is the form that [Parse] reads. It holds the password.
func (e Endpoint) URL() string {
	query := url.Values{}
	for name, value := range map[string]string{"ssl-mode": string(e.TLS.Mode), "ssl-ca": e.TLS.CA, "ssl-cert": e.TLS.Cert, "ssl-key": e.TLS.Key} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if e.ConnectTimeout != 0 {
		query.Set("timeout", e.ConnectTimeout.String())
	}
	return e.url(query)
}

// String names the server, account and database, and leaves out the password.
func (e Endpoint) String() string {
	e.Password = ""
	return e.url(url.Values{})
}

func (e Endpoint) url(query url.Values) string {
	u := url.URL{Scheme: "mysql", User: url.User(e.User), Host: e.Address}
	if e.Password != "" {
		u.User = url.UserPassword(e.User, string(e.Password))
	}
	if e.Network == "unix" {
		u.Host = "localhost"
		query.Set("socket", e.Address)
	}
	text := u.String() + "/" + strings.ReplaceAll(url.PathEscape(e.Database), "@", "%40")
	if len(query) > 0 {
		text += "?" + strings.NewReplacer("+", "%20", "%2F", "/").Replace(query.Encode())
	}
	return text
}

// local reports whether traffic to the server stays on this machine.
func (e Endpoint) local() bool {
	host, _, _ := net.SplitHostPort(e.Address)
	return e.Network == "unix" || host == "localhost" || net.ParseIP(host).IsLoopback()
}
