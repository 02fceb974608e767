package servers

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/child"
)

// local is a mysqld child process with a temporary data folder.
type local struct {
	mysqld    string
	args      []string
	dir       string
	removeDir func()
	endpoint  conn.Endpoint
	process   *child.Process
}

var errPortTaken = errors.New("another program took the port")

func startLocal(ctx context.Context, o Options) (*Server, error) {
	mysqld, err := findMysqld(ctx, o)
	if err != nil {
		return nil, err
	}
	l := &local{mysqld: mysqld, endpoint: conn.Endpoint{Network: "tcp", User: "root"}}
	if l.dir, l.removeDir, err = child.TempDir(); err != nil {
		return nil, err
	}
	l.args = append(l.placement(), o.arguments()...)
	if err := l.firstStart(ctx); err != nil {
		return nil, errors.Join(err, l.remove())
	}
	return &Server{Endpoint: l.endpoint, Version: o.Version, machine: l}, nil
}

func (l *local) placement() []string {
	base := filepath.Dir(filepath.Dir(l.mysqld))
	args := []string{
		"--no-defaults", "--basedir=" + base, "--datadir=" + filepath.Join(l.dir, "data"), "--tmpdir=" + l.dir,
		// A relative path, because the system limits the length of a socket's name.
		"--socket=mysqld.sock", "--bind-address=127.0.0.1", "--secure-file-priv=NULL",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--user=root")
	}
	// conda-forge's 5.7 has empty error messages unless it is shown where they are.
	messages := filepath.Join(base, "share", "mysql")
	if _, err := os.Stat(filepath.Join(messages, "english")); err == nil {
		args = append(args, "--lc-messages-dir="+messages)
	}
	return args
}

func (l *local) firstStart(ctx context.Context) error {
	var output bytes.Buffer
	cmd := exec.Command(l.mysqld, append(slices.Clone(l.args), "--initialize-insecure")...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := child.Run(ctx, cmd); err != nil {
		return withOutput(err, output.Bytes())
	}
	for attempt := 1; ; attempt++ {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		l.endpoint.Address = listener.Addr().String()
		_ = listener.Close()
		if err := l.start(ctx); !errors.Is(err, errPortTaken) || attempt == 5 {
			return err
		}
	}
}

func (l *local) start(ctx context.Context) error {
	log, err := os.Create(filepath.Join(l.dir, "mysqld.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	_, port, _ := net.SplitHostPort(l.endpoint.Address)
	cmd := exec.Command(l.mysqld, append(slices.Clone(l.args), "--port="+port)...)
	cmd.Stdout, cmd.Stderr = log, log
	process, err := child.Start(cmd)
	if err != nil {
		return err
	}
	l.process = process
	db, err := await(ctx, l.endpoint, func() bool { return !process.Exited() })
	if err == nil {
		defer db.Close()
		if strings.Contains(db.Server.Variables["datadir"], filepath.Base(l.dir)) {
			return nil
		}
		err = errPortTaken
	}
	process.Kill()
	output, _ := os.ReadFile(log.Name())
	if bytes.Contains(output, []byte("Address already in use")) {
		err = errPortTaken
	}
	return withOutput(err, output)
}

func (l *local) stop(ctx context.Context) error {
	defer l.process.Kill()
	if !l.process.Exited() && l.process.Terminate() == nil {
		return l.process.Wait(ctx)
	}
	return nil
}

func (l *local) kill(context.Context) error {
	l.process.Kill()
	return nil
}

func (l *local) remove() error {
	if l.process != nil {
		l.process.Kill()
	}
	l.removeDir()
	return nil
}

func (l *local) peerAddress() string { return l.endpoint.Address }
