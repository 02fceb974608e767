// Package form reads typed values out of YAML nodes, keeping the first fault.
package form

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
)

// Reader remembers the first fault, so that its caller checks once, at the end.
type Reader struct{ err error }

// Err is the first fault, with its place.
func (r *Reader) Err() error { return r.err }

// Failf records a fault at the node.
func (r *Reader) Failf(n *userfile.Node, format string, args ...any) {
	if r.err == nil {
		r.err = n.Place.Errorf(format, args...)
	}
}

// Check records err, if any, at the node.
func (r *Reader) Check(n *userfile.Node, err error) {
	if err != nil {
		r.Failf(n, "%w", err)
	}
}

// Fields holds the reader of each field that a mapping may have.
type Fields map[string]func(*userfile.Node)

// Fields reads a mapping, in the file's order. Its names may be in any letter case.
func (r *Reader) Fields(n *userfile.Node, fields Fields, required ...string) {
	known := slices.Sorted(maps.Keys(fields))
	if n.Kind != userfile.Mapping && n.Kind != userfile.Null {
		r.Failf(n, "expected a mapping with the fields %s", strings.Join(known, ", "))
	}
	seen := map[string]bool{}
	for _, field := range n.Fields {
		at := &userfile.Node{Place: field.Place, Text: field.Name}
		name := Choice(r, at, "field", known)
		if seen[name] {
			r.Failf(at, "%q is given twice", name)
		}
		if r.err != nil {
			return
		}
		seen[name] = true
		fields[name](field.Value)
	}
	for _, name := range required {
		if !seen[name] {
			r.Failf(n, "the field %q is missing", name)
		}
	}
}

// Mapping reads a mapping of at least one field, whatever the names.
func (r *Reader) Mapping(n *userfile.Node) []userfile.Field {
	if len(n.Fields) == 0 {
		r.Failf(n, `expected a mapping, with lines such as "name: ..."`)
	}
	return n.Fields
}

// Text reads a scalar that is not blank.
func (r *Reader) Text(n *userfile.Node) string {
	if n.Kind == userfile.Mapping {
		r.Failf(n, `expected text; put text that holds ": " in quotes, or on lines under "|"`)
	} else if strings.TrimSpace(n.Text) == "" {
		r.Failf(n, "expected text")
	}
	return n.Text
}

// Texts reads one text, or a list of at least one.
func (r *Reader) Texts(n *userfile.Node) []string {
	if len(n.Items) == 0 {
		return []string{r.Text(n)}
	}
	texts := make([]string, len(n.Items))
	for i, item := range n.Items {
		texts[i] = r.Text(item)
	}
	return texts
}

// Bool reads any of YAML's spellings of true and false.
func (r *Reader) Bool(n *userfile.Node) bool {
	text := word(n)
	truth := slices.Contains([]string{"true", "yes", "on"}, text)
	if !truth && !slices.Contains([]string{"false", "no", "off"}, text) {
		r.Failf(n, "expected true or false")
	}
	return truth
}

// Uint reads a whole number.
func (r *Reader) Uint(n *userfile.Node) uint64 {
	value, err := strconv.ParseUint(word(n), 10, 64)
	if err != nil {
		r.Failf(n, "expected a whole number")
	}
	return value
}

// Int reads a whole number within the bounds.
func (r *Reader) Int(n *userfile.Node, least, most int) int {
	value, err := strconv.Atoi(word(n))
	if err != nil || value < least || value > most {
		r.Failf(n, "expected a whole number from %d to %d", least, most)
	}
	return value
}

// Duration reads a time above zero, with its unit.
func (r *Reader) Duration(n *userfile.Node) time.Duration {
	value, err := time.ParseDuration(strings.ReplaceAll(word(n), " ", ""))
	if err != nil || value <= 0 {
		r.Failf(n, "expected a duration such as 500ms or 30s")
	}
	return value
}

// Choice reads one of the known words, in any letter case.
func Choice[T ~string](r *Reader, n *userfile.Node, what string, known []T) T {
	if chosen := T(word(n)); slices.Contains(known, chosen) {
		return chosen
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	if n.Text == "" {
		r.Failf(n, "the %s is missing; expected one of %s", what, strings.Join(names, ", "))
	}
	r.Failf(n, "%w (expected one of %s)", userfile.Unknown(what, n.Text, names), strings.Join(names, ", "))
	return ""
}

// Choices reads one known word, or a list of them.
func Choices[T ~string](r *Reader, n *userfile.Node, what string, known []T) []T {
	var chosen []T
	for _, item := range n.Each() {
		chosen = append(chosen, Choice(r, item, what, known))
	}
	return chosen
}

func word(n *userfile.Node) string { return strings.ToLower(strings.TrimSpace(n.Text)) }
