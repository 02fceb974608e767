package sandbox

import (
	"cmp"
	"context"
	"database/sql"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/proxy"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// Side is the sandbox's database on one server.
type Side struct {
	Server   *servers.Server
	Database string
	// DB is for the runner's own queries.
	DB *conn.DB
	// Proxy lies between the sync and the server, in a scenario that breaks the link.
	Proxy *proxy.Proxy

	pool     *sql.DB
	session  *sql.Conn
	settings map[string]string
}

// Route is a way to reach a side.
type Route func(*Side) conn.Endpoint

// direct is the side's database as this process reaches it.
func (s *Side) direct() conn.Endpoint {
	e := s.Server.Endpoint
	e.Database = s.Database
	return e
}

// Linked is the side's database as the sync reaches it.
func (s *Side) Linked() conn.Endpoint {
	e := s.direct()
	if s.Proxy != nil {
		e.Network, e.Address = "tcp", s.Proxy.Address()
	}
	return e
}

// Peer is the side's database as a container beside the server reaches it.
func (s *Side) Peer() conn.Endpoint {
	e := s.Server.Peer()
	e.Database = s.Database
	return e
}

func (s *Side) connect(ctx context.Context, proxied bool) (err error) {
	e := s.Server.Endpoint
	if s.DB, err = conn.Open(ctx, e); err != nil || !proxied {
		return err
	}
	s.Proxy, err = proxy.Listen(cmp.Or(e.Network, "tcp"), e.Address)
	return err
}

func (s *Side) prepare(ctx context.Context, settings map[string]string) error {
	// The collation is spelled out because the default differs between versions.
	if _, err := s.DB.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+s.Database+" COLLATE utf8mb4_general_ci"); err != nil {
		return err
	}
	s.settings = settings
	return s.applySettings(ctx)
}

// Session is the one session in which the scenario's SQL runs on this side.
func (s *Side) Session(ctx context.Context) (*sql.Conn, error) {
	if s.session != nil {
		return s.session, nil
	}
	config, err := s.direct().Config()
	if err != nil {
		return nil, err
	}
	config.TLS, config.MultiStatements, config.Params = s.DB.TLS, true, map[string]string{"time_zone": "'+00:00'"}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	s.pool = sql.OpenDB(connector)
	s.session, err = s.pool.Conn(ctx)
	return s.session, err
}

// Exec runs a script in the side's session.
func (s *Side) Exec(ctx context.Context, script string) error {
	session, err := s.Session(ctx)
	if err == nil {
		_, err = session.ExecContext(ctx, withoutDelimiters(script))
	}
	return err
}

var delimiterCommand = regexp.MustCompile(`(?i)^\s*DELIMITER\s+(;|[^\w\s;]+|;;)\s*$`)

// withoutDelimiters rewrites a script for the mysql client, whose DELIMITER the server neither knows nor needs.
func withoutDelimiters(script string) string {
	lines, delimiter := strings.Split(script, "\n"), ";"
	for i, line := range lines {
		if command := delimiterCommand.FindStringSubmatch(line); command != nil {
			lines[i], delimiter = "", command[1]
		} else if statement, ends := strings.CutSuffix(strings.TrimRight(line, " \t"), delimiter); ends && delimiter != ";" {
			lines[i] = statement + ";"
		}
	}
	return strings.Join(lines, "\n")
}

func (s *Side) hangUp() {
	if s.session != nil {
		_ = s.session.Close()
	}
	if s.pool != nil {
		_ = s.pool.Close()
	}
	s.pool, s.session = nil, nil
}

func (s *Side) hidePassword(text string) string {
	password := string(s.Server.Endpoint.Password)
	if password == "" {
		return text
	}
	inURL := strings.TrimPrefix(url.UserPassword("", password).String(), ":")
	return strings.NewReplacer(password, "***", inURL, "***").Replace(text)
}
