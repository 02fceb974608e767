package servers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rowtally/rowtally/scenarios/internal/child"
)

var errNoWay = errors.New("found no way to run it. Start Docker, put a mysqld of that version on PATH, " +
	"put micromamba, mamba or conda on PATH to have one installed, or name running servers with --source and --target")

// findMysqld looks through the whole of PATH, so that two versions can be on it.
func findMysqld(ctx context.Context, o Options) (string, error) {
	wanted := regexp.MustCompile(`Ver ` + regexp.QuoteMeta(o.Version) + `\b`)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, "mysqld"))
		if err != nil || !filepath.IsAbs(path) {
			continue
		}
		if banner, _ := exec.CommandContext(ctx, path, "--no-defaults", "--version").Output(); wanted.Match(banner) {
			return filepath.EvalSymlinks(path)
		}
	}
	return cachedMysqld(ctx, o)
}

func cachedMysqld(ctx context.Context, o Options) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w (%w)", errNoWay, err)
	}
	prefix := filepath.Join(cache, "rowtally", "mysql-"+o.Version)
	if err := os.MkdirAll(filepath.Dir(prefix), 0o755); err != nil {
		return "", err
	}
	// One lock for all versions, because the installers share a package cache.
	lock := flock.New(filepath.Join(filepath.Dir(prefix), "install.lock"))
	mysqld, complete := filepath.Join(prefix, "bin", "mysqld"), filepath.Join(prefix, "complete")
	if _, err := os.Stat(complete); err == nil {
		return mysqld, nil
	}
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(complete); err == nil {
		return mysqld, nil
	}
	if err := install(ctx, o, prefix); err != nil {
		return "", err
	}
	return mysqld, os.WriteFile(complete, nil, 0o644)
}

func install(ctx context.Context, o Options, prefix string) error {
	spec := "mysql-server=" + o.Version
	if strings.HasPrefix(o.Version, "5.") {
		spec = "mysql=" + o.Version
	}
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		path, err := exec.LookPath(installer)
		if err != nil {
			continue
		}
		o.Log.Info("installing MySQL, once", "version", o.Version, "with", installer, "into", prefix)
		if err := os.RemoveAll(prefix); err != nil { // what an interrupted attempt left
			return err
		}
		var output bytes.Buffer
		cmd := exec.Command(path, "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec)
		cmd.Stdout, cmd.Stderr = &output, &output
		if err := child.Run(ctx, cmd); err != nil {
			return withOutput(fmt.Errorf("install %s with %s: %w", spec, installer, err), output.Bytes())
		}
		return nil
	}
	return errNoWay
}
