package child

import (
	"errors"
	"os"
)

// TempDir makes a folder that goes away when remove is called or this process dies.
func TempDir() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", "rowtally-")
	if err != nil {
		return "", nil, err
	}
	// A process that is being killed at the same moment may still add a file.
	release, err := AtExit(`test ! -d "$1" || { rm -rf "$1"; sleep 1; rm -rf "$1"; }`, dir)
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, func() {
		_ = os.RemoveAll(dir) // the guard tries again
		release()
	}, nil
}
