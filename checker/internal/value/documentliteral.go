package value

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// exactDigits is the most digits that MySQL's JSON parser turns into the nearest double.
const exactDigits = 15

// parsesExactly reports whether MySQL's JSON parser keeps every number of the document.
func parsesExactly(doc []byte) bool {
	for len(doc) > 0 {
		start, end := nextNumber(doc)
		number := string(doc[start:end])
		_, signedErr := strconv.ParseInt(number, 10, 64)
		_, unsignedErr := strconv.ParseUint(number, 10, 64)
		if signedErr != nil && unsignedErr != nil && (len(number) > exactDigits || strings.ContainsAny(number, "eE")) {
			return false
		}
		doc = doc[end:]
	}
	return true
}

// documentLiteral builds a document from SQL values wherever JSON text would round a number.
func documentLiteral(doc []byte) string {
	var parts []string
	var items []json.RawMessage
	switch doc = bytes.TrimSpace(doc); {
	case parsesExactly(doc) || !json.Valid(doc):
		return "CAST(" + quote(string(doc), unicode) + " AS JSON)"
	case json.Unmarshal(doc, &items) == nil:
		for _, item := range items {
			parts = append(parts, documentLiteral(item))
		}
		return "JSON_ARRAY(" + strings.Join(parts, ",") + ")"
	case doc[0] == '{':
		return objectLiteral(doc)
	}
	number := string(doc)
	nearest, _ := strconv.ParseFloat(number, 64)
	if double := strconv.FormatFloat(nearest, 'e', -1, 64); bytes.Equal(appendNumber(nil, double), appendNumber(nil, number)) {
		number = double
	}
	return "CAST(" + number + " AS JSON)"
}

// objectLiteral takes a valid object. Go would put U+FFFD for half a surrogate pair, so the server unquotes such a key.
func objectLiteral(doc []byte) string {
	var parts []string
	decoder := json.NewDecoder(bytes.NewReader(doc))
	for _, _ = decoder.Token(); decoder.More(); {
		start := decoder.InputOffset()
		token, _ := decoder.Token()
		key, _ := token.(string)
		literal := quote(key, unicode)
		if strings.ContainsRune(key, utf8.RuneError) {
			spelled := bytes.TrimLeft(doc[start:decoder.InputOffset()], ", \t\r\n")
			literal = "JSON_UNQUOTE(" + documentLiteral(spelled) + ")"
		}
		var value json.RawMessage
		_ = decoder.Decode(&value)
		parts = append(parts, literal, documentLiteral(value))
	}
	return "JSON_OBJECT(" + strings.Join(parts, ",") + ")"
}
