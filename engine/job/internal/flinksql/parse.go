package flinksql

import (
	"errors"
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
