package value

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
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
	var fields map[string]json.RawMessage
	switch {
	case parsesExactly(doc) || !json.Valid(doc):
		return "CAST(" + quote(string(doc), unicode) + " AS JSON)"
	case json.Unmarshal(doc, &items) == nil:
		for _, item := range items {
			parts = append(parts, documentLiteral(item))
		}
		return "JSON_ARRAY(" + strings.Join(parts, ",") + ")"
	case json.Unmarshal(doc, &fields) == nil:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			parts = append(parts, quote(key, unicode), documentLiteral(fields[key]))
		}
		return "JSON_OBJECT(" + strings.Join(parts, ",") + ")"
	}
	number := string(bytes.TrimSpace(doc))
	nearest, _ := strconv.ParseFloat(number, 64)
	if double := strconv.FormatFloat(nearest, 'e', -1, 64); bytes.Equal(appendNumber(nil, double), appendNumber(nil, number)) {
		number = double
	}
	return "CAST(" + number + " AS JSON)"
}
