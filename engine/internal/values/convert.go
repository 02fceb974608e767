package values

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// converter puts a value that is not NULL into the terms of a column of another type.
type converter func(value []byte) ([]byte, error)

var errRounded = errors.New("the target column would round it")

func (f *Field) converter(zone *time.Location) converter {
	if f.from == kindJSON && f.to == kindJSON {
		return escapeJSON
	}
	if f.From.Type == f.To.Type || (f.from == kindInteger && f.to == kindInteger) {
		return nil
	}
	var first converter
	switch {
	case f.from == kindEnum || f.from == kindSet:
		first = f.labelsOf()
	case f.from == kindJSON:
		first = func(value []byte) ([]byte, error) { return printJSON(value), nil }
	case f.from == kindFloat && f.to != kindFloat:
		first = f.printFloat
	case f.from == kindTime && f.To.DataType != "time" && f.From.Scale > 0:
		first = f.padFraction
	}
	then := f.storer(zone)
	if first == nil {
		return then
	}
	return func(value []byte) ([]byte, error) {
		value, err := first(value)
		if err != nil {
			return nil, err
		}
		return then(value)
	}
}

func (f *Field) storer(zone *time.Location) converter {
	switch f.to {
	case kindInteger, kindDecimal, kindBit, kindYear:
		return f.toExactNumber
	case kindFloat:
		return f.toFloat
	case kindEnum, kindSet:
		return f.toMembers()
	case kindDate, kindTime:
		return func(value []byte) ([]byte, error) { return f.toTemporal(value, zone) }
	case kindJSON:
		return toJSON
	default:
		return f.toString
	}
}

func (f *Field) printFloat(value []byte) ([]byte, error) {
	d, _ := parseDecimal(value)
	return d.appendTo(nil), nil
}

// padFraction restores the zeros that the binlog library leaves off a whole second.
func (f *Field) padFraction(value []byte) ([]byte, error) {
	if bytes.IndexByte(value, '.') >= 0 {
		return value, nil
	}
	return fmt.Appendf(nil, "%s.%0*d", value, f.From.Scale, 0), nil
}

func (f *Field) toExactNumber(value []byte) ([]byte, error) {
	d, ok := parseDecimal(value)
	switch {
	case !ok:
		return nil, errors.New("it is not a number")
	case -d.exponent > f.To.Scale:
		return nil, errRounded
	case f.to == kindYear && d.digits != "" && len(d.digits)+d.exponent != 4, f.to == kindBit && d.negative:
		return nil, errors.New("it is out of the target column's range")
	}
	return d.appendTo(nil), nil
}

func (f *Field) toFloat(value []byte) ([]byte, error) {
	d, ok := parseDecimal(value)
	if !ok {
		return nil, errors.New("it is not a number")
	}
	x, exact := d.float()
	if f.from == kindFloat {
		x, _ = strconv.ParseFloat(string(value), 64) // with the sign of a zero
	}
	stored := x
	if strings.Contains(f.To.Type, "(") {
		stored, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', f.To.Scale, 64), 64)
	}
	if f.To.DataType == "float" {
		stored = float64(float32(stored))
	}
	if !exact || stored != x {
		return nil, errRounded
	}
	return appendFloat(nil, x), nil
}

// labelsOf turns the number of an ENUM or SET value into its text.
func (f *Field) labelsOf() converter {
	labels := f.From.Labels()
	return func(value []byte) ([]byte, error) {
		n, err := strconv.ParseUint(string(value), 10, 64)
		var members []string
		for i, label := range labels {
			if (f.from == kindEnum && n == uint64(i)+1) || (f.from == kindSet && n>>i&1 == 1) {
				members = append(members, label)
			}
		}
		return append([]byte{}, strings.Join(members, ",")...), err
	}
}

// toMembers turns text into the number of an ENUM or SET value. The server
// would also take another letter case, or read the text as a number.
func (f *Field) toMembers() converter {
	labels := f.To.Labels()
	return func(value []byte) ([]byte, error) {
		members := []string{string(value)}
		if f.to == kindSet {
			members = strings.Split(members[0], ",")
		}
		var n uint64
		for _, member := range members {
			switch at := slices.Index(labels, member); {
			case at >= 0 && f.to == kindEnum:
				n = uint64(at) + 1
			case at >= 0:
				n |= 1 << at
			case len(value) > 0:
				return nil, fmt.Errorf("the target column has no member %q", member)
			}
		}
		return strconv.AppendUint(nil, n, 10), nil
	}
}

const (
	dateTimeLayout = "2006-01-02 15:04:05.999999"
	midnight       = " 00:00:00"
)

func (f *Field) toTemporal(value []byte, zone *time.Location) ([]byte, error) {
	if f.from != f.to && f.from != kindText {
		return nil, fmt.Errorf("a %s is no %s", f.From.DataType, f.To.DataType)
	}
	text := string(trimFraction(value))
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) > f.To.Scale {
		return nil, errRounded
	}
	if f.to == kindTime {
		return []byte(text), nil
	}
	if !strings.Contains(text, " ") {
		text += midnight
	}
	text, err := f.shift(text, zone)
	if f.To.DataType != "date" {
		return []byte(text), err
	}
	day, whole := strings.CutSuffix(text, midnight)
	if !whole {
		return nil, errRounded
	}
	return []byte(day), err
}

// shift moves between a TIMESTAMP's instant and another type's wall clock.
func (f *Field) shift(text string, zone *time.Location) (string, error) {
	from, to := zone, time.UTC
	if f.From.DataType == "timestamp" {
		from, to = to, from
	}
	if (f.From.DataType == "timestamp") == (f.To.DataType == "timestamp") || strings.HasPrefix(text, "0000-00-00") {
		return text, nil
	}
	instant, err := time.ParseInLocation(dateTimeLayout, text, from)
	if err != nil || instant.Format(dateTimeLayout) != text {
		return "", fmt.Errorf("there is no such time in zone %s", from)
	}
	return instant.In(to).Format(dateTimeLayout), nil
}

func toJSON(value []byte) ([]byte, error) {
	if !json.Valid(value) {
		return nil, errors.New("it is not JSON")
	}
	return value, nil
}

func (f *Field) toString(value []byte) ([]byte, error) {
	switch {
	case f.To.DataType == "char" && f.From.DataType != "char" && bytes.HasSuffix(value, f.space()):
		return nil, errors.New("the target column would drop its trailing space")
	case f.To.DataType == "binary" && int64(len(value)) < f.To.Length:
		return nil, errors.New("the target column would pad it")
	}
	return value, nil
}

// space is a space in the source column's character set.
func (f *Field) space() []byte {
	wide := map[string]string{"ucs2": "\x00 ", "utf16": "\x00 ", "utf16le": " \x00", "utf32": "\x00\x00\x00 "}
	if space, ok := wide[f.From.Charset]; ok {
		return []byte(space)
	}
	return []byte(" ")
}
