package values

import (
	"bytes"
	"slices"
	"strconv"
)

// decimal is a number in its one spelling: digits times ten to the exponent,
// with no zero at either end of the digits. Zero has no digits.
type decimal struct {
	negative bool
	digits   string
	exponent int
}

func parseDecimal(text []byte) (decimal, bool) {
	var d decimal
	text, d.negative = bytes.CutPrefix(text, []byte("-"))
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(string(text[at+1:]), 10, 16)
		if err != nil {
			return d, false
		}
		text, d.exponent = text[:at], int(exponent)
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	digits := slices.Concat(whole, fraction)
	if len(digits) == 0 || bytes.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return d, false
	}
	significant := bytes.TrimRight(digits, "0")
	d.exponent += len(digits) - len(significant) - len(fraction)
	if d.digits = string(bytes.TrimLeft(significant, "0")); d.digits == "" {
		d = decimal{}
	}
	return d, true
}

// appendTo writes the number without an exponent.
func (d decimal) appendTo(to []byte) []byte {
	if d.negative {
		to = append(to, '-')
	}
	switch whole := len(d.digits) + d.exponent; {
	case d.digits == "":
		return append(to, '0')
	case d.exponent >= 0:
		return append(append(to, d.digits...), bytes.Repeat([]byte("0"), d.exponent)...)
	case whole > 0:
		return append(append(append(to, d.digits[:whole]...), '.'), d.digits[whole:]...)
	default:
		return append(append(append(to, "0."...), bytes.Repeat([]byte("0"), -whole)...), d.digits...)
	}
}

// float is the double that prints as this number, if there is one.
func (d decimal) float() (float64, bool) {
	f, err := strconv.ParseFloat(string(d.appendTo(nil)), 64)
	printed, _ := parseDecimal(appendFloat(nil, f))
	return f, err == nil && printed == d
}
