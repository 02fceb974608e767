package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Pair is a source and a target.
type Pair struct{ Source, Target *Server }

// StartPair starts two servers at once. The caller must close the pair.
func StartPair(ctx context.Context, o Options) (Pair, error) {
	source, target := o, o
	var err error
	if source.Version, target.Version, err = Versions(o.Version); err != nil {
		return Pair{}, err
	}
	if o.Log != nil {
		o.Log.Info("starting MySQL", "source", source.Version, "target", target.Version)
	}
	var p Pair
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { p.Source, err = Start(ctx, source); return err })
	group.Go(func() (err error) { p.Target, err = Start(ctx, target); return err })
	if err := group.Wait(); err != nil {
		return Pair{}, errors.Join(err, p.Close())
	}
	return p, nil
}

// Throwaway reports whether both servers were started here, and so may be disturbed.
func (p Pair) Throwaway() bool { return p.Source.Throwaway() && p.Target.Throwaway() }

// Close closes both servers.
func (p Pair) Close() error {
	var group errgroup.Group
	for _, s := range []*Server{p.Source, p.Target} {
		if s != nil {
			group.Go(s.Close)
		}
	}
	return group.Wait()
}

// Versions reads "5.7" or "5.7:8.4" as the versions of source and target.
func Versions(text string) (source, target string, err error) {
	source, target, two := strings.Cut(cmp.Or(text, DefaultVersion), ":")
	if !two {
		target = source
	}
	return source, target, cmp.Or(checkVersion(source), checkVersion(target))
}

var versionForm = regexp.MustCompile(`^(5\.7|[89]\.\d+)(\.\d+)?$`)

func checkVersion(version string) error {
	if !versionForm.MatchString(version) {
		return fmt.Errorf("%q is not a supported MySQL version: use one such as 5.7, 8.0 or 8.4, or 5.7:8.4 for source and target", version)
	}
	return nil
}
