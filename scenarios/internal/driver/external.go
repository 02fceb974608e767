package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/child"
	"github.com/rowtally/rowtally/scenarios/internal/sandbox"
	"github.com/rowtally/rowtally/scenarios/pipeline"
)

// stopGrace is how long a pipeline has to stop before it is killed.
const stopGrace = 10 * time.Second

// External runs another pipeline.
type External struct {
	pipeline *pipeline.Pipeline
	sandbox  *sandbox.Sandbox
	env      []string
	marker   string // the marker table on the target
	marks    int64  // marker rows written so far

	process *child.Process // nil while stopped
	// alive ends when the start command and all that it started have exited.
	alive *os.File
}

// Spawn implements [Driver].
func (x *External) Spawn(ctx context.Context, _ []string) error {
	if x.Running() {
		return fmt.Errorf("%s is running already", x.pipeline.Name)
	}
	alive, held, err := os.Pipe()
	if err != nil {
		return err
	}
	defer held.Close()
	cmd := x.command(x.pipeline.Start)
	cmd.ExtraFiles = []*os.File{held}
	if x.process, err = child.Start(cmd); err != nil {
		_ = alive.Close()
		return err
	}
	x.alive = alive
	return poll(ctx, 100*time.Millisecond, func() (bool, error) {
		return x.pipeline.Ready == "" || x.run(ctx, "ready", x.pipeline.Ready) == nil, x.Check()
	})
}

func (x *External) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = x.pipeline.Dir, x.env, x.sandbox.Log, x.sandbox.Log
	return cmd
}

func (x *External) run(ctx context.Context, name, script string) error {
	if err := child.Run(ctx, x.command(script)); err != nil {
		return fmt.Errorf("the pipeline's %s command: %w", name, err)
	}
	return nil
}

// Running implements [Driver].
func (x *External) Running() bool { return x.process != nil }

// Check implements [Driver].
func (x *External) Check() error {
	if x.Running() && x.process.Exited() {
		if err := x.process.Wait(context.Background()); err != nil {
			return stopped("the pipeline's start command: " + err.Error())
		}
	}
	return nil
}

// CatchUp implements [Driver]. It writes a marker row, and another each second
// in case the pipeline loses one, until any of them reaches the target.
func (x *External) CatchUp(ctx context.Context) error {
	first, written := x.marks+1, time.Time{}
	return poll(ctx, 20*time.Millisecond, func() (bool, error) {
		if err := x.Check(); err != nil || !x.Running() {
			return true, err
		}
		if time.Since(written) > time.Second {
			x.marks, written = x.marks+1, time.Now()
			source := x.sandbox.Source
			if _, err := source.DB.ExecContext(ctx, "INSERT INTO "+source.Database+"."+sandbox.Marker+" VALUES (?)", x.marks); err != nil {
				return false, err
			}
		}
		var arrived bool
		err := x.sandbox.Target.DB.QueryRowContext(ctx, "SELECT COUNT(*) > 0 FROM "+x.marker+" WHERE id >= ?", first).Scan(&arrived)
		if conn.Missing(err) { // the pipeline may build its tables anew
			err = nil
		}
		return arrived, err
	})
}

// Stop implements [Driver].
func (x *External) Stop(ctx context.Context) error {
	if err := x.Check(); err != nil || !x.Running() {
		return err
	}
	return x.stop(ctx)
}

func (x *External) stop(ctx context.Context) (err error) {
	defer x.forget()
	if x.pipeline.Stop != "" {
		err = x.run(ctx, "stop", x.pipeline.Stop)
	}
	if x.process.Terminate() == nil && ctx.Err() == nil {
		_ = x.alive.SetReadDeadline(time.Now().Add(stopGrace))
		_, _ = io.Copy(io.Discard, x.alive)
	}
	return err
}

// Kill implements [Driver]. No signal reaches a submitted job, so that is stopped, for want of a kill command.
func (x *External) Kill(ctx context.Context) error {
	if err := x.Check(); err != nil {
		return err
	}
	if !x.Running() {
		return errNotRunning
	}
	defer x.forget()
	switch {
	case x.pipeline.Kill != "":
		return x.run(ctx, "kill", x.pipeline.Kill)
	case x.pipeline.Stop != "" && x.process.Exited():
		return x.run(ctx, "stop", x.pipeline.Stop)
	}
	return nil
}

func (x *External) forget() {
	x.process.Kill()
	_ = x.alive.Close()
	x.process = nil
}

// Pause implements [Driver].
func (x *External) Pause() error {
	if !x.Running() {
		return errNotRunning
	}
	return x.process.Pause()
}

// Resume implements [Driver].
func (x *External) Resume() error {
	if !x.Running() {
		return nil
	}
	return x.process.Resume()
}

// Logs adds the output of the pipeline's logs command to the sandbox's log.
func (x *External) Logs(ctx context.Context) {
	if x.pipeline.Logs != "" {
		ctx, cancel := context.WithTimeout(ctx, x.pipeline.Timeout)
		defer cancel()
		_ = x.run(ctx, "logs", x.pipeline.Logs) // its complaint is in the log
	}
}

// Close implements [Driver].
func (x *External) Close() {
	if x.Running() && x.pipeline.Stop == "" {
		x.forget()
	} else if x.Running() {
		ctx, cancel := context.WithTimeout(context.Background(), x.pipeline.Timeout)
		defer cancel()
		_ = x.Resume()
		_ = x.stop(ctx) // the scenario has its verdict
	}
}
