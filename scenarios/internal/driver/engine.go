package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/scenarios/internal/child"
	"github.com/rowtally/rowtally/scenarios/internal/sandbox"
)

// Engine runs Rowtally's own sync.
type Engine struct {
	Sandbox *sandbox.Sandbox
	runs    []*run // oldest first
}

// run is one child process.
type run struct {
	*child.Process
	flags   []string
	stdin   io.Closer
	latest  atomic.Pointer[news]
	partial []byte
}

// Write takes the child's standard output.
func (r *run) Write(data []byte) (int, error) {
	r.partial = append(r.partial, data...)
	for {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		if n := new(news); json.Unmarshal(line, n) == nil {
			r.latest.Store(n)
		}
		r.partial = rest
	}
}

func (r *run) in(phase status.Phase) bool { return r.latest.Load().Phase == phase }

// Spawn implements [Driver].
func (e *Engine) Spawn(_ context.Context, flags []string) error { return e.spawn(flags, false) }

func (e *Engine) spawn(flags []string, once bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	r := &run{flags: flags}
	r.latest.Store(new(news))
	cmd := exec.Command(self)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), childVariable+"=1"), r, e.Sandbox.Log
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if r.Process, err = child.Start(cmd); err != nil {
		return err
	}
	r.stdin, e.runs = stdin, append(e.runs, r)
	in := e.Sandbox.Input(flags, (*sandbox.Side).Linked)
	return json.NewEncoder(stdin).Encode(request{File: in.File, Args: in.Args, Once: once})
}

// Once runs a sync until it has caught up.
func (e *Engine) Once(ctx context.Context, flags []string) error {
	if err := e.spawn(flags, true); err != nil {
		return err
	}
	return e.await(ctx, e.runs[len(e.runs)-1])
}

// await waits for a run to exit, and forgets it.
func (e *Engine) await(ctx context.Context, r *run) error {
	err := r.Wait(ctx)
	if !r.Exited() {
		return err
	}
	e.forget(r)
	if err != nil {
		return stopped(cmp.Or(r.latest.Load().Error, err.Error()))
	}
	return nil
}

func (e *Engine) forget(r *run) {
	r.Kill()
	e.runs = slices.DeleteFunc(e.runs, func(other *run) bool { return other == r })
}

// Running implements [Driver].
func (e *Engine) Running() bool { return len(e.runs) > 0 }

// Check implements [Driver].
func (e *Engine) Check() error {
	for _, r := range slices.Clone(e.runs) {
		if r.Exited() {
			if err := e.await(context.Background(), r); err != nil {
				return err
			}
		}
	}
	return nil
}

// CatchUp implements [Driver]. Stored progress alone cannot tell that a new run
// is about to copy again, so each run must first say that it is following.
func (e *Engine) CatchUp(ctx context.Context) error {
	return poll(ctx, 5*time.Millisecond, func() (bool, error) {
		if err := e.Check(); err != nil || !e.Running() {
			return true, err
		}
		leaders := slices.DeleteFunc(slices.Clone(e.runs), func(r *run) bool { return r.in(status.Standby) })
		for _, r := range leaders {
			if !r.in(status.Following) {
				return false, nil
			}
			if done, err := e.wait(ctx, r); !done {
				return false, err
			}
		}
		return len(leaders) > 0, nil
	})
}

// wait is engine.Wait, cut short when the run exits.
func (e *Engine) wait(ctx context.Context, r *run) (done bool, err error) {
	j, err := e.Sandbox.Job(r.flags)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = r.Wait(ctx)
		cancel()
	}()
	if _, err = engine.Wait(ctx, j); err != nil && (ctx.Err() != nil || conn.Transient(err)) {
		return false, nil
	}
	return err == nil, err
}

var errNotRunning = errors.New("no sync is running")

// Stop implements [Driver].
func (e *Engine) Stop(ctx context.Context) error {
	if !e.Running() {
		return nil
	}
	_ = e.runs[0].stdin.Close()
	return e.await(ctx, e.runs[0])
}

// Kill implements [Driver].
func (e *Engine) Kill(context.Context) error {
	if err := e.Check(); err != nil {
		return err
	}
	if !e.Running() {
		return errNotRunning
	}
	e.forget(e.runs[0])
	return nil
}

// Pause implements [Driver].
func (e *Engine) Pause() error {
	if !e.Running() {
		return errNotRunning
	}
	return e.runs[0].Pause()
}

// Resume implements [Driver].
func (e *Engine) Resume() error {
	for _, r := range e.runs {
		if err := r.Resume(); err != nil {
			return err
		}
	}
	return nil
}

// Close implements [Driver].
func (e *Engine) Close() {
	for e.Running() {
		e.forget(e.runs[0])
	}
}
