package child

import (
	"errors"
	"fmt"
	"os/exec"
)

// Windows has neither the shell nor the signals, so only the command itself can be ended.
type group struct{ kill func() }

var errNoSignals = fmt.Errorf("signal a process on Windows: %w", errors.ErrUnsupported)

func startGroup(cmd *exec.Cmd) (group, error) {
	return group{kill: func() { _ = cmd.Process.Kill() }}, cmd.Start()
}

func (group) terminate() error { return errNoSignals }
func (group) pause() error     { return errNoSignals }
func (group) resume() error    { return errNoSignals }

// AtExit does nothing on Windows.
func AtExit(string, ...string) (now func(), err error) { return func() {}, nil }
