package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

func hasMembers(def schema.Column) bool { return def.DataType == "enum" || def.DataType == "set" }

// onlyMembers reports whether every side is an ENUM, or every side a SET.
func (c *Column) onlyMembers() bool {
	return hasMembers(c.Target) && !c.any(func(def schema.Column) bool { return def.DataType != c.Target.DataType })
}

func (c *Column) anyRoster(is func(*roster) bool) bool { return slices.ContainsFunc(c.rosters, is) }

func (c *Column) targetRoster() *roster { return c.rosters[len(c.rosters)-1] }

// compareMembers tells apart the members of an ENUM or SET that print alike. Where some
// may share a label, their numbers count too, unless the sides number them differently.
func (c *Column) compareMembers() {
	if !c.onlyMembers() {
		return
	}
	target, twins := c.targetRoster(), c.anyRoster((*roster).hasTwins)
	renumbered := c.anyRoster(target.contradicts) || (!twins && c.anyRoster(target.moved))
	switch {
	case !renumbered && (twins || c.anyRoster((*roster).mayHideTwins)):
		c.numbered, c.marked, c.meaning = true, false, nil
	case c.as == octets:
		if c.marked = true; c.Target.DataType == "set" {
			c.meaning = appendSorted
		}
	}
}

// Ambiguous reports whether two values that compare alike could be two members with one label.
func (c *Column) Ambiguous() bool {
	return c.onlyMembers() && !c.numbered && (c.anyRoster((*roster).hasTwins) || c.anyRoster((*roster).mayRepeat))
}

// SelectMembers gives the two expressions that [Column.LearnMembers] takes, for the sources
// by their place and then the target. It is empty when that table's rows have nothing to tell.
func (c *Column) SelectMembers(table int) string {
	if !c.hidesTwins || c.rosters[table].complete() {
		return ""
	}
	name := conn.Quote(c.all[table].Name)
	printed := name
	if familyOf(c.all[table]) != octets {
		printed = "CONVERT(" + name + " USING " + unicode + ")"
	}
	return "CAST(" + name + " AS UNSIGNED),CAST(" + printed + " AS BINARY)"
}

// LearnMembers takes in the labels that a row shows, and decides anew how the column is compared.
func (c *Column) LearnMembers(table int, values [][]row.Cell) {
	for _, cells := range values {
		if number, err := strconv.ParseUint(cells[0].Text(), 10, 64); err == nil {
			c.rosters[table].learn(c.all[table], number, cells[1].Text())
		}
	}
	c.decide()
}

func hasEmptyLabel(def schema.Column) bool { return slices.Contains(def.Labels(), "") }

// setMark starts a SET that holds its member with the empty label. A binary label may hold any byte but a comma.
func (c *Column) setMark() string {
	if c.as == octets {
		return ","
	}
	return emptyMark
}

// mark adds the marks to an expression for the bytes that a column prints.
// A binary label that itself starts with the error member's mark gets a second one.
// A SET holds its empty member if it has more bits than labels to show.
func (c *Column) mark(def schema.Column, printed string) string {
	name := conn.Quote(def.Name)
	if def.DataType == "enum" {
		return fmt.Sprintf("IF(%[1]s+0=0 OR LEFT(%[3]s,1)=X'%[2]X',CONCAT(X'%[2]X',%[3]s),%[3]s)", name, emptyMark, printed)
	}
	shown := "TRIM(BOTH ',' FROM REPLACE(" + printed + ",',,',','))"
	return fmt.Sprintf("CONCAT(IF(BIT_COUNT(CAST(%[1]s AS UNSIGNED))>LENGTH(%[3]s)-LENGTH(REPLACE(%[3]s,',',''))+(LENGTH(%[3]s)>0),X'%[2]X',X''),%[3]s)", name, c.setMark(), shown)
}

// errorMember reports whether a value, as it was read, is an ENUM's member 0.
func (c *Column) errorMember(spelled string) bool {
	switch {
	case c.numbered:
		return spelled == "0:"
	case c.marked:
		return spelled == emptyMark
	}
	return c.only(label) && spelled == ""
}

// appendMembers sorts a SET, which prints in the order of its definition.
func appendMembers(dst []byte, spelled string) []byte {
	if rest, marked := strings.CutPrefix(spelled, emptyMark); marked {
		dst, spelled = append(dst, emptyMark...), rest
	}
	return appendSorted(dst, spelled)
}

func appendSorted(dst []byte, spelled string) []byte {
	members := strings.Split(spelled, ",")
	slices.Sort(members)
	return append(dst, strings.Join(members, ",")...)
}
