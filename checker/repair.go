package checker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/mend"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
)

// Repair writes the SQL that makes the target's rows right, and runs it on request. It never writes the source.
func Repair(ctx context.Context, j job.Job, options RepairOptions) (result.Repair, error) {
	repair := result.Repair{Verdict: result.Inconclusive}
	if options.Resume != "" || options.Shard != (result.Shard{}) {
		return repair, errors.New("a repair takes neither --resume nor --shard; select its tables with --tables")
	}
	p, err := plan.Connect(ctx, j)
	if err != nil {
		return repair, err
	}
	defer p.Close()
	r := newMendingRun(p, options.Options)
	defer r.discardScripts()
	if repair.Before, err = r.verify(ctx); err != nil {
		return repair, err
	}
	for _, t := range r.mended() {
		if err := t.checkScript(); err != nil {
			return repair, err
		}
		if err := r.checkTriggers(t); err != nil && options.Apply {
			return repair, err
		}
	}
	repair.Verdict, repair.Warnings = repair.Before.Verdict, r.warnings(options.Apply)
	for _, t := range r.mended() {
		repair.Tables = append(repair.Tables, t.script.Counts)
	}
	if options.Script != nil {
		if err := r.print(options.Script, repair.Warnings); err != nil {
			return repair, fmt.Errorf("write the SQL: %w", err)
		}
	}
	if !options.Apply || len(repair.Tables) == 0 {
		return repair, nil
	}
	if options.Confirm != nil {
		if yes, err := options.Confirm(repair); err != nil || !yes {
			return repair, err
		}
	}
	repair.Verdict = result.Inconclusive
	if err := r.apply(ctx); err != nil {
		return repair, err
	}
	after, err := newRun(p, options.Options).verify(ctx)
	repair.Verdict, repair.Applied, repair.After = after.Verdict, true, &after
	return repair, err
}

// newMendingRun makes a run that writes the statements for each difference.
func newMendingRun(p *plan.Plan, options Options) *run {
	r := newRun(p, options)
	r.mend = func(t *table, rows compare.Rows) error {
		if t.script == nil {
			t.script = mend.NewTable(t.Table, p.Target.Server.MaxPacket())
		}
		return t.script.Add(rows)
	}
	return r
}

// mended lists the tables that have statements.
func (r *run) mended() []*table {
	return slices.DeleteFunc(slices.Clone(r.tables), func(t *table) bool {
		return t.script == nil || t.altered || t.script.Counts == result.TableRepair{Target: t.script.Counts.Target}
	})
}

func (r *run) discardScripts() {
	for _, t := range r.tables {
		if t.script != nil {
			_ = t.script.Close() // its files have no name, or are removed even so
		}
	}
}

func (r *run) warnings(applying bool) (warnings []string) {
	warn := func(t *table, format string, args ...any) {
		warnings = append(warnings, t.Name().String()+": "+fmt.Sprintf(format, args...))
	}
	for _, t := range r.tables {
		if schemaVerdict(t.tally.Schema) == result.Different {
			warn(t, "its definition differs, and a repair writes only rows; create or alter it, or have sync do so")
		}
		if t.altered {
			warn(t, "its definition changed while it was read, so it is left alone")
		}
		if t.tally.Moving > 0 {
			warn(t, "%d rows were still being written, and are left alone", t.tally.Moving)
		}
	}
	for _, t := range r.mended() {
		for _, trigger := range t.triggers {
			warn(t, "the statements may fire its trigger %s", trigger.Name)
		}
		if !t.Target.Transactional() {
			warn(t, "it is %s, so a statement that fails leaves those before it in place", t.Target.Engine)
		}
		if !applying && len(r.progressOf(t)) > 0 {
			warn(t, "a sync has stored its position for it, and may apply some of these rows again; use --apply, which keeps the two in step")
		}
		if r.options.Where != "" && t.script.Counts.Deletes > 0 {
			warn(t, "a row is deleted when --where selects it on the target alone, even if the source holds it with other values")
		}
	}
	return warnings
}

func (r *run) print(w io.Writer, warnings []string) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	for _, warning := range warnings {
		quoted := fmt.Sprintf("%q", warning) // a name may hold a line break
		_, _ = fmt.Fprintf(out, "-- warning: %s\n", quoted[1:len(quoted)-1])
	}
	for i, t := range r.mended() {
		if i == 0 {
			_, _ = out.WriteString(mend.Preamble)
		}
		if err := t.script.Print(out); err != nil {
			return err
		}
	}
	return out.Flush()
}
