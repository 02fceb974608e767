package value

import (
	"slices"
	"strconv"
	"strings"
)

// memberLiteral spells a value for an ENUM or SET. The server gives a label to the first member
// that its collation calls equal, so wherever that could be another one, the literal is a number.
func (c *Column) memberLiteral(spelled string) string {
	if c.numbered {
		return c.numberedLiteral(spelled)
	}
	set, withEmpty := c.Target.DataType == "set", false
	switch {
	case c.marked && set:
		spelled, withEmpty = strings.CutPrefix(spelled, c.setMark())
	case c.marked:
		spelled = strings.TrimPrefix(spelled, emptyMark)
	}
	if withEmpty {
		spelled += ","
	}
	if number, found := c.numberOf(spelled); found && c.labelsMayCollide() {
		return strconv.FormatUint(number, 10)
	}
	return c.stringLiteral(spelled)
}

// numberedLiteral trusts a number only if the target is known to have those members, or a label would not do.
func (c *Column) numberedLiteral(spelled string) string {
	digits, printed, _ := strings.Cut(spelled, ":")
	number, _ := strconv.ParseUint(digits, 10, 64)
	places := placesOf(c.Target, number)
	unknown := slices.ContainsFunc(places, func(place int) bool {
		_, known := c.targetRoster().labels[place]
		return !known
	})
	if !unknown || len(c.all) == 1 || c.anyRoster((*roster).hasTwins) {
		return digits
	}
	if c.Target.DataType == "set" && (printed == "" || strings.Count(printed, ",") < len(places)-1) {
		printed += "," // its first member is the empty one, which prints no comma
	}
	return c.stringLiteral(printed)
}

// numberOf finds the target's members with exactly these labels.
func (c *Column) numberOf(spelled string) (number uint64, found bool) {
	text, readable := c.decode([]byte(spelled))
	if c.as == octets {
		text, readable = spelled, familyOf(c.Target) == octets
	}
	if !readable {
		return 0, false
	}
	if c.Target.DataType == "enum" {
		place, found := c.targetRoster().place(text)
		return uint64(place) + 1, found
	}
	for label := range strings.SplitSeq(text, ",") {
		place, found := c.targetRoster().place(label)
		if !found {
			return 0, false
		}
		number |= 1 << place
	}
	return number, text != ""
}

// labelsMayCollide is false for the usual labels, which no collation takes for one another: letters,
// digits and so on of ASCII, that differ by more than their case. Those are left readable.
func (c *Column) labelsMayCollide() bool {
	distinct := map[string]bool{}
	for _, label := range c.targetRoster().shown {
		if label == "" || strings.ContainsFunc(label, func(r rune) bool { return r < ' ' || r > '~' || r == '?' }) {
			return true
		}
		distinct[strings.ToLower(label)] = true
	}
	return len(distinct) < len(c.targetRoster().shown)
}
