package schemadiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
)

// viewsDiffer compares the servers' rewritings of two views. Releases place parentheses,
// negations and some tests each in its own way, so between two releases those are passed over.
func viewsDiffer(a, b Object) bool {
	unqualify := strings.NewReplacer(conn.Quote(a.database)+".", "", conn.Quote(b.database)+".", "")
	first, second := unqualify.Replace(a.body), unqualify.Replace(b.body)
	switch {
	case a.release == b.release:
		return !SameExpression(first, second)
	case strings.Contains(first, " with rollup") && strings.Contains(second, " with rollup"):
		return false // 8.x wraps every term of such a query in functions of its own
	}
	return !slices.Equal(outline(first), outline(second))
}

var (
	// term is a string, a quoted name, a word or number, or an operator.
	term = regexp.MustCompile(`'(?:[^'\\]|\\.|'')*'|\x60[^\x60]*\x60|\w+|[<=>]+|[^\s(),]`)
	// unstable is what one release prints and another does not: a test for zero or truth, the
	// character set of a cast or a string, LIKE's escape character and the level of a weight.
	unstable = regexp.MustCompile(`\(0 (?:<>|=) | (?:<>|=) 0\)| charset \w+|\b_[a-z][a-z0-9]+\b| escape '\\*.'| level 1| is (?:not )?(?:true|false)`)
	// outlined respells terms; one that becomes empty is dropped.
	outlined = map[string]string{
		"not": "", "is": "", "null": "", "isnull": "", "regexp": "", "regexp_like": "", "true": "1", "false": "0",
	}
)

// outline lists the terms of a view that every release prints alike.
func outline(view string) (terms []string) {
	for _, found := range term.FindAllString(unstable.ReplaceAllString(view, " "), -1) {
		if found[0] != '\'' {
			found = strings.ReplaceAll(strings.ToLower(found), "utf8mb3", "utf8")
		}
		if respelled, listed := outlined[found]; listed {
			found = respelled
		}
		if found != "" {
			terms = append(terms, found)
		}
	}
	return terms
}
