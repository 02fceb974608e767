package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

// Merge joins the shards of one verify or test into the document of the whole.
// It fails unless it has every shard of one job exactly once.
func Merge(shards []Document) (Document, error) {
	if len(shards) == 0 {
		return Document{}, errors.New("there is no report to merge")
	}
	shards = slices.Clone(shards)
	noValues := slices.ContainsFunc(shards, func(d Document) bool { return d.NoValues })
	for i, d := range shards {
		switch {
		case d.Error != "":
			return Document{}, fmt.Errorf("a shard did not finish, so run it again: %s", d.Error)
		case (d.Command != "verify" || d.Verification == nil) && (d.Command != "test" || d.Run == nil):
			return Document{}, fmt.Errorf("only reports of verify and test merge, and one is of %q", d.Command)
		case noValues:
			shards[i] = d.WithoutValues()
		}
	}
	slices.SortStableFunc(shards, func(a, b Document) int { return cmp.Compare(a.shard().Index, b.shard().Index) })
	if err := cmp.Or(checkAlike(shards), checkComplete(shards)); err != nil {
		return Document{}, err
	}
	var merged Document
	if shards[0].Command == "verify" {
		merged = OfVerification(mergeVerifications(shards))
	} else {
		merged = OfTests(mergeRuns(shards))
	}
	merged.Version, merged.NoValues = shards[0].Version, noValues
	return merged, nil
}

// shard reads a run that was not split as the only shard.
func (d Document) shard() result.Shard {
	whole := result.Shard{Index: 1, Count: 1}
	if d.Command == "verify" {
		return cmp.Or(d.Verification.Shard, whole)
	}
	return cmp.Or(d.Run.Shard, whole)
}

// traits lists, by name, what all shards of one job share.
func (d Document) traits() [][2]string {
	traits := [][2]string{{"command", d.Command}, {"number of shards", fmt.Sprint(d.shard().Count)}}
	if v := d.Verification; d.Command == "verify" {
		return append(traits, [][2]string{
			{"source server", v.Source.UUID}, {"target server", v.Target.UUID}, {"selection of tables", v.Selection},
			{"--where", v.Where}, {"--strict-schema", fmt.Sprint(v.StrictSchema)},
		}...)
	}
	return append(traits, [][2]string{
		{"pipeline", d.Run.Pipeline}, {"selection of scenarios", d.Run.Selection},
		{"source version", d.Run.SourceVersion}, {"target version", d.Run.TargetVersion},
	}...)
}

func checkAlike(shards []Document) error {
	first := shards[0].traits()
	for _, d := range shards[1:] {
		for i, trait := range d.traits() {
			if trait != first[i] {
				return fmt.Errorf("the reports are not shards of one run: their %s differs (%q and %q)", trait[0], first[i][1], trait[1])
			}
		}
	}
	return nil
}

// checkComplete takes the shards in order.
func checkComplete(shards []Document) error {
	count := shards[0].shard().Count
	missing := func(index int) error {
		return fmt.Errorf("shard %d/%d is missing, so there is no verdict; add its report, or run it again", index, count)
	}
	for i, d := range shards {
		switch shard := d.shard(); {
		case shard.Index < 1 || shard.Index > count:
			return fmt.Errorf("a report names the impossible shard %s", shard)
		case shard.Index > i+1:
			return missing(i + 1)
		case shard.Index < i+1:
			return fmt.Errorf("shard %s is given twice", shard)
		}
	}
	if len(shards) < count {
		return missing(len(shards) + 1)
	}
	return nil
}

func mergeVerifications(shards []Document) result.Verification {
	merged := *shards[0].Verification
	merged.Shard, merged.Tables, merged.Schema, merged.LeftOut, merged.Notes = result.Shard{}, nil, nil, nil, nil
	for _, d := range shards {
		v := d.Verification
		merged.Verdict = merged.Verdict.And(v.Verdict).And(result.Verdict(d.Verdict))
		for _, table := range v.Tables {
			merged.Verdict = merged.Verdict.And(table.Verdict)
		}
		if v.Started.Before(merged.Started) {
			merged.Started, merged.Source, merged.Target = v.Started, v.Source, v.Target
		}
		merged.Seconds = max(merged.Seconds, v.Seconds)
		merged.Tables = append(merged.Tables, v.Tables...)
		merged.Schema, merged.LeftOut, merged.Notes = union(merged.Schema, v.Schema), union(merged.LeftOut, v.LeftOut), union(merged.Notes, v.Notes)
	}
	if len(merged.Tables) == 0 {
		merged.Verdict = merged.Verdict.And(result.Inconclusive)
	}
	slices.SortStableFunc(merged.Tables, func(a, b result.Table) int { return cmp.Compare(a.Target, b.Target) })
	return merged
}

func mergeRuns(shards []Document) outcome.Run {
	merged := *shards[0].Run
	merged.Shard, merged.Scenarios, merged.Notes = result.Shard{}, nil, nil
	for _, d := range shards {
		if d.Run.Started.Before(merged.Started) {
			merged.Started = d.Run.Started
		}
		merged.Seconds = max(merged.Seconds, d.Run.Seconds)
		merged.Scenarios, merged.Notes = append(merged.Scenarios, d.Run.Scenarios...), union(merged.Notes, d.Run.Notes)
	}
	merged.Verdict = merged.Judge()
	for _, d := range shards {
		if d.Verdict != Passed && merged.Verdict != outcome.Failed {
			merged.Verdict = outcome.Verdict(d.Verdict)
		}
	}
	return merged
}

// union appends the items that the list does not hold yet.
func union[T comparable](list, items []T) []T {
	held := make(map[T]bool, len(list))
	for _, item := range list {
		held[item] = true
	}
	for _, item := range items {
		if !held[item] {
			list = append(list, item)
		}
	}
	return list
}
