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

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/scenarios/internal/child"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

const (
	cleanupTimeout = 30 * time.Second
	logTailBytes   = 16 << 10
)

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

// LogTail is the end of the sync's output, without the servers' passwords.
func (b *Sandbox) LogTail() string {
	data, _ := os.ReadFile(b.Log.Name())
	text := string(data)
	for _, side := range []*Side{b.Source, b.Target} {
		text = side.hidePassword(text)
	}
	if len(text) > logTailBytes {
		_, text, _ = strings.Cut(text[len(text)-logTailBytes:], "\n")
	}
	return strings.ToValidUTF8(text, "?")
}

// Expand fills in the names of the databases.
func (b *Sandbox) Expand(text string) string {
	return strings.NewReplacer("${ROWTALLY_SOURCE_DATABASE}", b.Source.Database, "${ROWTALLY_TARGET_DATABASE}", b.Target.Database).Replace(text)
}

// Input describes the scenario's job with further flags. The servers come last,
// so that nothing in a scenario can point the job elsewhere.
func (b *Sandbox) Input(flags []string, through Route) load.Input {
	in := load.Input{File: b.scenario.Flink}
	in.File.Text = b.Expand(in.File.Text)
	for _, flag := range append(append([]string{}, b.scenario.Job...), flags...) {
		in.Args = append(in.Args, b.Expand(flag))
	}
	in.Args = append(in.Args, "--source", through(b.Source).URL(), "--target", through(b.Target).URL(), "--state-db", b.Name+"_state")
	return in
}

// Marker names the table through which another pipeline shows that it has caught up.
const Marker = "rowtally_marker"

// Job is the scenario's job with further flags, as the runner itself reaches the servers.
func (b *Sandbox) Job(flags []string) (job.Job, error) {
	j, err := load.Job(b.Input(flags, (*Side).direct))
	for i := range j.Flows {
		j.Flows[i].Skip = append(j.Flows[i].Skip, job.Pattern{Table: markers})
	}
	return j.WithDefaults(), err
}

var markers, _ = job.Regexp(Marker + ".*")

// Plan resolves the job against the tables as they are now. It needs no closing.
func (b *Sandbox) Plan(ctx context.Context, flags []string) (*plan.Plan, error) {
	j, err := b.Job(flags)
	if err != nil {
		return nil, err
	}
	p := &plan.Plan{Job: j, Source: b.Source.DB, Target: b.Target.DB}
	return p, p.Resolve(ctx)
}
