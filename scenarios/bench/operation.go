package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/preflight"
	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
)

// operation is a step in the life of a shape.
type operation int

const (
	preflighting operation = iota
	copying
	following
	verifying
	reporting // verify a damaged target, and write every report
	repairing
	operations
)

var commands = [operations]string{"preflight", "sync --once", "sync --once", "verify", "verify", "repair --apply --yes"}

func (op operation) writes() bool { return op == copying || op == following || op == repairing }

func (op operation) exitCode() int {
	if op == reporting {
		return 1
	}
	return 0
}

func (l *lab) reportFiles(op operation) (paths []string) {
	if op == reporting {
		for _, extension := range []string{".json", ".xml", ".md", ".html"} {
			paths = append(paths, filepath.Join(l.folder, "report"+extension))
		}
	}
	return paths
}

func (l *lab) byCommand(ctx context.Context, op operation, flags []string) (sample, error) {
	for _, path := range l.reportFiles(op) {
		flags = append(flags, "--report", path)
	}
	return l.rowtally(ctx, op.exitCode(), commands[op], flags)
}

func (l *lab) byAPI(ctx context.Context, op operation, flags []string) (sample, error) {
	j, err := load.Job(load.Input{Args: flags})
	if err != nil {
		return sample{}, err
	}
	began := time.Now()
	d, err := call(ctx, op, j)
	for _, path := range l.reportFiles(op) {
		if err == nil {
			err = reports.WriteFile(path, d)
		}
	}
	if err == nil && d.Verdict.ExitCode() != op.exitCode() {
		err = fmt.Errorf("wrong result: %s through the Go API says %s", commands[op], d.Verdict)
	}
	return sample{took: time.Since(began)}, err
}

func call(ctx context.Context, op operation, j job.Job) (reports.Document, error) {
	switch op {
	case preflighting:
		r, err := preflight.Run(ctx, j)
		return reports.OfPreflight(r), err
	case copying, following:
		r, err := engine.Run(ctx, j, engine.Options{Once: true})
		return reports.OfSync(r, nil), err
	case repairing:
		r, err := checker.Repair(ctx, j, checker.RepairOptions{Apply: true})
		return reports.OfRepair(r), err
	default:
		r, err := checker.Verify(ctx, j, checker.Options{})
		return reports.OfVerification(r), err
	}
}
