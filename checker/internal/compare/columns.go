package compare

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/schemadiff"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// chooseColumns compares every column that all sources write, and returns those that the user ignores.
func (t *Table) chooseColumns() (ignored []string) {
	var seen []string
	for _, pair := range t.Pairs {
		for _, link := range pair.Columns {
			target := t.Target.Column(link.Target)
			if target == nil && t.settings.Ignored(pair, link) {
				t.leaveOut(link.Target, "ignored on request")
			}
			if target == nil || slices.Contains(seen, target.Name) {
				continue
			}
			seen = append(seen, target.Name)
			sources := t.sourcesOf(target.Name)
			switch unwanted := t.ignores(target.Name); {
			case len(sources) < len(t.Pairs) && filler(*target) == "":
				t.leaveOut(target.Name, "only some of the merged tables have it")
				if !unwanted {
					t.unchecked = append(t.unchecked, target.Name)
				}
			case unwanted:
				t.leaveOut(target.Name, "ignored on request")
				ignored = append(ignored, target.Name)
			case t.computedAlike(*target, sources):
				t.leaveOut(target.Name, "virtual, with the same expression on both sides")
			default:
				t.Columns = append(t.Columns, t.addSources(*target, sources))
				t.targetPart().defs = append(t.targetPart().defs, *target)
			}
		}
		for _, column := range pair.Source.Columns {
			if !slices.ContainsFunc(pair.Columns, func(l plan.Link) bool { return l.Source.Name == column.Name }) {
				t.LeftOut = append(t.LeftOut, result.Omission{Table: pair.Source.Name.String(), Column: column.Name, Reason: "the job does not select it"})
			}
		}
	}
	for _, column := range t.Target.Columns {
		if !slices.Contains(seen, column.Name) {
			t.leaveOut(column.Name, "only the target has it")
		}
	}
	return ignored
}

func (t *Table) ignores(target string) bool {
	return slices.ContainsFunc(t.Pairs, func(p *plan.Pair) bool { return p.Link(target) != nil && t.settings.Ignored(p, *p.Link(target)) })
}

func (t *Table) leaveOut(column, reason string) {
	t.LeftOut = append(t.LeftOut, result.Omission{Table: t.Name().String(), Column: column, Reason: reason})
}

func (t *Table) sourcesOf(target string) (sources []schema.Column) {
	for _, pair := range t.Pairs {
		if link := pair.Link(target); link != nil {
			sources = append(sources, link.Source)
		}
	}
	return sources
}

func (t *Table) addSources(target schema.Column, sources []schema.Column) *value.Column {
	for i, pair := range t.Pairs {
		if pair.Link(target.Name) == nil {
			sources = slices.Insert(sources, i, t.sides[diff.Source][i].standIn(target))
		}
	}
	column := value.NewColumn(target, sources, t.settings.Settings)
	for i, p := range t.sides[diff.Source] {
		p.defs = append(p.defs, sources[i])
		p.shifts = p.shifts || column.Shifts(sources[i])
	}
	return column
}

// computedAlike reports whether a column can differ only if another one does.
func (t *Table) computedAlike(target schema.Column, sources []schema.Column) bool {
	inKey := slices.ContainsFunc(t.Pairs[0].Route.Key, func(name string) bool { return strings.EqualFold(name, target.Name) })
	return target.Virtual() && !inKey && t.inputsAlike(target) && !slices.ContainsFunc(sources, func(source schema.Column) bool {
		return !source.Virtual() || !sameDomain(source, target) || !schemadiff.SameExpression(source.Expression, target.Expression)
	})
}

// inputsAlike reports whether the columns that an expression names have one type and collation on both sides.
func (t *Table) inputsAlike(computed schema.Column) bool {
	return !slices.ContainsFunc(t.Target.Columns, func(input schema.Column) bool {
		return computed.Reads(input) &&
			slices.ContainsFunc(t.sourcesOf(input.Name), func(source schema.Column) bool { return !sameDomain(source, input) })
	})
}

func sameDomain(a, b schema.Column) bool {
	return a.DataType == b.DataType && a.Length == b.Length && a.Scale == b.Scale && a.Collation == b.Collation && a.Unsigned() == b.Unsigned()
}

// carry adds what a repair needs to write whole rows: the source's ignored
// columns for a row that it inserts, and the target's own for one that it replaces.
func (t *Table) carry(ignored []string) {
	for _, name := range ignored {
		t.Carried[diff.Source] = append(t.Carried[diff.Source], t.addSources(*t.Target.Column(name), t.sourcesOf(name)))
	}
	for _, def := range t.Target.Columns {
		if t.place(def.Name) < 0 && !def.Generated() {
			t.Carried[diff.Target] = append(t.Carried[diff.Target], value.NewColumn(def, nil, t.settings.Settings))
			t.targetPart().defs = append(t.targetPart().defs, def)
		}
	}
}
