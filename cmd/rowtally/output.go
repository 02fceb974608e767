package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rowtally/rowtally/cmd/rowtally/internal/display"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
)

const exitCouldNotRun = 2

// output is where a command's result goes.
type output struct {
	format   choice
	reports  []string
	noValues bool
	// textToStderr keeps stdout free for something else, such as a repair's SQL.
	textToStderr bool
}

func (o *output) json() bool { return o.format.value == "json" }

// outputFlags adds the flags that [app.finish] obeys.
func (a *app) outputFlags(cmd *cobra.Command) {
	a.output.format = choice{value: "text", allowed: []string{"text", "json"}}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Var(&a.output.format, "format", "`FORMAT` of the result on stdout: text or json")
	flags.StringArrayVar(&a.output.reports, "report", nil, "also write the result to this `FILE`: .json, .xml (JUnit), .md or .html; repeatable")
	flags.BoolVar(&a.output.noValues, "no-values", false, "leave row values out of the result, every report, logs and errors")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{load.GroupAnnotation: {outputGroup}} })
	cmd.Flags().AddFlagSet(flags)
}

// check finds a report that cannot be written before the work, not after it.
func (o *output) check() error {
	for _, path := range o.reports {
		if err := checkReport(path); err != nil {
			o.reports = nil
			return fmt.Errorf("--report: %w", err)
		}
	}
	return nil
}

func checkReport(path string) error {
	if _, err := reports.FormatOf(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".rowtally-*")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// finish writes the result everywhere it was asked for, and takes the exit code from its verdict.
func (a *app) finish(doc reports.Document) error {
	a.display.Done()
	a.written, a.exitCode = true, doc.Verdict.ExitCode()
	doc = a.prepare(doc)
	to, format := a.stdout, reports.JSON
	if !a.output.json() {
		if format = reports.Text; a.output.textToStderr {
			to = a.stderr
		}
		if display.Colored(to) {
			format = reports.ColorText
		}
	}
	return errors.Join(a.writeReports(doc), reports.Write(to, doc, format))
}

func (a *app) prepare(doc reports.Document) reports.Document {
	doc.Version = version()
	if a.output.noValues {
		return doc.WithoutValues()
	}
	return doc
}

func (a *app) writeReports(doc reports.Document) (err error) {
	for _, path := range a.output.reports {
		err = errors.Join(err, reports.WriteFile(path, doc))
	}
	return err
}

// finishPartly writes what a command found before err stopped it.
func (a *app) finishPartly(doc reports.Document, err error) error {
	if doc.Error = hidePasswords(err).Error(); doc.Verdict.ExitCode() == 0 {
		doc.Verdict = reports.Inconclusive
	}
	return errors.Join(err, a.finish(doc))
}

// fail tells of a command that could not run. Reports are written all the same,
// so that an older one is not taken for this run's.
func (a *app) fail(cmd *cobra.Command, err error) int {
	err = hidePasswords(err)
	if !a.written {
		doc := a.prepare(reports.OfError(cmd.Name(), err))
		err = errors.Join(err, a.writeReports(doc))
		if a.output.json() {
			err = errors.Join(err, reports.Write(a.stdout, doc, reports.JSON))
		}
	}
	a.display.Fail(err)
	return cmp.Or(a.exitCode, exitCouldNotRun) // a difference that was found stands
}
