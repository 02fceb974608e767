package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
)

//go:embed init.yaml
var starterScenario string

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [FILE|DIR]",
		Short:   "Write a starter scenario",
		Long:    "Write a starter scenario, by default to scenario.yaml. A file that exists is left alone.",
		Example: "  rowtally init && rowtally test .",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if slices.ContainsFunc(args, isURL) {
				return errors.New("init takes a file or a folder, not a server's URL")
			}
			path := filepath.Join(args...)
			if extension := filepath.Ext(path); extension != ".yaml" && extension != ".yml" {
				path = filepath.Join(path, "scenario.yaml")
			}
			if err := writeStarter(path); err != nil {
				return err
			}
			_, err := fmt.Fprintf(a.stdout, "Wrote %q. Run it with rowtally test.\n", path)
			return err
		},
	}
}

func writeStarter(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; name another file, as in: rowtally init other.yaml", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(starterScenario)
	return errors.Join(err, file.Close())
}
