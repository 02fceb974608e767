package script

import (
	"maps"
	"slices"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/form"
)

// Limits on a workload.
const (
	maxWriters = 64
	maxChanges = 10_000_000
)

// argument reads what follows a step's name.
type argument func(*form.Reader, *userfile.Node, *Step)

var arguments = map[Kind]argument{
	Start: flags, Spawn: flags, Restart: flags, Once: flags,
	Wait: nothing, Stop: nothing, Reset: nothing,
	OnSource: sqlOn(Source), OnTarget: sqlOn(Target), RunWorkload: workload, Sleep: duration,
	Kill: nothing, Pause: nothing, Resume: nothing, Rotate: nothing, Purge: nothing,
	Cut: side, Stall: side, RestartServer: side, CrashServer: side,
	Expect: tables, ExpectQuery: query, ExpectSynced: nothing, ExpectError: failure, Verify: verdict,
}

// Kinds lists every kind of step.
func Kinds() []Kind { return slices.Sorted(maps.Keys(arguments)) }

func readStep(r *form.Reader, n *userfile.Node) Step {
	name, value := n, &userfile.Node{Place: n.Place}
	switch {
	case len(n.Fields) == 1:
		name, value = &userfile.Node{Kind: userfile.Scalar, Text: n.Fields[0].Name, Place: n.Place}, n.Fields[0].Value
	case len(n.Fields) > 1:
		r.Failf(&userfile.Node{Place: n.Fields[1].Place}, "a step has one name; put a dash before %q, or indent it", n.Fields[1].Name)
	}
	step := readStepAs(r, form.Choice(r, name, "step", Kinds()), value)
	step.Place = n.Place
	return step
}

func readStepAs(r *form.Reader, kind Kind, n *userfile.Node) Step {
	step := Step{Kind: kind, Place: n.Place}
	if read := arguments[kind]; read != nil {
		read(r, n, &step)
	}
	return step
}

func nothing(r *form.Reader, n *userfile.Node, s *Step) {
	if n.Kind != userfile.Null {
		r.Failf(n, "%s takes no value", s.Kind)
	}
}

func flags(r *form.Reader, n *userfile.Node, s *Step)    { s.Flags = readFlags(r, n) }
func duration(r *form.Reader, n *userfile.Node, s *Step) { s.Duration = r.Duration(n) }

func side(r *form.Reader, n *userfile.Node, s *Step) {
	s.Side = form.Choice(r, n, "side", []Side{Source, Target})
}

func sqlOn(side Side) argument {
	return func(r *form.Reader, n *userfile.Node, s *Step) { s.Side, s.SQL = side, r.Texts(n) }
}

func failure(r *form.Reader, n *userfile.Node, s *Step) {
	if n.Kind != userfile.Mapping {
		s.Error = r.Texts(n)
		return
	}
	r.Fields(n, form.Fields{
		"text":  func(n *userfile.Node) { s.Error = r.Texts(n) },
		"flags": func(n *userfile.Node) { s.Flags = readFlags(r, n) },
	}, "text")
}

func tables(r *form.Reader, n *userfile.Node, s *Step) {
	for _, field := range r.Mapping(n) {
		s.Rows = append(s.Rows, Rows{Table: field.Name, Side: Target, Rows: readRows(r, field.Value)})
	}
}

func query(r *form.Reader, n *userfile.Node, s *Step) {
	rows := Rows{Side: Target}
	r.Fields(n, form.Fields{
		"sql":  func(n *userfile.Node) { rows.Query = r.Text(n) },
		"side": func(n *userfile.Node) { rows.Side = form.Choice(r, n, "side", []Side{Source, Target}) },
		"rows": func(n *userfile.Node) { rows.Rows = readRows(r, n) },
	}, "sql", "rows")
	s.Rows = []Rows{rows}
}

func readRows(r *form.Reader, n *userfile.Node) [][]*string {
	const hint = "expected a list of rows, such as [[1, ann], [2, null]], or [] for none"
	if n.Kind != userfile.List {
		r.Failf(n, hint)
	}
	rows := make([][]*string, len(n.Items))
	for i, item := range n.Items {
		if item.Kind != userfile.List {
			r.Failf(item, hint)
		}
		rows[i] = make([]*string, len(item.Items))
		for j, cell := range item.Items {
			if cell.Kind == userfile.Scalar {
				rows[i][j] = &cell.Text
			} else if cell.Kind != userfile.Null {
				r.Failf(cell, "expected one value; put JSON in quotes")
			}
		}
	}
	return rows
}

func verdict(r *form.Reader, n *userfile.Node, s *Step) {
	if n.Kind != userfile.Mapping {
		s.Verdict.Equal = form.Choice(r, n, "verdict", []string{"equal", "different"}) == "equal"
		return
	}
	r.Mapping(n)
	s.Verdict = Verdict{Equal: true, Counts: map[string]int64{}}
	fields := form.Fields{}
	for _, name := range []string{"missing", "extra", "changed", "duplicated", "hidden"} {
		fields[name] = func(n *userfile.Node) {
			count := int64(r.Int(n, 0, 1<<30))
			s.Verdict.Counts[name] = count
			s.Verdict.Equal = s.Verdict.Equal && (count == 0 || name == "hidden")
		}
	}
	r.Fields(n, fields)
}

func workload(r *form.Reader, n *userfile.Node, s *Step) {
	w := Workload{Seed: 1, Changes: 100, Writers: 1}
	r.Fields(n, form.Fields{
		"seed":       func(n *userfile.Node) { w.Seed = r.Uint(n) },
		"rows":       func(n *userfile.Node) { w.Rows = r.Int(n, 0, maxChanges) },
		"changes":    func(n *userfile.Node) { w.Changes = r.Int(n, 0, maxChanges) },
		"writers":    func(n *userfile.Node) { w.Writers = r.Int(n, 1, maxWriters) },
		"tables":     func(n *userfile.Node) { w.Tables = r.Texts(n) },
		"ddl":        func(n *userfile.Node) { w.DDL = r.Bool(n) },
		"background": func(n *userfile.Node) { w.Background = r.Bool(n) },
	})
	s.Workload = w
}
