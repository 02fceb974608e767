package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

type settings struct {
	only    string
	repeats int
	scale   float64
	binary  string
	version string
}

// group is one table of results.
type group struct {
	name    string
	head    []string
	repeats int
	rows    []row
}

// row measures one line of its group's table, and returns the cells after the name.
type row struct {
	name string
	run  func(*lab, context.Context) ([]string, error)
}

func groups() []group {
	return []group{
		{"goals", []string{"Work", "Rowtally", "Peer", "Result", "Goal", "Peak memory"}, 3, []row{
			{"copy", (*lab).copyGoal},
			{"backlog", (*lab).backlogGoal},
			{"keyless", (*lab).keylessGoal},
			{"verify", (*lab).verifyGoal},
			{"differences", (*lab).differencesGoal},
			{"pushdown", (*lab).pushdownGoal},
			{"latency", (*lab).latencyGoal},
			{"stall", (*lab).stallGoal},
		}},
		{"wide", wideHead, 1, wideRows()},
		{"memory", []string{"Work", "Time", "Per million rows", "Peak memory"}, 1, []row{
			{"large-table", (*lab).largeTable},
			{"large-transaction", (*lab).largeTransaction},
			{"stalled-target", (*lab).stalledTarget},
		}},
	}
}

func main() {
	var s settings
	flag.StringVar(&s.only, "only", "goals", "groups and rows to run, with commas between:\n"+catalogue())
	flag.IntVar(&s.repeats, "repeats", 0, "runs of each tool, of which the median counts (default 3 for goals, 1 for wide)")
	flag.Float64Var(&s.scale, "scale", 1, "factor on every number of rows, tables and seconds")
	flag.StringVar(&s.binary, "rowtally", "", "the binary to time (default: build it)")
	flag.StringVar(&s.version, "mysql", "5.7", "version of both servers")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, s, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func catalogue() string {
	var b strings.Builder
	for _, g := range groups() {
		b.WriteString(g.name + ":")
		for _, r := range g.rows {
			b.WriteString(" " + r.name)
		}
		b.WriteString("\n")
	}
	return b.String()
}

// pick keeps the rows that are named, or whose group is.
func pick(only string) ([]group, error) {
	names := strings.FieldsFunc(only, func(r rune) bool { return r == ',' || r == ' ' })
	unknown, picked := slices.Clone(names), groups()
	for i, g := range picked {
		picked[i].rows = slices.DeleteFunc(g.rows, func(r row) bool {
			unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == g.name || name == r.name })
			return !slices.Contains(names, g.name) && !slices.Contains(names, r.name)
		})
	}
	if len(unknown) > 0 || len(names) == 0 {
		return nil, fmt.Errorf("-only %q: the groups and rows are\n%s", strings.Join(unknown, ","), catalogue())
	}
	return slices.DeleteFunc(picked, func(g group) bool { return len(g.rows) == 0 }), nil
}

// run goes on after a row that fails, and fails in the end.
func run(ctx context.Context, s settings, out io.Writer) error {
	picked, err := pick(s.only)
	if err != nil {
		return err
	}
	if s.scale <= 0 || s.repeats < 0 {
		return errors.New("-scale and -repeats must be positive")
	}
	l, err := openLab(ctx, s)
	if err != nil {
		return err
	}
	defer l.close()
	fmt.Fprintf(out, "MySQL %s, %s on %s/%s, %d cores, scale %g.\n", l.source.db.Server.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.scale)
	var failures []error
	for _, g := range picked {
		l.repeats = cmp.Or(s.repeats, g.repeats)
		fmt.Fprintf(out, "\n| Row | %s |\n|%s\n", strings.Join(g.head, " | "), strings.Repeat("---|", len(g.head)+1))
		for _, r := range g.rows {
			slog.Info("measuring", "row", r.name)
			cells, err := r.run(l, ctx)
			if err = cmp.Or(err, l.tidy(ctx)); ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				cells, failures = []string{"failed"}, append(failures, fmt.Errorf("%s: %w", r.name, errors.Join(err, l.tidy(ctx))))
			}
			fmt.Fprintf(out, "| %s | %s |\n", r.name, strings.Join(cells, " | "))
		}
	}
	return errors.Join(failures...)
}
