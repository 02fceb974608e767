// Package child runs processes that cannot outlive this one.
//
// Each process shares its group with a guard: a shell that waits on a pipe from
// us and kills the group when the pipe closes. The kernel closes it however we
// die, kill -9 included.
package child

import (
	"context"
	"os/exec"
	"time"
)

// Process is a started command and everything that it starts.
type Process struct {
	group group
	done  chan struct{}
	err   error
}

// Start starts the command. The caller must call [Process.Kill] in the end.
func Start(cmd *exec.Cmd) (*Process, error) {
	cmd.WaitDelay = 100 * time.Millisecond // a background grandchild may keep the output open
	g, err := startGroup(cmd)
	if err != nil {
		return nil, err
	}
	p := &Process{group: g, done: make(chan struct{})}
	go func() {
		if err := cmd.Wait(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
			p.err = err
		}
		close(p.done)
	}()
	return p, nil
}

// Run runs the command to its end, or kills it when ctx ends.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	p, err := Start(cmd)
	if err != nil {
		return err
	}
	defer p.Kill()
	return p.Wait(ctx)
}

// Done is closed when the command has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exited reports whether the command has exited.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait returns the command's result, or the cause of ctx if that ends first.
func (p *Process) Wait(ctx context.Context) error {
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Terminate asks the group to stop.
func (p *Process) Terminate() error { return p.group.terminate() }

// Pause freezes the group.
func (p *Process) Pause() error { return p.group.pause() }

// Resume lets a paused group run again.
func (p *Process) Resume() error { return p.group.resume() }

// Kill ends the group at once and waits for the command. It may be called again.
func (p *Process) Kill() {
	p.group.kill()
	<-p.done
}
