package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/rowtally/rowtally/scenarios/internal/child"
)

// sample is one run of one tool.
type sample struct {
	took   time.Duration
	peak   int64 // resident bytes; 0 if unknown
	output string
}

// process is a tool that is running.
type process struct {
	*child.Process
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan sample
}

const memoryInterval = 5 * time.Millisecond

// launch starts a tool. The caller must kill it in the end.
func launch(name string, args ...string) (*process, error) {
	p := &process{cmd: exec.Command(name, args...), ended: make(chan sample, 1)}
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	var err error
	if p.Process, err = child.Start(p.cmd); err != nil {
		return nil, err
	}
	go p.watch(time.Now())
	return p, nil
}

// watch follows the kernel's high-water mark. The figure that wait returns
// would not do: it starts at the parent's own peak.
func (p *process) watch(began time.Time) {
	var peak int64
	for tick := time.Tick(memoryInterval); ; {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
		_, mark, _ := strings.Cut(string(status), "VmHWM:")
		var kib int64
		if _, err := fmt.Sscan(mark, &kib); err == nil {
			peak = max(peak, kib<<10)
		}
		select {
		case <-tick:
		case <-p.Done():
			p.ended <- sample{time.Since(began), peak, p.stdout.String()}
			return
		}
	}
}

// finish waits for the tool, which must end with this exit code.
func (p *process) finish(ctx context.Context, code int) (sample, error) {
	select {
	case <-ctx.Done():
		return sample{}, context.Cause(ctx)
	case s := <-p.ended:
		if got := p.cmd.ProcessState.ExitCode(); got != code {
			return s, fmt.Errorf("%s: exit code %d, not %d\n%.2000s%.2000s", p.cmd, got, code, s.output, p.stderr.String())
		}
		return s, nil
	}
}

// stop ends a sync as an operator would.
func (p *process) stop(ctx context.Context) (sample, error) {
	if !p.Exited() {
		if err := p.Terminate(); err != nil {
			return sample{}, err
		}
	}
	return p.finish(ctx, 0)
}

// measure runs a tool, which must end with this exit code.
func measure(ctx context.Context, code int, name string, args ...string) (sample, error) {
	p, err := launch(name, args...)
	if err != nil {
		return sample{}, err
	}
	defer p.Kill()
	return p.finish(ctx, code)
}

func (l *lab) rowtally(ctx context.Context, code int, command string, flags []string) (sample, error) {
	return measure(ctx, code, l.binary, append(strings.Fields(command), flags...)...)
}

// syncOnce runs a sync to its end, and judges the target.
func (l *lab) syncOnce(ctx context.Context, from, to place) (sample, error) {
	s, err := l.rowtally(ctx, 0, "sync --once", jobFlags(from, to))
	if err != nil {
		return s, err
	}
	return s, judge(ctx, from, to, "TRUE")
}

// startSync leaves a sync running that has caught up. The caller must kill it in the end.
func (l *lab) startSync(ctx context.Context, from, to place) (*process, error) {
	p, err := launch(l.binary, append([]string{"sync"}, jobFlags(from, to)...)...)
	if err != nil {
		return nil, err
	}
	if err := l.catchUp(ctx, p, from, to); err != nil {
		p.Kill()
		return nil, err
	}
	return p, nil
}

// catchUp waits until a running sync has reached the source's position, or has died.
func (l *lab) catchUp(ctx context.Context, sync *process, from, to place) error {
	waiter, err := launch(l.binary, append([]string{"status", "--wait", "30m"}, jobFlags(from, to)...)...)
	if err != nil {
		return err
	}
	defer waiter.Kill()
	select {
	case <-sync.Done():
		return fmt.Errorf("the sync ended: %s", sync.stderr.String())
	case <-waiter.Done():
	case <-ctx.Done():
	}
	_, err = waiter.finish(ctx, 0)
	return err
}
