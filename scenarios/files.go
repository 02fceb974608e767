package scenarios

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rowtally/rowtally/engine/userfile"
)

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

// fileKind lets a pipeline file lie in the folder of its scenarios, and a mix-up be named.
type fileKind int

const (
	scenarioFile fileKind = iota // or one too broken to tell
	pipelineFile
	jobFile
)

func kindOf(file userfile.File) fileKind {
	root, err := file.YAML()
	switch {
	case strings.EqualFold(filepath.Ext(file.Name), ".sql"):
		return jobFile
	case err != nil || root.Get("steps") != nil:
		return scenarioFile
	case root.Get("sink") != nil:
		return jobFile
	case root.Get("start") != nil && root.Get("source") == nil:
		return pipelineFile
	}
	return scenarioFile
}
