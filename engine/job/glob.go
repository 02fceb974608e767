package job

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// SplitNames cuts text at each separator outside backticks, and trims the pieces.
func SplitNames(text string, separator byte) []string {
	var pieces []string
	quoted, start := false, 0
	for i := range len(text) {
		quoted = quoted != (text[i] == '`')
		if text[i] == separator && !quoted {
			pieces = append(pieces, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(pieces, strings.TrimSpace(text[start:]))
}

// Unquote takes a name out of its backticks, if it has them.
func Unquote(name string) string {
	if len(name) < 2 || name[0] != '`' || name[len(name)-1] != '`' {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
}

// cutName splits table or database.table. The parts keep their backticks.
func cutName(text string) (database, table string) {
	parts := SplitNames(text, '.')
	if len(parts) == 1 || slices.Contains(parts, "") {
		return "", text
	}
	return parts[0], strings.Join(parts[1:], ".")
}

// ParseName reads table or database.table.
func ParseName(text string) schema.Name {
	database, table := cutName(text)
	return schema.Name{Database: Unquote(database), Table: Unquote(table)}
}

var globPiece = regexp.MustCompile(`(?s)\[[^\]]+\]|.`)

// glob compiles one part of a name. A malformed glob matches only itself.
func glob(text string) Part {
	if plain := Unquote(text); plain != text || !strings.ContainsAny(text, "*?[") {
		return Exactly(plain)
	}
	expression, _ := regexp.Compile(`^(?s:` + globPiece.ReplaceAllStringFunc(text, func(piece string) string {
		switch {
		case piece == "*":
			return ".*"
		case piece == "?":
			return "."
		case len(piece) > 2 && piece[0] == '[':
			return strings.Replace(piece, "[!", "[^", 1)
		}
		return regexp.QuoteMeta(piece)
	}) + `)$`)
	return Part{text: text, expression: expression}
}

// Glob reads table or database.table, as a [Flow] names tables.
func Glob(text string) Pattern {
	database, table := cutName(text)
	return Pattern{Database: glob(database), Table: glob(table)}
}

// globs is the ways to read one entry of a flow: as database.table, and as a table with a dot in its name.
func globs(text string) []Pattern {
	patterns := []Pattern{Glob(text)}
	if patterns[0].Database.text != "" && !strings.Contains(text, "`") {
		patterns = append(patterns, Pattern{Table: glob(text)})
	}
	return patterns
}
