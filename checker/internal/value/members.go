package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// compareMembers tells apart the members of an ENUM or SET that print alike.
func (c *Column) compareMembers() {
	kind := c.Target.DataType
	switch {
	case (kind != "enum" && kind != "set") || c.any(func(def schema.Column) bool { return def.DataType != kind }):
	case repeatsLabel(c.Target) && !c.any(func(def schema.Column) bool { return def.Type != c.Target.Type }):
		c.numbered, c.marked, c.meaning = true, false, nil
	case c.as == octets:
		if c.marked = true; kind == "set" {
			c.meaning = appendSorted
		}
	}
}

func hasEmptyLabel(def schema.Column) bool { return slices.Contains(def.Labels(), "") }

// repeatsLabel passes over labels that only look alike because the definition cannot show them.
func repeatsLabel(def schema.Column) bool {
	labels := slices.DeleteFunc(def.Labels(), def.Masks)
	slices.Sort(labels)
	return len(slices.Compact(slices.Clone(labels))) < len(labels)
}

// setMark starts a SET that holds its member with the empty label. A binary label may hold any byte but a comma.
func (c *Column) setMark() string {
	if c.as == octets {
		return ","
	}
	return emptyMark
}

// mark adds the marks to an expression for the bytes that a column prints.
// A binary label that itself starts with the error member's mark gets a second one.
func (c *Column) mark(def schema.Column, printed string) string {
	name := conn.Quote(def.Name)
	switch empty := slices.Index(def.Labels(), ""); {
	case def.DataType == "enum":
		return fmt.Sprintf("IF(%[1]s+0=0 OR LEFT(%[3]s,1)=X'%[2]X',CONCAT(X'%[2]X',%[3]s),%[3]s)", name, emptyMark, printed)
	case empty >= 0:
		return fmt.Sprintf("CONCAT(IF(%s&%d,X'%X',X''),TRIM(BOTH ',' FROM REPLACE(%s,',,',',')))", name, uint64(1)<<empty, c.setMark(), printed)
	}
	return printed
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

// memberLiteral spells a value that was read with a mark or a number.
func (c *Column) memberLiteral(spelled string) string {
	switch {
	case c.numbered:
		number, _, _ := strings.Cut(spelled, ":")
		return number
	case c.Target.DataType == "set" && (c.as != octets || strings.HasPrefix(spelled, c.setMark())):
		return c.members(spelled)
	case c.Target.DataType == "set":
		return fmt.Sprintf("X'%X'", spelled)
	case c.as == octets:
		return fmt.Sprintf("X'%X'", strings.TrimPrefix(spelled, emptyMark))
	case spelled == "":
		return strconv.Itoa(slices.Index(c.Target.Labels(), "") + 1)
	}
	return c.textLiteral(spelled)
}

// members spells a SET by number, since a string cannot say whether it holds the empty member.
func (c *Column) members(spelled string) string {
	spelled, withEmpty := strings.CutPrefix(spelled, c.setMark())
	members := slices.DeleteFunc(strings.Split(spelled, ","), func(member string) bool { return member == "" })
	if withEmpty {
		members = append(members, "")
	}
	var mask uint64
	for _, member := range members {
		place := slices.Index(c.Target.Labels(), member)
		if place < 0 {
			return quote(spelled, unicode)
		}
		mask |= 1 << place
	}
	return strconv.FormatUint(mask, 10)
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
