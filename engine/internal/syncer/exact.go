package syncer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// whyNotRepeat says why an ALTER, by its words alone, would not give the source's rows on the target, or is empty.
func (f *follower) whyNotRepeat(t *table, c change) string {
	reshaped := t.listed() || t.Key != nil
	switch {
	case c.BringsRows():
		return "it received rows that the binlog does not hold"
	case c.RemovesRows() && (reshaped || !t.Created):
		return "partitions were emptied"
	case c.DropsPrimaryKey() && reshaped && t.Created:
		return "it has lost its primary key"
	case c.UsesDatabaseDefault():
		return "it took its database's character set"
	case c.transcoded && c.HasForeignText():
		return "it was changed with text in another character set"
	case c.DefinesTimestamp() && !f.timestamps.Settable && f.implicitTimestamps(c.logged) == f.timestamps.Explicit:
		return "the target reads the definition of a TIMESTAMP in another way"
	}
	return ""
}

// whyCopy is [follower.whyNotRepeat] with the new definition in hand.
func (f *follower) whyCopy(t *table, c change, next *plan.Pair, exactZone bool) (string, error) {
	old, displaced := t.plan, c.Displaced()
	isDisplaced := func(column string) bool {
		return slices.ContainsFunc(displaced, func(name string) bool { return strings.EqualFold(name, column) })
	}
	isJSON := func(column schema.Column) bool { return column.DataType == "json" }
	hasJSON := slices.ContainsFunc(old.Source.Columns, isJSON) || slices.ContainsFunc(next.Source.Columns, isJSON)
	for _, link := range next.Columns {
		now, was := link.Source, old.Source.Column(link.Source.Name)
		fresh := was == nil || isDisplaced(now.Name)
		inKey := slices.ContainsFunc(next.Route.Key, func(name string) bool { return strings.EqualFold(name, link.Target) })
		switch computed := strings.Contains(now.Extra, "default_generated") && now.Default != nil && !strings.HasPrefix(strings.ToLower(*now.Default), "current_timestamp"); {
		case now.AutoIncrement() && (was == nil || !was.AutoIncrement()), fresh && computed:
			return "the source has filled column " + now.Name + " by itself", nil
		case t.listed() && (fresh || !values.Widens(*was, now)):
			return "the source has rewritten column " + now.Name, nil
		case t.listed() && t.Created && (was.Type != now.Type && !values.Widens(now, *was) || was.Nullable != now.Nullable):
			return "column " + now.Name + " has grown", nil
		case was != nil && (was.DataType == "json") != (now.DataType == "json"), fresh && len(c.RenamedColumns()) > 0 && hasJSON:
			return "a document's text depends on the server", nil
		case !t.Created && was != nil && !values.Widens(*was, now) && !alike(old.Target.Column(link.Target), *was):
			return "column " + now.Name + " has another type on the target", nil
		case inKey && (fresh || !values.Widens(*was, now) || was.Nullable != now.Nullable || was.Collation != now.Collation || was.DataType != now.DataType && t.Tracked):
			return "key column " + now.Name + " has changed", nil
		case !exactZone && (now.DataType == "timestamp") != (was != nil && was.DataType == "timestamp") && (was != nil || len(displaced) > 0):
			return "the target does not know the session's time zone", nil
		}
	}
	switch {
	case next.Upsert() && !t.Tracked && !next.KeyIsUnique():
		return "rows may now share its upsert key", nil
	case t.Intent != nil && len(displaced) > 1 && t.plan.Target.Create == t.Intent.Before && old.Source.Create == next.Source.Create:
		return "the target cannot show whether its columns were swapped", nil
	}
	return f.whyCopyForCascades(t, c, next)
}

func alike(target *schema.Column, source schema.Column) bool {
	return target != nil && values.Widens(source, *target) && values.Widens(*target, source)
}

// whyCopyForCascades looks at the cascading foreign keys that the statement adds.
func (f *follower) whyCopyForCascades(t *table, c change, next *plan.Pair) (string, error) {
	for _, key := range next.Source.ForeignKeys {
		known := slices.ContainsFunc(t.Definition.ForeignKeys, func(old schema.ForeignKey) bool { return old.Parent == key.Parent && old.Cascades() })
		if !key.Cascades() || (known && !t.listed() && t.Key == nil) {
			continue
		}
		parents := f.tables.bySource[key.Parent]
		if len(parents) == 0 {
			return "", fmt.Errorf("changes of %s now cascade into %s, and the binlog does not hold cascades; select that table too", key.Parent, t.Source)
		}
		plain := func(t *table) bool { return !t.listed() && t.Key == nil && !f.merged(t) }
		if !known && (!plain(t) || !plain(parents[0]) || !f.live(parents[0], c.piece) || unfinished(parents[0])) {
			return "it has a new cascading foreign key", nil // the copy checks that the target can follow it
		}
	}
	return "", nil
}
