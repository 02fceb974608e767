package conn

import (
	"errors"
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
}

// Secret is a string that prints as a placeholder.
type Secret string

// String hides the secret.
func (Secret) String() string { return "***" }

// GoString hides the secret from %#v.
func (s Secret) GoString() string { return s.String() }

// MarshalText hides the secret from encoders and loggers.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Parse reads a mysql:// URL.
func Parse(text string) (Endpoint, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "mysql" || u.Hostname() == "" {
		return Endpoint{}, errors.New("expected mysql://user:password@host:port/database")
	}
	port := u.Port()
	if port == "" {
		port = "3306"
	}
	password, _ := u.User.Password()
	return Endpoint{
		Network:  "tcp",
		Address:  net.JoinHostPort(u.Hostname(), port),
		User:     u.User.Username(),
		Password: Secret(password),
		Database: strings.TrimPrefix(u.Path, "/"),
	}, nil
}

// URL is the form that [Parse] reads. It holds the password.
func (e Endpoint) URL() string {
	u := url.URL{Scheme: "mysql", User: url.User(e.User), Host: e.Address, Path: "/" + e.Database}
	if e.Password != "" {
		u.User = url.UserPassword(e.User, string(e.Password))
	}
	return u.String()
}

// String is the URL without the password.
func (e Endpoint) String() string {
	e.Password = ""
	return e.URL()
}
