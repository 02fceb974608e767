package scenarios

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/suite"
)

// Load reads scenario files, and those under folders. A scenario that asks for
// two runs is listed twice. Finding none is an error.
func Load(paths ...string) ([]script.Scenario, error) {
	var files []userfile.File
	seen := map[string]bool{}
	for _, root := range paths {
		names, err := filesAt(root)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file, err := userfile.Read(name)
			if err != nil {
				return nil, err
			}
			switch kind := kindOf(file); {
			case kind == jobFile:
				return nil, fmt.Errorf("%s is a job, not a scenario: `rowtally sync` runs it, and a scenario takes Flink SQL under flink", name)
			case kind == pipelineFile && name == filepath.Clean(root):
				return nil, fmt.Errorf("%s is a pipeline file, not a scenario; pass it with --pipeline", name)
			case kind == scenarioFile && !seen[name]:
				seen[name], files = true, append(files, file)
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("found no scenario in %q; `rowtally init` writes one", paths)
	}
	return parse(files)
}

// Builtin is the suite that is embedded in the program.
func Builtin() ([]script.Scenario, error) {
	names, err := scenarioFiles(suite.Files)
	if err != nil {
		return nil, err
	}
	files := make([]userfile.File, len(names))
	for i, name := range names {
		data, err := suite.Files.ReadFile(name)
		if err == nil {
			files[i], err = userfile.New(name, data)
		}
		if err != nil {
			return nil, err
		}
	}
	all, err := parse(files)
	for i, s := range all {
		if strings.HasPrefix(s.File, "engine/") {
			all[i].Needs.Guarantees = append(slices.Clone(s.Needs.Guarantees), script.Engine)
		}
	}
	return all, err
}

func parse(files []userfile.File) ([]script.Scenario, error) {
	var all []script.Scenario
	fileOf := map[string]string{}
	for _, file := range files {
		s, err := script.Parse(file)
		if err == nil {
			err = checkJobs(s)
		}
		if err != nil {
			return nil, err
		}
		if other, taken := fileOf[s.Name]; taken {
			return nil, fmt.Errorf("%s: %s has the name %q too", s.File, other, s.Name)
		}
		fileOf[s.Name] = s.File
		all = append(all, s.Runs()...)
	}
	return all, nil
}

// checkJobs finds a typo in a job before any server is started.
func checkJobs(s script.Scenario) error {
	check := func(at userfile.Place, flags ...[]string) error {
		// These servers are only parsed, never dialled.
		flags = append(flags, []string{"--source", "mysql://user@source.invalid/db", "--target", "mysql://user@target.invalid/db"})
		j, err := load.Job(load.Input{File: s.Flink, Args: slices.Concat(flags...), Env: func(name string) (string, bool) {
			return "db", name == "ROWTALLY_SOURCE_DATABASE" || name == "ROWTALLY_TARGET_DATABASE"
		}})
		if inScript, ok := errors.AsType[*userfile.Error](err); ok {
			return s.FlinkPlace.Errorf("line %d, column %d of the Flink job: %w", inScript.Place.Line, inScript.Place.Column, inScript.Err)
		} else if err != nil {
			return at.Errorf("%w", err)
		}
		for _, target := range j.Flows[0].Rename {
			if database := job.ParseName(target).Database; database != "" && !strings.HasPrefix(database, "${ROWTALLY_") {
				return at.Errorf("--rename: %q is not a database of the scenario; write ${ROWTALLY_TARGET_DATABASE}_%[1]s", database)
			}
		}
		return nil
	}
	err := check(s.JobPlace, s.Job)
	for _, step := range s.Steps {
		if err == nil && len(step.Flags) > 0 && step.Kind != script.ExpectError {
			err = check(step.Place, s.Job, step.Flags)
		}
	}
	return err
}
