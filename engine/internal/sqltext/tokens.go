package sqltext

import (
	"slices"
	"strings"
)

// Is reports whether the token is one of these keywords or symbols.
func (t Token) Is(words ...string) bool {
	return (t.Kind == Word || t.Kind == Symbol) &&
		slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, t.Text) })
}

// IsName reports whether the token can be an identifier.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Identifier }

// Tokens is a statement, or a part of one.
type Tokens []Token

// At is the token at i, or one of kind [End].
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// From is the tokens from i on; it is empty past the end.
func (ts Tokens) From(i int) Tokens { return ts[min(i, len(ts)):] }

// Starts reports whether the first tokens are these words, in this order.
func (ts Tokens) Starts(words ...string) bool {
	for i, word := range words {
		if !ts.At(i).Is(word) {
			return false
		}
	}
	return true
}

// Skip drops these words from the front, if they all stand there.
func (ts Tokens) Skip(words ...string) Tokens {
	if ts.Starts(words...) {
		return ts[len(words):]
	}
	return ts
}

// Find is the place where these words start outside parentheses, or -1.
func (ts Tokens) Find(words ...string) int {
	depth := 0
	for i, token := range ts {
		if token.Is(")") {
			depth--
		}
		if depth == 0 && ts[i:].Starts(words...) {
			return i
		}
		if token.Is("(") {
			depth++
		}
	}
	return -1
}

// Split cuts the tokens at each comma outside parentheses.
func (ts Tokens) Split() []Tokens {
	var parts []Tokens
	for len(ts) > 0 {
		end := ts.Find(",")
		if end < 0 {
			end = len(ts)
		}
		parts = append(parts, ts[:end:end])
		ts = ts.From(end + 1)
	}
	return parts
}

// Group cuts the tokens at their first pair of parentheses.
func (ts Tokens) Group() (before, inside, after Tokens) {
	open := ts.Find("(")
	if open < 0 {
		return ts, nil, nil
	}
	length := ts[open:].Find(")")
	if length < 0 {
		return ts[:open], ts[open+1:], nil
	}
	return ts[:open], ts[open+1 : open+length], ts[open+length+1:]
}

// TableName reads `table` or `database.table` from the front. The table is
// empty if no name stands there.
func (ts Tokens) TableName(defaultDatabase string) (database, table string, rest Tokens) {
	switch {
	case ts.At(0).IsName() && ts.At(1).Is(".") && ts.At(2).IsName():
		return ts[0].Value, ts[2].Value, ts[3:]
	case ts.At(0).IsName():
		return defaultDatabase, ts[0].Value, ts[1:]
	case ts.At(0).Is(".") && ts.At(1).IsName():
		return defaultDatabase, ts[1].Value, ts[2:]
	}
	return "", "", ts
}

// String is the tokens as SQL.
func (ts Tokens) String() string {
	var text strings.Builder
	for i, token := range ts {
		if token.Spaced && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

// SQL is a token that stands for ready-made SQL.
func SQL(text string) Token { return Token{Kind: Word, Text: text, Value: text, Spaced: true} }
