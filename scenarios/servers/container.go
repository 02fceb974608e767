package servers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/testcontainers/testcontainers-go"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/child"
	"github.com/rowtally/rowtally/scenarios/internal/proxy"
)

const containerPort = "3306"

// dockerAnswers reports whether testcontainers can reach a Docker engine.
func dockerAnswers(ctx context.Context) (answers bool) {
	defer func() { _ = recover() }() // testcontainers panics when it finds no engine
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	provider, err := testcontainers.NewDockerProvider()
	return err == nil && provider.Health(ctx) == nil
}

// container is reached through a proxy, because Docker maps a new port at each start.
type container struct {
	docker   *testcontainers.DockerContainer
	front    *proxy.Proxy
	endpoint conn.Endpoint
	peerHost string
	release  func()
}

func startContainer(ctx context.Context, o Options) (*Server, error) {
	name := "rowtally-" + strings.ToLower(rand.Text()[:12])
	// Many CI systems turn off testcontainers' own reaper.
	release, err := child.AtExit(`docker rm --force --volumes "$1"`, name)
	if err != nil {
		return nil, err
	}
	c := &container{release: release, endpoint: conn.Endpoint{Network: "tcp", User: "root", Password: conn.Secret(rand.Text())}}
	if err := c.create(ctx, o, name); err != nil {
		return nil, errors.Join(err, c.remove())
	}
	return &Server{Endpoint: c.endpoint, Version: o.Version, machine: c}, nil
}

func (c *container) create(ctx context.Context, o Options, name string) (err error) {
	request := testcontainers.ContainerRequest{
		Name:         name,
		Env:          map[string]string{"MYSQL_ROOT_PASSWORD": string(c.endpoint.Password)},
		Cmd:          o.arguments(),
		ExposedPorts: []string{containerPort + "/tcp"},
	}
	image := os.Getenv("ROWTALLY_MYSQL_IMAGE")
	if image == "" && strings.HasPrefix(o.Version, "5.") {
		request.ImagePlatform = "linux/amd64" // the only build there is
	}
	if o.Network != "" {
		request.Networks, c.peerHost = []string{o.Network}, name
	}
	image = cmp.Or(image, "mysql:"+o.Version)
	o.Log.Info("starting a container", "image", image)
	c.docker, err = testcontainers.Run(ctx, image,
		testcontainers.CustomizeRequest(testcontainers.GenericContainerRequest{ContainerRequest: request}),
		testcontainers.WithLogger(slog.NewLogLogger(o.Log.Handler(), slog.LevelDebug)))
	if err != nil {
		return fmt.Errorf("%w; ROWTALLY_MYSQL_IMAGE names another image, and ROWTALLY_MYSQL_PROVIDER=local does without Docker", err)
	}
	if c.peerHost == "" {
		if c.peerHost, err = c.docker.ContainerIP(ctx); err != nil {
			return err
		}
	}
	if c.front, err = proxy.Listen("tcp", ""); err != nil {
		return err
	}
	c.endpoint.Address = c.front.Address()
	return c.connect(ctx)
}

func (c *container) start(ctx context.Context) error {
	if err := c.docker.Start(ctx); err != nil {
		return err
	}
	return c.connect(ctx)
}

func (c *container) connect(ctx context.Context) error {
	address, err := c.docker.PortEndpoint(ctx, containerPort+"/tcp", "")
	if err != nil {
		return c.withLog(ctx, err)
	}
	c.front.Redirect(address)
	db, err := await(ctx, c.endpoint, func() bool {
		state, err := c.docker.State(ctx)
		return err != nil || state.Running
	})
	if err != nil {
		return c.withLog(ctx, err)
	}
	return db.Close()
}

func (c *container) withLog(ctx context.Context, failure error) error {
	log, err := c.docker.Logs(ctx)
	if err != nil {
		return failure
	}
	defer log.Close()
	output, _ := io.ReadAll(log)
	return withOutput(failure, output)
}

func (c *container) stop(ctx context.Context) error { return c.halt(ctx, time.Minute) }
func (c *container) kill(ctx context.Context) error { return c.halt(ctx, 0) }

func (c *container) halt(ctx context.Context, grace time.Duration) error {
	c.front.Redirect("") // Docker may give the port to someone else
	return c.docker.Stop(ctx, &grace)
}

func (c *container) remove() error {
	defer c.release()
	if c.front != nil {
		c.front.Close()
	}
	return testcontainers.TerminateContainer(c.docker, testcontainers.StopTimeout(0))
}

func (c *container) peerAddress() string { return net.JoinHostPort(c.peerHost, containerPort) }
