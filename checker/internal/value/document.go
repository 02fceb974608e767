package value

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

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
		// Of two fields with one key Go keeps the last, where 5.7 reads the first.
		if sorted, err := json.Marshal(tree); err == nil && countFields(string(sorted)) == countFields(doc) {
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

// countFields counts the colons outside the strings of a valid document.
func countFields(doc string) (fields int) {
	for i, quoted := 0, false; i < len(doc); i++ {
		switch b := doc[i]; {
		case b == '"':
			quoted = !quoted
		case b == '\\':
			i++
		case b == ':' && !quoted:
			fields++
		}
	}
	return fields
}
