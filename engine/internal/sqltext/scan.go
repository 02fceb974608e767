// Package sqltext splits MySQL statements into tokens, so that names can be
// found and replaced without understanding the whole statement.
package sqltext

import (
	"strconv"
	"strings"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	End        Kind = iota // past the last token
	Word                   // a keyword, a number or an unquoted name
	Identifier             // a quoted name
	String
	Symbol
	Broken // a quote or comment that never ends
)

// Token is one piece of a statement.
type Token struct {
	Kind   Kind
	Text   string // as written
	Value  string // without quotes and escapes
	Spaced bool   // white space or a comment stands before it
}

// Dialect holds the settings that change how a statement is read.
type Dialect struct {
	ANSIQuotes         bool
	NoBackslashEscapes bool
	// Release decides which /*!NNNNN comments are code; 0 takes them all.
	Release int
}

// Scan splits a statement into tokens. Comments are dropped, except those that the server executes.
func Scan(text string, dialect Dialect) Tokens {
	var tokens Tokens
	spaced, executable := false, false
	for text != "" {
		var token Token
		skip := 0
		switch c := text[0]; {
		case c == ' ' || (c >= '\t' && c <= '\r'):
			skip = 1
		case c == '#' || (strings.HasPrefix(text, "--") && (len(text) == 2 || text[2] <= ' ')):
			line, _, _ := strings.Cut(text, "\n")
			skip = len(line)
		case executable && strings.HasPrefix(text, "*/"):
			skip, executable = 2, false
		case strings.HasPrefix(text, "/*"):
			if skip = dialect.executableOpening(text); skip > 0 {
				executable = true
			} else if end := strings.Index(text[2:], "*/"); end >= 0 {
				skip = end + 4
			} else {
				token = Token{Kind: Broken, Text: text}
			}
		case c == '`' || (c == '"' && dialect.ANSIQuotes):
			token = quoted(text, Identifier, false)
		case c == '\'' || c == '"':
			token = quoted(text, String, !dialect.NoBackslashEscapes)
		case inWord(c):
			n := 1
			for n < len(text) && inWord(text[n]) {
				n++
			}
			token = Token{Kind: Word, Text: text[:n], Value: text[:n]}
		default:
			token = Token{Kind: Symbol, Text: text[:1], Value: text[:1]}
		}
		if skip > 0 {
			text, spaced = text[skip:], true
			continue
		}
		token.Spaced, spaced = spaced, false
		tokens = append(tokens, token)
		text = text[len(token.Text):]
	}
	return tokens
}

// executableOpening is the length of the opening of a comment that this server runs, or 0.
func (d Dialect) executableOpening(text string) int {
	const opening, digits = len("/*!"), 5
	if !strings.HasPrefix(text, "/*!") {
		return 0
	}
	release, err := strconv.ParseUint(text[opening:min(len(text), opening+digits)], 10, 31)
	switch {
	case err != nil || len(text) < opening+digits:
		return opening
	case d.Release != 0 && int(release) > d.Release:
		return 0
	}
	return opening + digits
}

func inWord(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

var escapes = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

func quoted(text string, kind Kind, backslashes bool) Token {
	var value strings.Builder
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && backslashes && i+1 < len(text):
			i++
			if meaning, ok := escapes[text[i]]; ok {
				value.WriteString(meaning)
			} else {
				value.WriteByte(text[i])
			}
		case c != text[0]:
			value.WriteByte(c)
		case i+1 < len(text) && text[i+1] == c:
			value.WriteByte(c)
			i++
		default:
			return Token{Kind: kind, Text: text[:i+1], Value: value.String()}
		}
	}
	return Token{Kind: Broken, Text: text}
}

// ASCII reports whether the text reads the same in every character set that a client can use.
func ASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 })
}
