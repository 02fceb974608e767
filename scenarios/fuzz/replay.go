package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/play"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// keep writes the small scenario and replays the file, so that the report's lines are that file's.
func keep(ctx context.Context, stage play.Stage, small script.Scenario, failed outcome.Scenario, dir string, f *outcome.Fuzz) (outcome.Scenario, error) {
	file, err := create(dir, *failed.Seed)
	if err != nil {
		return failed, err
	}
	defer file.Close()
	kept, err := script.Parse(userfile.File{Name: file.Name(), Text: small.YAML()})
	if err != nil {
		return failed, err
	}
	again := stage.Play(ctx, kept)
	if again.Verdict == outcome.Passed {
		small.About += " The failure depends on timing, so it may take several runs."
	}
	for left := racy.passes; left > 0 && again.Verdict == outcome.Passed; left-- {
		again = stage.Play(ctx, kept)
	}
	if again.Verdict == outcome.Failed {
		again.Name, again.Seed = failed.Name, failed.Seed
		failed = again
	}
	f.Replay, f.Statements = file.Name(), statements(small)
	_, err = file.WriteString(small.YAML())
	return failed, errors.Join(err, file.Close())
}

// create makes a new file, and leaves alone one that an earlier run wrote.
func create(dir string, seed uint64) (*os.File, error) {
	if err := os.MkdirAll(cmp.Or(dir, "."), 0o755); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("fuzz-%d.yaml", seed)
	for n := 2; ; n++ {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("fuzz-%d-%d.yaml", seed, n)
	}
}

// statements counts SQL statements. A workload stands for the rows and transactions that it must write, or else for one.
func statements(s script.Scenario) (n int) {
	for _, steps := range [][]script.Step{s.Setup, s.Steps} {
		for _, step := range steps {
			if n += len(step.SQL); step.Kind == script.RunWorkload {
				n += max(1, step.Workload.Rows+step.Workload.Changes)
			}
		}
	}
	return n
}
