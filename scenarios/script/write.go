package script

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// YAML writes the scenario as a file. It leaves out the needs, which most steps imply.
func (s Scenario) YAML() string {
	var out strings.Builder
	field := func(name, value string, wanted bool) {
		if wanted {
			fmt.Fprintf(&out, "%s: %s\n", name, value)
		}
	}
	field("about", scalar(s.About), s.About != "")
	field("same-database", "true", s.SameDatabase)
	field("also-stopped", "true", s.AlsoStopped)
	field("timeout", s.Timeout.String(), s.Timeout > 0)
	if s.Generate != nil {
		field("generate", fmt.Sprint(*s.Generate), true)
	}
	for _, side := range []Side{Source, Target} {
		var scripts []string
		for _, step := range s.Setup {
			if step.Side == side {
				scripts = append(scripts, step.SQL...)
			}
		}
		if len(scripts) > 0 {
			out.WriteString(string(side) + ":" + block(scripts, "  ") + "\n")
		}
	}
	field("job", flow(s.Job), len(s.Job) > 0)
	field("flink", scalar(s.Flink.Text), s.Flink.Text != "")
	out.WriteString("steps:\n")
	for _, step := range s.Steps {
		out.WriteString("  - " + string(step.Kind))
		if len(step.SQL) > 1 {
			out.WriteString(":" + block(step.SQL, "      "))
		} else if argument := step.argument(scalar); argument != "" {
			out.WriteString(": " + argument)
		}
		out.WriteString("\n")
	}
	return out.String()
}

// Argument is what follows the step's name, for people.
func (s Step) Argument() string { return s.argument(func(text string) string { return text }) }

func (s Step) argument(quote func(string) string) string {
	switch w := s.Workload; s.Kind {
	case OnSource, OnTarget:
		return quote(strings.Join(s.SQL, "; "))
	case Sleep:
		return s.Duration.String()
	case Verify:
		return s.Verdict.String()
	case ExpectError:
		return fmt.Sprintf("{text: %s, flags: %s}", flow(s.Error), flow(s.Flags))
	case ExpectQuery:
		return fmt.Sprintf("{side: %s, sql: %q, rows: %s}", s.Rows[0].Side, s.Rows[0].Query, s.Rows[0].flow())
	case Expect:
		return "{" + joined(s.Rows, func(r Rows) string { return word(r.Table) + ": " + r.flow() }) + "}"
	case RunWorkload:
		text := fmt.Sprintf("{seed: %d, rows: %d, changes: %d, writers: %d, ddl: %t, background: %t", w.Seed, w.Rows, w.Changes, w.Writers, w.DDL, w.Background)
		if len(w.Tables) > 0 {
			text += ", tables: " + flow(w.Tables)
		}
		return text + "}"
	}
	if len(s.Flags) > 0 {
		return flow(s.Flags)
	}
	return string(s.Side)
}

func (v Verdict) String() string {
	switch {
	case len(v.Counts) > 0:
		return "{" + joined(slices.Sorted(maps.Keys(v.Counts)), func(name string) string { return fmt.Sprint(name, ": ", v.Counts[name]) }) + "}"
	case v.Equal:
		return "equal"
	}
	return "different"
}

func (r Rows) flow() string {
	return "[" + joined(r.Rows, func(row []*string) string {
		return "[" + joined(row, func(cell *string) string {
			if cell == nil {
				return "null"
			}
			return word(*cell)
		}) + "]"
	}) + "]"
}

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

func flow(words []string) string { return "[" + joined(words, word) + "]" }

func block(scripts []string, indent string) string {
	var out strings.Builder
	for _, text := range scripts {
		out.WriteString("\n" + indent + "- " + scalar(text))
	}
	return out.String()
}

var (
	plainWord = regexp.MustCompile(`^(--)?\w[\w.=-]*$`)
	plainLine = regexp.MustCompile(`^[A-Z]{2}[^\pC\pZ#]*( [^\pC\pZ#]+)*$`)
)

// word is a scalar inside brackets.
func word(text string) string {
	if plainWord.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

// scalar leaves a line of SQL without quotes where YAML allows it.
func scalar(text string) string {
	if plainLine.MatchString(text) && !strings.Contains(text+" ", ": ") && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
