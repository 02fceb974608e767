package page

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rowtally/rowtally/checker/result"
)

// Text is printable text in spans.
type Text []Span

// Span is a run of text of one style.
type Span struct {
	Text string
	// Sign is true for what stands in for data: NULL, an escape, a quote, a length.
	Sign bool
	// Spaces is true for spaces that are easy to miss: at either end of a value, or several in a row.
	Spaces bool
	// Differs is true for the part in which two values differ.
	Differs bool
}

func (t Text) String() string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Shown is the span with a sign for each space that is easy to miss.
func (s Span) Shown() string {
	if s.Spaces {
		return strings.Repeat("␣", len(s.Text))
	}
	return s.Text
}

// Visible spells out each character that would not show, or that would steer a terminal.
func Visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		if hidden(r) {
			b.WriteString(escape(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Lines is [Visible] for a text of several lines.
func Lines(s string) []string {
	lines := strings.Split(strings.TrimRight(s, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Visible(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return lines
}

func hidden(r rune) bool {
	return !unicode.IsPrint(r) || (r > unicode.MaxASCII && unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector))
}

func escape(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

// value spells a cell. The characters from index from up to index to are marked as differing.
func value(v result.Value, from, to int) Text {
	if v.Null {
		return Text{{Text: "NULL", Sign: true}}
	}
	var t builder
	opening, closing := "", ""
	if v.Binary {
		opening = "0x"
	} else if v.Quoted || v.Text == "" {
		opening, closing = "'", "'"
	}
	if v.Offset > 0 {
		opening += "…"
	}
	t.add(Span{Text: opening, Sign: true})
	runes := []rune(v.Text)
	for i, r := range runes {
		span := Span{Text: string(r), Differs: from <= i && i < to}
		switch {
		case r == ' ':
			span.Spaces = i == 0 || i == len(runes)-1 || runes[i-1] == ' ' || runes[i+1] == ' ' || (span.Differs && to-from == 1)
		case hidden(r), r == '\\' && v.Quoted:
			span.Text, span.Sign = escape(r), true
		}
		t.add(span)
	}
	if v.Length > 0 {
		closing = "…" + closing + " (" + Count(v.Length, "byte") + ")"
	} else if v.Binary && v.Text == "" {
		closing = " (0 bytes)"
	}
	t.add(Span{Text: closing, Sign: true})
	return t.done()
}

// builder joins neighbouring spans of one style.
type builder struct {
	spans Text
	style Span
	text  strings.Builder
}

func (b *builder) add(spans ...Span) {
	for _, span := range spans {
		text := span.Text
		if span.Text = ""; span != b.style {
			b.done()
			b.style = span
		}
		b.text.WriteString(text)
	}
}

func (b *builder) done() Text {
	if b.text.Len() > 0 {
		span := b.style
		span.Text = b.text.String()
		b.spans = append(b.spans, span)
		b.text.Reset()
	}
	return b.spans
}

// assignments spells values as name=value.
func assignments(names []string, values []result.Value) Text {
	var t builder
	for i := range min(len(names), len(values)) {
		if i > 0 {
			t.add(Span{Text: ", ", Sign: true})
		}
		t.add(Span{Text: Visible(names[i]) + "=", Sign: true})
		t.add(value(values[i], 0, 0)...)
	}
	return t.done()
}

// contrast spells two values of one column, and marks what lies between their common start and end.
func contrast(column string, source, target result.Value) Line {
	a, b := []rune(source.Text), []rune(target.Text)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	line := Line{Column: column, Source: value(source, start, len(a)-end), Target: value(target, start, len(b)-end), Changed: true}
	if start < min(len(a), len(b)) && max(a[start], b[start]) >= utf8.RuneSelf {
		line.Hint = fmt.Sprintf("they part at %U and %U", a[start], b[start])
	}
	return line
}
