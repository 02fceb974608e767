//go:build unix

package child

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
)

type group struct {
	id   int
	kill func()
}

func startGroup(cmd *exec.Cmd) (group, error) {
	id, release, err := guard("kill -9 0")
	if err != nil {
		return group{}, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: id}
	if err := cmd.Start(); err != nil {
		release()
		return group{}, err
	}
	return group{id: id, kill: release}, nil
}

func (g group) terminate() error { return syscall.Kill(-g.id, syscall.SIGTERM) }
func (g group) resume() error    { return syscall.Kill(-g.id, syscall.SIGCONT) }

func (g group) pause() error {
	return errors.Join(syscall.Kill(-g.id, syscall.SIGSTOP), syscall.Kill(g.id, syscall.SIGCONT))
}

// AtExit runs a shell script when the returned function is called or this
// process dies, whichever is first. The script gets args as $1, $2 and so on.
func AtExit(script string, args ...string) (now func(), err error) {
	_, now, err = guard(script, args...)
	return now, err
}

// guard starts a shell, the leader of a new group, that runs the script on release.
func guard(script string, args ...string) (pid int, release func(), err error) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", "trap '' HUP INT TERM PIPE; echo; exec >/dev/null; read -r _; " + script, "rowtally-guard"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := cmd.StdinPipe()
	if err != nil {
		return 0, nil, err
	}
	ready, err := cmd.StdoutPipe()
	if err != nil {
		return 0, nil, err
	}
	if err := cmd.Start(); err != nil {
		return 0, nil, fmt.Errorf("start a guard shell: %w", err)
	}
	release = sync.OnceFunc(func() {
		_ = leash.Close()
		_ = cmd.Wait() // the guard of a group kills itself too
	})
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		release()
		return 0, nil, fmt.Errorf("start a guard shell: %w", err)
	}
	return cmd.Process.Pid, release, nil
}
