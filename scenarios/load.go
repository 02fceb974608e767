package scenarios

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
			if !seen[name] && (name == filepath.Clean(root) || !isPipeline(file)) {
				seen[name], files = true, append(files, file)
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("found no scenario in %q; `rowtally init` writes one", paths)
	}
	return parse(files)
}

// isPipeline lets a pipeline file lie in the folder of its scenarios.
func isPipeline(file userfile.File) bool {
	root, err := file.YAML()
	return err == nil && root.Get("start") != nil && root.Get("steps") == nil && root.Get("source") == nil
}

func filesAt(root string) ([]string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, err
	}
	names, err := scenarioFiles(os.DirFS(root))
	if err == nil && len(names) == 0 {
		err = errors.New("it holds no .yaml or .yml file; `rowtally init` writes one")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, err)
	}
	for i, name := range names {
		names[i] = filepath.Join(root, name)
	}
	return names, nil
}

// scenarioFiles leaves out hidden files and folders, such as .github.
func scenarioFiles(dir fs.FS) (names []string, err error) {
	err = fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if extension := strings.ToLower(filepath.Ext(name)); !hidden && !entry.IsDir() && (extension == ".yaml" || extension == ".yml") {
			names = append(names, name)
		}
		return nil
	})
	return names, err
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
