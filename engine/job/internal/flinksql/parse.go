package flinksql

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/rowtally/rowtally/engine/userfile"
)

var parser = sync.OnceValue(func() *participle.Parser[Statement] {
	return participle.MustBuild[Statement](participle.Lexer(rules), participle.CaseInsensitive("Word"))
})

// Parse reads a script. Expand fills in the variables of each name and string.
func Parse(file userfile.File, expand func(string) (string, error)) ([]*Statement, error) {
	pieces, err := split(file, expand)
	if err != nil {
		return nil, err
	}
	var statements []*Statement
	for _, tokens := range pieces {
		// Every INSERT runs in the one job, so the frame of a statement set says nothing.
		for _, frame := range []string{"EXECUTE", "STATEMENT SET BEGIN", "BEGIN STATEMENT SET", "END"} {
			if words := strings.Fields(frame); starts(tokens, words...) {
				tokens = tokens[len(words):]
			}
		}
		if tokens[0].EOF() {
			continue
		}
		statement, err := parse(tokens)
		if err != nil {
			return nil, err
		}
		statements = append(statements, statement)
	}
	return statements, nil
}

func starts(tokens []lexer.Token, words ...string) bool {
	return slices.EqualFunc(tokens[:min(len(tokens), len(words))], words, func(token lexer.Token, word string) bool {
		return strings.EqualFold(token.Value, word)
	})
}

func parse(tokens []lexer.Token) (*Statement, error) {
	if err := checkDepth(tokens); err != nil {
		return nil, err
	}
	stream := replay(tokens)
	peeker, err := lexer.Upgrade(&stream)
	if err != nil {
		return nil, err
	}
	statement, err := parser().ParseFromLexer(peeker)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		return nil, unexpected(tokens, fault.Position())
	} else if err != nil {
		return nil, err
	}
	if set := statement.Set; set != nil {
		// An unquoted value ends with its line, or a forgotten semicolon would swallow the next statement.
		value := set.Tokens[slices.IndexFunc(set.Tokens, func(t lexer.Token) bool { return t.Value == "=" })+1:]
		if i := slices.IndexFunc(value, func(t lexer.Token) bool { return t.Pos.Line != value[0].Pos.Line }); i >= 0 {
			return nil, unexpected(tokens, value[i].Pos)
		}
	}
	return statement, nil
}

func checkDepth(tokens []lexer.Token) error {
	depth := map[string]int{}
	for _, token := range tokens {
		switch token.Value {
		case "(", "<":
			depth[token.Value]++
		case ")":
			depth["("] = max(0, depth["("]-1)
		case ">":
			depth["<"] = max(0, depth["<"]-1)
		}
		if depth["("]+depth["<"] > userfile.MaxDepth {
			return Place(token.Pos).Errorf("the nesting is deeper than the limit of %d", userfile.MaxDepth)
		}
	}
	return nil
}

// replay is a lexer over tokens that were already read.
type replay []lexer.Token

func (r *replay) Next() (lexer.Token, error) {
	token := (*r)[0]
	*r = (*r)[1:]
	return token, nil
}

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
	if i > 0 && (starts(tokens[i:], "CREATE") || starts(tokens[i:], "INSERT", "INTO")) {
		return Place(at).Errorf("unexpected %s; end the statement before it with a semicolon", found)
	}
	form := forms[slices.IndexFunc(forms, func(f [2]string) bool { return starts(tokens, strings.Fields(f[0])...) })]
	return Place(at).Errorf("unexpected %s; expected %s", found, form[1])
}

// Column is the item's column, or "*" as star, and the table before its dot.
// It is not ok if the item is an expression.
func (item Item) Column() (table, column string, star, ok bool) {
	isName := func(t lexer.Token) bool { return t.Type == kinds["Word"] || t.Type == kinds["Quoted"] }
	text := func(t lexer.Token) string { return strings.TrimPrefix(t.Value, verbatim) }
	tokens := item.Tokens
	for len(tokens) > 2 && isName(tokens[0]) && tokens[1].Value == "." {
		table, tokens = text(tokens[0]), tokens[2:]
	}
	if len(tokens) == 1 && tokens[0].Value == "*" {
		return table, "", true, true
	}
	first, alias := tokens[0], tokens[1:]
	if len(alias) == 2 && starts(alias, "AS") {
		alias = alias[1:]
	}
	constant := slices.Contains(notColumns, strings.ToUpper(first.Value)) || strings.Trim(first.Value, "0123456789") == ""
	return table, text(first), false, isName(first) && !constant && (len(alias) == 0 || (len(alias) == 1 && isName(alias[0])))
}

var notColumns = strings.Fields("NULL TRUE FALSE NOT DISTINCT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP")
