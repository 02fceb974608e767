package flinksql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// forms are what a syntax error offers, by the statement's first words.
var forms = [][2]string{
	{"CREATE CATALOG", "CREATE CATALOG name WITH ('key' = 'value', ...);"},
	{"CREATE", "CREATE TABLE name (column TYPE, ..., [PRIMARY KEY (...)]) WITH ('key' = 'value', ...);"},
	{"INSERT", "INSERT INTO sink [(columns)] SELECT * | columns FROM source [/*+ OPTIONS('key' = 'value') */];"},
	{"SET", "SET 'key' = 'value';"},
	{"USE", "USE [CATALOG] name;"},
	{"", "CREATE TABLE, CREATE CATALOG, USE, SET or INSERT INTO"},
}

func unexpected(tokens []lexer.Token, at lexer.Position) error {
	i := max(0, slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Pos == at }))
	found := fmt.Sprintf("%.60q", strings.TrimPrefix(tokens[i].Value, verbatim))
	switch {
	case tokens[i].EOF():
		found = "end of the statement"
	case tokens[i].Type == kinds["String"]:
		found = "string"
	case slices.ContainsFunc(tokens[:i], func(t lexer.Token) bool {
		return t.Pos.Line == at.Line && strings.Contains(strings.ToLower(t.Value), "password") && t.Type == kinds["String"]
	}):
		found = "text" // it may be a piece of the password
	}
	if words := fused(tokens[i]); words != "" && found != "text" {
		return Place(at).Errorf("unexpected %s; spaces are missing in or after %s, as in text that was copied from a web page", found, words)
	}
	if i > 0 && (starts(tokens[i:], "CREATE") || starts(tokens[i:], "INSERT", "INTO")) {
		return Place(at).Errorf("unexpected %s; end the statement before it with a semicolon", found)
	}
	form := forms[slices.IndexFunc(forms, func(f [2]string) bool { return starts(tokens, strings.Fields(f[0])...) })]
	return Place(at).Errorf("unexpected %s; expected %s", found, form[1])
}

// fused names the keywords that a word starts with, if they have run together.
func fused(token lexer.Token) string {
	word := strings.ToUpper(strings.TrimPrefix(token.Value, verbatim))
	for _, words := range []string{"CREATE TABLE", "CREATE TEMPORARY", "CREATE CATALOG", "INSERT INTO", "PRIMARY KEY", "NOT ENFORCED"} {
		if token.Type == kinds["Word"] && strings.HasPrefix(word, strings.ReplaceAll(words, " ", "")) {
			return words
		}
	}
	return ""
}
