package value

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/schema"
)

// A long value is shown as a window of shownBytes, which opens shownBefore the first difference.
const (
	shownBytes  = 256
	shownBefore = 64
)

// Show spells a cell for people. Other is the same column's cell on the other side, or the cell itself.
func (c *Column) Show(cell, other row.Cell) result.Value {
	switch {
	case cell.Kind == row.Null:
		return result.Value{Null: true}
	case cell.Kind == row.Float:
		return result.Value{Text: c.showFloat(cell.Float())}
	case c.as == moment || c.as == clock:
		return result.Value{Text: c.showTime(cell.Text())}
	case c.as == numbers:
		return result.Value{Text: cell.Text()}
	case c.marked && string(cell.Data) == emptyMark && c.Target.DataType == "enum":
		return result.Value{Text: "0"}
	}
	spelled, readable := c.decode(cell.Data)
	against, otherReadable := c.decode(other.Data)
	if !readable || (!otherReadable && other.Kind != row.Null) {
		readable, spelled, against = false, string(cell.Data), string(other.Data)
	}
	shown := window(spelled, against, readable)
	shown.Quoted = readable && c.as == text
	if !readable {
		shown.Binary, shown.Text = true, strings.ToUpper(hex.EncodeToString([]byte(shown.Text)))
	}
	return shown
}

func (c *Column) showFloat(f float64) string {
	bits := 64
	if !c.any(func(def schema.Column) bool { return def.DataType != "float" }) {
		bits = 32
	}
	if size := math.Abs(f); size != 0 && (size < 1e-5 || size >= 1e15) {
		return strconv.FormatFloat(f, 'g', -1, bits)
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

func (c *Column) showTime(spelled string) string {
	short := string(appendTime(nil, spelled))
	if c.as == moment && c.Target.DataType != "date" && !strings.Contains(short, " ") {
		return short + " 00:00:00"
	}
	return short
}

// encodings gives the web's names of the MySQL character sets that it spells otherwise.
var encodings = map[string]string{
	"cp932": "shift_jis", "ujis": "euc-jp", "eucjpms": "euc-jp", "euckr": "euc-kr", "koi8u": "koi8-u", "koi8r": "koi8-r",
	"ucs2": "utf-16be", "utf16": "utf-16be", "utf16le": "utf-16le", "latin7": "iso-8859-13", "tis620": "tis-620",
}

// decode gives the text of a string, unless that would hide some of its bytes.
func (c *Column) decode(data []byte) (string, bool) {
	if c.charset == unicode {
		return string(data), utf8.Valid(data)
	}
	name, renamed := encodings[c.charset]
	if !renamed {
		name = c.charset
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", false
	}
	decoded, decodeErr := encoding.NewDecoder().String(string(data))
	again, encodeErr := encoding.NewEncoder().String(decoded)
	return decoded, decodeErr == nil && encodeErr == nil && again == string(data)
}

func window(spelled, against string, wholeRunes bool) result.Value {
	if len(spelled) <= shownBytes {
		return result.Value{Text: spelled}
	}
	start := 0
	if spelled != against {
		for start < min(len(spelled), len(against)) && spelled[start] == against[start] {
			start++
		}
		start = max(0, start-shownBefore)
	}
	end := min(len(spelled), start+shownBytes)
	for wholeRunes && !utf8.RuneStart(spelled[start]) {
		start--
	}
	for wholeRunes && end < len(spelled) && !utf8.RuneStart(spelled[end]) {
		end--
	}
	return result.Value{Text: strings.Clone(spelled[start:end]), Offset: start, Length: len(spelled)}
}
