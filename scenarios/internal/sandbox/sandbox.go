// Package sandbox is one scenario's share of a pair of servers: its databases,
// sessions, proxies and files. Closing it leaves the servers as they were.
package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/scenarios/internal/child"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

const cleanupTimeout = 30 * time.Second

// Sandbox is where one scenario runs.
type Sandbox struct {
	// Name starts the name of every database of the sandbox.
	Name           string
	Source, Target *Side
	// Origin is the end of the source's binlog before the sandbox's databases were made.
	Origin position.Position
	Dir    string
	// Log takes the output of the sync. It is a file, so that a process left in the background can keep it.
	Log *os.File

	scenario  script.Scenario
	removeDir func()
}

// Open makes the scenario's empty databases. The caller must close the sandbox.
func Open(ctx context.Context, pair servers.Pair, s script.Scenario) (*Sandbox, error) {
	b := &Sandbox{Name: "rt_" + strings.ToLower(rand.Text()[:12]), scenario: s}
	b.Source = &Side{Server: pair.Source, Database: b.Name}
	b.Target = &Side{Server: pair.Target, Database: b.Name}
	if s.SameDatabase {
		b.Target.Server = pair.Source
	}
	var err error
	if b.Dir, b.removeDir, err = child.TempDir(); err != nil {
		return nil, err
	}
	if err := b.open(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Sandbox) open(ctx context.Context) (err error) {
	if b.Log, err = os.OpenFile(filepath.Join(b.Dir, "sync.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err != nil {
		return err
	}
	sides := []script.Side{script.Source, script.Target}
	for _, name := range sides {
		if err := b.Side(name).connect(ctx, b.scenario.Has(script.Cut, script.Stall)); err != nil {
			return err
		}
	}
	if !b.scenario.SameDatabase && b.Source.DB.Server.Same(b.Target.DB.Server) {
		b.Target.Database += "_target"
	}
	if b.Origin, err = position.Current(ctx, b.Source.DB); err != nil {
		return err
	}
	for _, name := range sides {
		if err := b.Side(name).prepare(ctx, b.scenario.Needs.Settings[name]); err != nil {
			return err
		}
	}
	return nil
}

// Side is the source or the target.
func (b *Sandbox) Side(name script.Side) *Side {
	if name == script.Source {
		return b.Source
	}
	return b.Target
}

// Close drops the databases, and undoes what an exclusive scenario did to the servers.
func (b *Sandbox) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	b.Source.hangUp()
	b.Target.hangUp()
	exclusive := b.scenario.Exclusive()
	err := errors.Join(b.Source.close(ctx, b.Name, exclusive), b.Target.close(ctx, b.Name, exclusive))
	_ = b.Log.Close()
	b.removeDir()
	return err
}
