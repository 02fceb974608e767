package value

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// Plain reports whether values that mean the same are already the same cell.
func (c *Column) Plain() bool { return c.meaning == nil }

// AppendMeaning adds a cell that is the same for all values that mean the same.
func (c *Column) AppendMeaning(dst row.Row, cell row.Cell) row.Row {
	if c.meaning == nil || cell.Kind == row.Null || (c.families == document && plainDocument(cell.Data)) {
		return dst.Append(cell.Kind, cell.Data)
	}
	return dst.Append(row.Bytes, c.meaning(make([]byte, 0, len(cell.Data)+8), cell.Text()))
}

// AppendKey is [Column.AppendMeaning] for an upsert key, where the two zeros are one number.
func (c *Column) AppendKey(dst row.Row, cell row.Cell) row.Row {
	if c.families == float && cell.Kind == row.Float && cell.Float() == 0 {
		return dst.AppendFloat(0)
	}
	return c.AppendMeaning(dst, cell)
}

// Same reports whether two values mean the same.
func (c *Column) Same(a, b row.Cell) bool {
	return bytes.Equal(c.AppendMeaning(nil, a), c.AppendMeaning(nil, b))
}

const sixDecimals = "2006-01-02 15:04:05.000000"

// AppendShifted adds a TIMESTAMP as the clock shows it in the job's zone.
func (c *Column) AppendShifted(dst row.Row, cell row.Cell) row.Row {
	instant, err := time.Parse(time.DateTime, cell.Text())
	if err != nil { // NULL and the zero date are no instants
		return dst.Append(cell.Kind, cell.Data)
	}
	return dst.Append(row.Bytes, instant.In(c.settings.Zone).AppendFormat(nil, sixDecimals))
}

// appendTime leaves off a zero fraction, and the time of midnight.
func appendTime(dst []byte, spelled string) []byte {
	if strings.Contains(spelled, ".") {
		spelled = strings.TrimSuffix(strings.TrimRight(spelled, "0"), ".")
	}
	return append(dst, strings.TrimSuffix(spelled, " 00:00:00")...)
}

// longestPlain is the most zeros that a number is written out with; a DECIMAL needs no more.
const longestPlain = 65

// appendNumber gives a decimal number one spelling, without rounding it. A whole
// number of ordinary size is plain digits.
func appendNumber(dst []byte, spelled string) []byte {
	mantissa, power, scientific := strings.Cut(strings.ToLower(spelled), "e")
	exponent := 0
	if scientific {
		parsed, err := strconv.ParseInt(power, 10, 32)
		if err != nil {
			return append(dst, spelled...)
		}
		exponent = int(parsed)
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return append(dst, '0')
	}
	exponent += len(padded) - len(digits) - len(fraction)
	if negative {
		dst = append(dst, '-')
	}
	dst = append(dst, digits...)
	if exponent >= 0 && exponent <= longestPlain {
		return append(dst, strings.Repeat("0", exponent)...)
	}
	return strconv.AppendInt(append(dst, 'e'), int64(exponent), 10)
}

// nextNumber finds the first number outside the strings of a JSON text, or gives start == len(doc).
func nextNumber[T string | []byte](doc T) (start, end int) {
	for quoted := false; start < len(doc); start++ {
		switch b := doc[start]; {
		case b == '"':
			quoted = !quoted
		case quoted && b == '\\':
			start++
		case !quoted && (b == '-' || (b >= '0' && b <= '9')):
			for end = start; end < len(doc) && strings.IndexByte("0123456789+-.eE", doc[end]) >= 0; {
				end++
			}
			return start, end
		}
	}
	return len(doc), len(doc)
}

// unescaped holds the control characters that 5.7 prints raw inside a JSON
// string: one that it forgets, and the line breaks in the base64 of a binary value.
const unescaped = "\x1f\n"

func escaped(doc string) string {
	if !strings.ContainsAny(doc, unescaped) {
		return doc
	}
	var out []byte
	for i, quoted := 0, false; i < len(doc); i++ {
		switch b := doc[i]; {
		case quoted && b == '\n':
			out = append(out, `\n`...)
		case quoted && b == '\x1f':
			out = append(out, `\u001f`...)
		case quoted && b == '\\' && i+1 < len(doc):
			i++
			out = append(out, b, doc[i])
		default:
			out, quoted = append(out, b), quoted != (b == '"')
		}
	}
	return string(out)
}

// plainDocument reports whether [appendDocument] would change nothing.
func plainDocument(doc []byte) bool {
	if bytes.IndexByte(doc, unescaped[0]) >= 0 || bytes.IndexByte(doc, unescaped[1]) >= 0 {
		return false
	}
	for len(doc) > 0 {
		start, end := nextNumber(doc)
		if number := doc[start:end]; bytes.ContainsAny(number, ".eE") || string(number) == "-0" {
			return false
		}
		doc = doc[end:]
	}
	return true
}

// appendDocument respells the numbers of a document. MySQL prints the rest in one way only.
func appendDocument(dst []byte, doc string) []byte {
	for doc = escaped(doc); doc != ""; {
		start, end := nextNumber(doc)
		dst = append(dst, doc[:start]...)
		if start < end {
			dst = appendNumber(dst, doc[start:end])
		}
		doc = doc[end:]
	}
	return dst
}

// appendLooseDocument is [appendDocument] for JSON kept in a text column, in any spacing and key order.
func appendLooseDocument(dst []byte, doc string) []byte {
	doc = escaped(doc)
	decoder := json.NewDecoder(strings.NewReader(doc))
	decoder.UseNumber()
	var tree any
	if utf8.ValidString(doc) && !hasLoneSurrogate(doc) && json.Valid([]byte(doc)) && decoder.Decode(&tree) == nil {
		if sorted, err := json.Marshal(tree); err == nil {
			return appendDocument(dst, string(sorted))
		}
	}
	return append(append(dst, unconvertibleMark...), doc...)
}

// escapes matches each escape of a JSON text, and captures half of a surrogate pair that stands alone.
var escapes = regexp.MustCompile(`(?i)\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f])|.)`)

// hasLoneSurrogate reports whether Go's decoder would put U+FFFD for an escape of the document.
func hasLoneSurrogate(doc string) bool {
	return slices.ContainsFunc(escapes.FindAllStringSubmatch(doc, -1), func(match []string) bool { return match[1] != "" })
}
