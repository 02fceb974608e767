package flinksql

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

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
