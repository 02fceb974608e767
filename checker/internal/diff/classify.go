package diff

import (
	"encoding/binary"
	"slices"

	"github.com/rowtally/rowtally/checker/result"
)

// Difference is one way in which the rows of a key differ.
type Difference struct {
	Kind           result.Kind
	Source, Target Ref
	// SourceCount and TargetCount are as in [result.Difference].
	SourceCount, TargetCount int64
	// Surplus is how many copies of the row the target has too many, or below zero too few. It is 0 for a changed row.
	Surplus int64
	// Keep is how many copies of the target's row are right as they are.
	Keep int64
	// Whole says that the surplus and those to keep are all its copies.
	Whole bool
}

// Rows is the number of rows that the difference counts as.
func (d Difference) Rows() int64 { return max(d.Surplus, -d.Surplus, 1) }

// Group is what both sides hold under one key.
type Group struct {
	Key Hash
	// State changes whenever either side's rows do.
	State       Hash
	Hidden      int64
	Differences []Difference
}

// variant is the copies of one row on both sides.
type variant struct {
	hash  Hash
	count [2]int64
	last  [2]Ref
}

// maxVariants bounds the distinct rows of one key that are held to be matched.
const maxVariants = 4096

// Classify visits every key, in no useful order. The group is valid until visit
// returns. A key with very many distinct rows may come in several groups.
func (s *Sorter) Classify(mode result.Mode, visit func(*Group) error) error {
	c := classifier{mode: mode, visit: visit}
	if err := s.each(c.add); err != nil || len(c.variants) == 0 {
		return err
	}
	return c.flush(true)
}

type classifier struct {
	mode     result.Mode
	visit    func(*Group) error
	group    Group
	variants []variant
	total    [2]int64 // rows of the key so far
	newest   Ref      // the key's last source row in scan order
}

func (c *classifier) add(e *entry) error {
	held := len(c.variants)
	newKey := e.key != c.group.Key
	if held == 0 || newKey || e.row != c.variants[held-1].hash {
		if held > 0 && (newKey || held == maxVariants) {
			if err := c.flush(newKey); err != nil {
				return err
			}
		}
		c.group.Key = e.key
		c.variants = append(c.variants, variant{hash: e.row})
	}
	v, side := &c.variants[len(c.variants)-1], e.ref.side
	v.count[side]++
	c.total[side]++
	if e.ref.Ordinal >= v.last[side].Ordinal {
		v.last[side] = e.ref
	}
	if side == Source && e.ref.Ordinal >= c.newest.Ordinal {
		c.newest = e.ref
	}
	return nil
}

// flush reports on the variants held. Complete says that the key has no more rows.
func (c *classifier) flush(complete bool) error {
	c.group = Group{Key: c.group.Key, Differences: c.group.Differences[:0]}
	var kept []variant
	if c.mode == result.Upsert {
		kept = c.upsert(complete)
	} else {
		c.mirror()
	}
	if len(c.group.Differences) > 0 {
		for _, v := range c.variants {
			c.group.State = c.group.State.Plus(v.state())
		}
	}
	c.variants = append(c.variants[:0], kept...)
	if complete {
		c.total, c.newest = [2]int64{}, Ref{}
	}
	return c.visit(&c.group)
}

func (v *variant) state() Hash {
	var b [32]byte
	for i, word := range [...]uint64{v.hash.Hi, v.hash.Lo, uint64(v.count[Source]), uint64(v.count[Target])} {
		binary.LittleEndian.PutUint64(b[8*i:], word)
	}
	return Sum(b[:])
}

func (c *classifier) report(d Difference) { c.group.Differences = append(c.group.Differences, d) }

// mirror takes a row that only the source has and one that only the target has for one changed row.
func (c *classifier) mirror() {
	var aloneSource, aloneTarget [2]variant // enough for most keys, without allocating
	lonely := [2][]variant{aloneSource[:0], aloneTarget[:0]}
	for _, v := range c.variants {
		switch source, target := v.count[Source], v.count[Target]; {
		case target == 0:
			lonely[Source] = append(lonely[Source], v)
		case source == 0:
			lonely[Target] = append(lonely[Target], v)
		case source != target:
			c.report(Difference{result.Duplicated, v.last[Source], v.last[Target], source, target, target - source, min(source, target), true})
		}
	}
	paired := min(len(lonely[Source]), len(lonely[Target]))
	for i := range paired {
		source, target := &lonely[Source][i], &lonely[Target][i]
		c.report(Difference{Kind: result.Changed, Source: source.last[Source], Target: target.last[Target], SourceCount: 1, TargetCount: 1})
		source.count[Source]--
		target.count[Target]--
	}
	for _, v := range lonely[Source] {
		if n := v.count[Source]; n > 0 {
			c.report(Difference{Kind: result.Missing, Source: v.last[Source], SourceCount: n, Surplus: -n})
		}
	}
	for i, v := range lonely[Target] {
		if n := v.count[Target]; n > 0 {
			c.report(Difference{Kind: result.Extra, Target: v.last[Target], TargetCount: n, Surplus: n, Whole: i >= paired})
		}
	}
}

// upsert picks the one target row that stays, by preference one that the source
// has, and reports the others. Until the key is complete it returns that row, to be held.
func (c *classifier) upsert(complete bool) []variant {
	stays := slices.IndexFunc(c.variants, func(v variant) bool { return v.count[Source] > 0 && v.count[Target] > 0 })
	right := stays >= 0
	if !right && (c.total[Source] > 0 || !complete) {
		stays = slices.IndexFunc(c.variants, func(v variant) bool { return v.count[Target] > 0 })
	}
	for i, v := range c.variants {
		d := Difference{Kind: result.Extra, Target: v.last[Target], TargetCount: v.count[Target], Surplus: v.count[Target], Whole: right || i != stays}
		if i == stays {
			d.Surplus--
			if right {
				d.Keep = 1
			}
		}
		if c.total[Source] > 0 {
			d.Kind, d.Source, d.SourceCount, d.TargetCount = result.Duplicated, c.newest, 1, c.total[Target]
		}
		if d.Surplus > 0 && (complete || i != stays) {
			c.report(d)
		}
	}
	switch {
	case !complete && stays >= 0:
		return c.variants[stays : stays+1]
	case !complete || c.total[Source] == 0:
		return nil
	case stays < 0:
		c.report(Difference{Kind: result.Missing, Source: c.newest, SourceCount: 1, Surplus: -1})
	case !right:
		c.report(Difference{Kind: result.Changed, Source: c.newest, Target: c.variants[stays].last[Target], SourceCount: 1, TargetCount: 1})
	}
	c.group.Hidden = c.total[Source] - 1
	return nil
}
