package load

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/userfile"
)

// Input is everything that can describe a job.
type Input struct {
	// File is optional. Its name ends in .sql, .yaml or .yml.
	File userfile.File
	// Args are job flags, as on the command line.
	Args []string
	// Env looks up variables, as os.LookupEnv does. Nil has none.
	Env func(name string) (string, bool)
}

// Job builds the job that the input describes.
func Job(in Input) (job.Job, error) {
	flags := Flags()
	flags.SetOutput(io.Discard)
	if err := flags.Parse(in.Args); err != nil {
		return job.Job{}, err
	}
	if flags.NArg() > 0 {
		return job.Job{}, fmt.Errorf("expected a flag, not %q", flags.Arg(0))
	}
	return Parsed(in.File, flags, in.Env)
}

// Parsed is [Job] for a program that has added some of [Flags] to its own, and parsed them.
func Parsed(file userfile.File, flags *pflag.FlagSet, env func(string) (string, bool)) (job.Job, error) {
	if env == nil {
		env = func(string) (string, bool) { return "", false }
	}
	d := &draft{env: env, source: server{side: "source"}, target: server{side: "target"}}
	if err := d.readFile(file); err != nil {
		return job.Job{}, err
	}
	if err := d.applyFlags(flags); err != nil {
		return job.Job{}, err
	}
	if err := d.connect(); err != nil {
		return job.Job{}, err
	}
	if d.pipeline {
		replaceTables(&d.job.Flows[0])
	}
	slices.Sort(d.job.Unused)
	d.job.Unused = slices.Compact(d.job.Unused)
	return d.job, d.checkSelection()
}

// draft is a job while it is being read.
type draft struct {
	job            job.Job
	source, target server
	pipeline       bool // the file is one
	env            func(string) (string, bool)
}

func (d *draft) readFile(file userfile.File) error {
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".sql":
		return d.readScript(file)
	case ".yaml", ".yml":
		return d.readPipeline(file)
	}
	if file.Name != "" {
		return fmt.Errorf("%s: a job file is Flink SQL (.sql) or a Flink CDC pipeline (.yaml)", file.Name)
	}
	d.job.Flows = []job.Flow{{}}
	return nil
}

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_][\w.-]*)\}`)

// expand fills in each ${NAME} from the environment. $${NAME} stays, as ${NAME}.
func (d *draft) expand(text string) (string, error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	var err error
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		if match[1] == '$' {
			return match[1:]
		}
		name := match[2 : len(match)-1]
		value, ok := d.env(name)
		if !ok && err == nil {
			err = fmt.Errorf("the environment variable %s is not set", name)
		}
		return value
	}), err
}

// checkSelection fails if flags leave it open which database to read.
func (d *draft) checkSelection() error {
	flow := d.job.Flows[0]
	if d.job.Source.Database != "" || len(flow.Sources) > 0 {
		return nil
	}
	if len(flow.Tables) == 0 {
		return errors.New("the source's URL names no database; add one, or pass --tables 'DATABASE.*'")
	}
	for _, table := range flow.Tables {
		if job.ParseName(table).Database == "" {
			return fmt.Errorf("--tables: the source's URL names no database, so write %q as DATABASE.TABLE", table)
		}
	}
	return nil
}
