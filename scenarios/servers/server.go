package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
)

// DefaultVersion is the MySQL version used when none is asked for.
const DefaultVersion = "5.7"

const startTimeout = 3 * time.Minute

// Provider is a way to get a server.
type Provider string

// The values of [Provider]. The zero value takes ROWTALLY_MYSQL_PROVIDER, and
// without that the first one that works.
const (
	Docker Provider = "docker"
	Local  Provider = "local"
)

// Options describe a server. The zero value is MySQL 5.7 without GTIDs.
type Options struct {
	// Version is such as "5.7" or "8.0.33". [StartPair] also takes "SOURCE:TARGET".
	Version  string
	GTID     bool
	Args     []string // further mysqld arguments, which win over the defaults
	Provider Provider
	Network  string       // an existing Docker network to join
	Log      *slog.Logger // told about slow work, such as an installation
}

// Server is a MySQL server to test against.
type Server struct {
	// Endpoint logs in as root and names no database. It stays valid across restarts.
	Endpoint conn.Endpoint
	// Version is the one that was asked for; it is empty for a server that the user named.
	Version string
	machine machine // nil for a server that the user named
}

// machine is what runs a throwaway server.
type machine interface {
	start(ctx context.Context) error // returns when the server answers
	stop(ctx context.Context) error
	kill(ctx context.Context) error
	remove() error
	peerAddress() string
}

// ErrNamed is returned on an attempt to stop or start a server that the user named.
var ErrNamed = errors.New("the server is not a throwaway one")

// Named stands for a server that is already running. It is never stopped.
func Named(e conn.Endpoint) *Server {
	e.Database = ""
	return &Server{Endpoint: e}
}

// Start starts a new server and waits until it answers. The caller must close it.
func Start(ctx context.Context, o Options) (*Server, error) {
	o.Version = cmp.Or(o.Version, DefaultVersion)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if err := checkVersion(o.Version); err != nil {
		return nil, err
	}
	create, err := o.provider(ctx)
	if err != nil {
		return nil, err
	}
	s, err := create(ctx, o)
	if err != nil {
		return nil, fmt.Errorf("start MySQL %s: %w", o.Version, err)
	}
	return s, nil
}

func (o Options) provider(ctx context.Context) (func(context.Context, Options) (*Server, error), error) {
	switch p := cmp.Or(o.Provider, Provider(os.Getenv("ROWTALLY_MYSQL_PROVIDER"))); {
	case p != "" && p != Docker && p != Local:
		return nil, fmt.Errorf("unknown server provider %q: use %s or %s", p, Docker, Local)
	case p != Local && dockerAnswers(ctx):
		return startContainer, nil
	case p == Docker:
		return nil, errors.New("containers were asked for, but Docker does not answer")
	case o.Network != "":
		return nil, fmt.Errorf("the Docker network %q needs servers in containers, and Docker is not in use", o.Network)
	}
	return startLocal, nil
}

func (o Options) arguments() []string {
	args := []string{
		"--log-bin=binlog", "--binlog-format=ROW", fmt.Sprintf("--server-id=%d", 1+rand.Int32N(1<<30)),
		"--sync-binlog=0", "--innodb-flush-method=nosync", "--innodb-doublewrite=0", "--innodb-use-native-aio=0",
		"--innodb-buffer-pool-load-at-startup=0", "--innodb-buffer-pool-dump-at-shutdown=0",
		"--max-connections=500", "--loose-mysqlx=OFF",
	}
	if o.GTID {
		args = append(args, "--gtid-mode=ON", "--enforce-gtid-consistency=ON")
	}
	return append(args, o.Args...)
}

// Throwaway reports whether the server was started here, and so may be disturbed.
func (s *Server) Throwaway() bool { return s.machine != nil }

// Peer is the endpoint as another server or container beside this one reaches it.
func (s *Server) Peer() conn.Endpoint {
	e := s.Endpoint
	if s.Throwaway() {
		e.Address = s.machine.peerAddress()
	}
	return e
}

// Stop shuts the server down and keeps its data.
func (s *Server) Stop(ctx context.Context) error { return s.do(ctx, machine.stop) }

// Kill crashes the server and keeps its data.
func (s *Server) Kill(ctx context.Context) error { return s.do(ctx, machine.kill) }

// Restart stops the server if it is running, and starts it on the same port and data.
func (s *Server) Restart(ctx context.Context) error {
	if err := s.Stop(ctx); err != nil {
		return err
	}
	return s.do(ctx, machine.start)
}

// Close removes a throwaway server and its data.
func (s *Server) Close() error {
	if !s.Throwaway() {
		return nil
	}
	return s.machine.remove()
}

func (s *Server) do(ctx context.Context, action func(machine, context.Context) error) error {
	if !s.Throwaway() {
		return ErrNamed
	}
	return action(s.machine, ctx)
}

// await waits for a real login over TCP: an image may run a temporary server first.
func await(ctx context.Context, e conn.Endpoint, alive func() bool) (*conn.DB, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		db, err := conn.Open(ctx, e)
		if err == nil {
			return db, nil
		}
		if !alive() {
			return nil, errors.New("mysqld exited")
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), err)
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// withOutput adds the end of a program's output to its failure.
func withOutput(err error, output []byte) error {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return fmt.Errorf("%w:\n%s", err, strings.Join(lines[max(0, len(lines)-60):], "\n"))
}
