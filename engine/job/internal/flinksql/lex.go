package flinksql

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/rowtally/rowtally/engine/userfile"
)

var rules = lexer.MustSimple([]lexer.SimpleRule{
	{Name: "Space", Pattern: `[\s\p{Z}\x{FEFF}]+`},
	{Name: "Hint", Pattern: `/\*\+|\*/`},
	{Name: "Comment", Pattern: `(?:--|//|#)[^\n]*|/\*(?s:.*?)\*/`},
	{Name: "String", Pattern: `'(?:[^']|'')*'|"[^"]*"`},
	{Name: "Quoted", Pattern: "`(?:[^`]|``)+`"},
	{Name: "Word", Pattern: `(?:\$\{[^}\s]*\}|[\pL\pM\pN_$])+`},
	{Name: "Open", Pattern: "/\\*|['\"`]"},
	{Name: "Punctuation", Pattern: `[(),;]`},
	{Name: "Symbol", Pattern: `[!-~]`},
	{Name: "Foreign", Pattern: `.`},
})

var kinds = rules.Symbols()

// verbatim starts the value of a token that must not match a keyword or a
// symbol: the grammar's literals look at values alone. No file holds a NUL.
const verbatim = "\x00"

// Text is a name or a value, without quotes.
type Text string

// Capture appends tokens, for the parser.
func (t *Text) Capture(values []string) error {
	for _, value := range values {
		*t += Text(strings.TrimPrefix(value, verbatim))
	}
	return nil
}

// Place is a position of the script as a place in its file.
func Place(at lexer.Position) userfile.Place {
	return userfile.Place{File: at.Filename, Line: at.Line, Column: at.Column}
}

// split cuts the script into statements, each ending in an EOF token.
func split(file userfile.File, expand func(string) (string, error)) ([][]lexer.Token, error) {
	stream, err := rules.LexString(file.Name, file.Text)
	if err != nil {
		return nil, err
	}
	var statements [][]lexer.Token
	var tokens []lexer.Token
	for {
		token, err := stream.Next()
		switch {
		case err != nil:
			return nil, err
		case token.EOF():
			return append(statements, append(tokens, token)), nil
		case token.Type == kinds["Space"] || token.Type == kinds["Comment"]:
		case token.Value == ";" && tokens == nil:
		case len(tokens) == userfile.MaxTokens:
			return nil, Place(tokens[0].Pos).Errorf("the statement is longer than the limit of %d words and symbols", userfile.MaxTokens)
		case token.Value == ";":
			statements, tokens = append(statements, append(tokens, lexer.EOFToken(token.Pos))), nil
		default:
			if token, err = resolve(token, expand); err != nil {
				return nil, err
			}
			tokens = append(tokens, token)
		}
	}
}

// resolve takes a token's quotes off and fills in its variables. A variable's
// value never becomes syntax.
func resolve(token lexer.Token, expand func(string) (string, error)) (lexer.Token, error) {
	switch token.Type {
	case kinds["Open"]:
		return token, Place(token.Pos).Errorf("this %s is never closed", token.Value)
	case kinds["Foreign"]:
		return token, Place(token.Pos).Errorf("unexpected character %q; SQL takes ASCII quotes, commas and brackets", token.Value)
	case kinds["String"], kinds["Quoted"]:
		quote := token.Value[:1]
		token.Value = strings.ReplaceAll(token.Value[1:len(token.Value)-1], quote+quote, quote)
	case kinds["Word"]:
	default:
		return token, nil
	}
	value, err := expand(token.Value)
	if err != nil {
		return token, Place(token.Pos).Errorf("%w", err)
	}
	if value == "" && token.Type != kinds["String"] {
		return token, Place(token.Pos).Errorf("this name is empty")
	}
	if token.Type != kinds["Word"] || value != token.Value {
		token.Value = verbatim + value
	}
	return token, nil
}
