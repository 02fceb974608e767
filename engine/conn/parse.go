package conn

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// DefaultPort is MySQL's port.
const DefaultPort = "3306"

const maxURLBytes = 8192

// errURL quotes nothing: in a broken URL, any part may be the password.
var errURL = errors.New("expected mysql://user:password@host:port/database, a jdbc:mysql:// URL with one host, or a Go DSN")

var (
	scheme    = regexp.MustCompile(`^(?i:(?:jdbc:)?mysql)://`)
	afterUser = regexp.MustCompile(`^(\[[^\]@/]+\]|(?:[\pL\pN_.-]|%[89A-F][0-9A-F])+)(?::(\d*))?(?:/([^@/?]*))?(?:\?((?:[\w.-]+=.*)?))?$`)
)

// Parse reads a mysql:// URL, a jdbc:mysql:// URL or a Go DSN. A password may
// hold any character as it is, but %XX stands for the byte XX in a URL.
func Parse(text string) (Endpoint, error) {
	e, _, err := Inspect(text)
	return e, err
}

// Inspect is [Parse], and also lists the known parameters that mean nothing here.
func Inspect(text string) (e Endpoint, unused []string, err error) {
	if len(text) > maxURLBytes {
		return Endpoint{}, nil, fmt.Errorf("the URL is longer than the limit of %d bytes", maxURLBytes)
	}
	text = strings.TrimSpace(text)
	var query string
	if prefix := scheme.FindString(text); prefix != "" {
		e, query, err = splitURL(text[len(prefix):])
	} else {
		e, query, err = splitDSN(text)
	}
	if err != nil {
		return Endpoint{}, nil, err
	}
	var params []Param
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, found := strings.Cut(pair, "="); found {
			params = append(params, Param{Name: name, Value: unescape(value)})
		} else if pair != "" {
			return Endpoint{}, nil, errors.New("a parameter of the URL has no value; write & in a value as %26")
		}
	}
	if unused, err = e.Set(params...); err != nil {
		if strings.Contains(query, "@") { // what looked like a parameter may be the end of a password
			err = errors.New("a parameter of the URL is unknown or has a bad value; in a password, write @ as %40 and ? as %3F")
		}
		return Endpoint{}, nil, err
	}
	return e, unused, nil
}

// splitURL takes the first @ after which a host, database and query can stand,
// so that both a password and a parameter may hold one.
func splitURL(text string) (Endpoint, string, error) {
	for start := 0; ; {
		if m := afterUser.FindStringSubmatch(text[start:]); m != nil {
			address, err := Address(unescape(m[1]), m[2])
			if err != nil {
				return Endpoint{}, "", err
			}
			user, password, _ := strings.Cut(text[:max(0, start-1)], ":")
			return Endpoint{
				Network: "tcp", Address: address, Database: unescape(m[3]),
				User: unescape(user), Password: Secret(unescape(password)),
			}, m[4], nil
		}
		at := strings.IndexByte(text[start:], '@')
		if at < 0 {
			return Endpoint{}, "", errURL
		}
		start += at + 1
	}
}

// dsn is [user[:password]@]tcp(host[:port])/database[?query], or the same with unix(path).
var dsn = regexp.MustCompile(`^(?:([^:]*)(?::(.*))?@)?(?:unix\(([^()]+)\)|tcp[46]?\((\[[^\]]+\]|[^():]*)(?::(\d+))?\))/([^/?]*)(?:\?(.*))?$`)

func splitDSN(text string) (e Endpoint, query string, err error) {
	m := dsn.FindStringSubmatch(text)
	if before, after, local := strings.Cut(text, "@/"); m == nil && local {
		m = dsn.FindStringSubmatch(before + "@tcp()/" + after)
	}
	if m == nil {
		return Endpoint{}, "", errURL
	}
	e = Endpoint{Network: "unix", Address: m[3], User: m[1], Password: Secret(m[2]), Database: unescape(m[6])}
	if e.Address == "" {
		e.Network = "tcp"
		e.Address, err = Address(cmp.Or(m[4], "127.0.0.1"), m[5])
	}
	return e, m[7], err
}

var hostName = regexp.MustCompile(`^(?:[\pL\pN_.-]+|[[:xdigit:].]*:[[:xdigit:].]*:[[:xdigit:]:.]*(?:%[\w.-]+)?)$`)

// Address joins a host, which may be an IPv6 address, and a port, which may be empty.
func Address(host, port string) (string, error) {
	host = strings.TrimSuffix(strings.TrimPrefix(host, "["), "]")
	if !hostName.MatchString(host) {
		return "", errors.New("the host must be one name or IP address, without a port")
	}
	n, err := strconv.ParseUint(cmp.Or(port, DefaultPort), 10, 16)
	if err != nil || n == 0 {
		return "", errors.New("the port must be a number from 1 to 65535")
	}
	return net.JoinHostPort(host, strconv.FormatUint(n, 10)), nil
}

// unescape leaves text with a stray % as it is: people paste passwords without escaping them.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
