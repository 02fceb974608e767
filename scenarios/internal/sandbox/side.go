package sandbox

import (
	"cmp"
	"context"
	"database/sql"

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
