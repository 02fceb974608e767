package values

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// jsonToken cuts the next token from valid JSON text: a string, a scalar or one punctuation mark.
func jsonToken(text []byte) (token, rest []byte) {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	if len(text) == 0 {
		return nil, nil
	}
	end := 1
	switch text[0] {
	case '{', '}', '[', ']', ',', ':':
	case '"':
		for end < len(text) && text[end] != '"' {
			if text[end] == '\\' {
				end++
			}
			end++
		}
		end = min(end+1, len(text))
	default:
		for end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != ']' && text[end] != '}' {
			end++
		}
	}
	return text[:end], text[end:]
}

func isJSONNumber(token []byte) bool { return token[0] == '-' || (token[0] >= '0' && token[0] <= '9') }

// parsesExactly reports whether MySQL's JSON parser keeps this number. It reads
// a fraction as a double, by a shortcut that is exact only for up to 15 digits
// and powers of ten up to 22, and it drops a decimal's trailing zeros.
func parsesExactly(number []byte) bool {
	mantissa, exponent, scientific := bytes.Cut(bytes.ToLower(number), []byte("e"))
	whole, fraction, fractional := bytes.Cut(mantissa, []byte("."))
	if !scientific && !fractional {
		if len(number) < 19 {
			return string(number) != "-0"
		}
		_, signedErr := strconv.ParseInt(string(number), 10, 64)
		_, unsignedErr := strconv.ParseUint(string(number), 10, 64)
		return signedErr == nil || unsignedErr == nil
	}
	power, _ := strconv.Atoi(string(exponent))
	power -= len(fraction)
	padded := len(fraction) > 1 && fraction[len(fraction)-1] == '0'
	return !padded && len(bytes.TrimLeft(whole, "-0"))+len(fraction) <= 15 && power >= -22 && power <= 22
}

// plainJSON reports whether a document survives being written as text.
func plainJSON(text []byte) bool {
	for token, rest := jsonToken(text); token != nil; token, rest = jsonToken(rest) {
		if isJSONNumber(token) && !parsesExactly(token) {
			return false
		}
	}
	return true
}

// appendJSON writes the first value of the text as a SQL expression. Numbers
// that the JSON parser would change become SQL literals, and the arrays and
// objects around them function calls; exact says whether there was one.
func appendJSON(to, text []byte) (sql, rest []byte, exact bool) {
	start := len(to)
	token, rest := jsonToken(text)
	switch {
	case token[0] == '[' || token[0] == '{':
		to, rest, exact = appendJSONMembers(to, token[0] == '{', rest)
	case isJSONNumber(token) && !parsesExactly(token):
		return appendJSONNumber(to, token), rest, true
	}
	if !exact {
		to = append(appendQuoted(append(to[:start], "CAST(_utf8mb4"...), text[:len(text)-len(rest)]), " AS JSON)"...)
	}
	return to, rest, exact
}

func appendJSONMembers(to []byte, object bool, text []byte) (sql, rest []byte, exact bool) {
	if object {
		to = append(to, "JSON_OBJECT("...)
	} else {
		to = append(to, "JSON_ARRAY("...)
	}
	for {
		token, rest := jsonToken(text)
		switch {
		case token[0] == ']' || token[0] == '}':
			return append(to, ')'), rest, exact
		case token[0] == ',':
			to, text = append(to, ','), rest
			continue
		case object:
			to = append(appendQuoted(append(to, "_utf8mb4"...), jsonString(token)), ',')
			_, text = jsonToken(rest) // the colon
		}
		var member bool
		to, text, member = appendJSON(to, text)
		exact = exact || member
	}
}

// appendJSONNumber writes a double if the number is how one prints, and else a decimal.
func appendJSONNumber(to, number []byte) []byte {
	if bytes.ContainsAny(number, "eE") {
		return append(to, number...)
	}
	d, _ := parseDecimal(number)
	_, double := d.float()
	fraction := bytes.IndexByte(number, '.')
	padded := fraction >= 0 && fraction < len(number)-2 && number[len(number)-1] == '0'
	if to = append(to, number...); double && !padded && (fraction >= 0 || d.digits == "") {
		return append(to, "e0"...)
	}
	return to
}

// jsonString is the text that a string token stands for.
func jsonString(token []byte) []byte {
	var text string
	if bytes.IndexByte(token, '\\') < 0 || json.Unmarshal(token, &text) != nil {
		return token[1 : len(token)-1]
	}
	return []byte(text)
}

// canonicalJSON is the same bytes for any two spellings of a document.
// Both the server and the binlog list an object's keys in their stored order.
func canonicalJSON(text []byte) (to []byte) {
	for token, rest := jsonToken(text); token != nil; token, rest = jsonToken(rest) {
		switch {
		case token[0] == '"':
			to = AppendValue(append(to, '"'), jsonString(token))
		case isJSONNumber(token):
			d, _ := parseDecimal(token)
			to = d.appendTo(to)
		default:
			to = append(to, token...)
		}
	}
	return to
}

// needlessEscapes undoes what the binlog library escapes and the server does not.
var needlessEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u2028`, "\u2028", `\u2029`, "\u2029")

// printJSON spells a document as the server's SELECT does.
func printJSON(text []byte) []byte {
	var printed []byte
	for token, rest := jsonToken(text); token != nil; token, rest = jsonToken(rest) {
		if printed = append(printed, needlessEscapes.Replace(string(token))...); token[0] == ',' || token[0] == ':' {
			printed = append(printed, ' ')
		}
	}
	return printed
}

// escapeJSON mends what 5.7 prints: it leaves the last control character as it is, and then cannot read it.
func escapeJSON(text []byte) ([]byte, error) {
	const unitSeparator = 0x1f
	if bytes.IndexByte(text, unitSeparator) < 0 {
		return text, nil
	}
	return bytes.ReplaceAll(text, []byte{unitSeparator}, []byte(`\u001f`)), nil
}
