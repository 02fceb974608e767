package page

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

func number[N int | int64](n N) string { return english.Sprint(n) }

// Count is a number with a noun whose plural ends in s.
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// some is the number and the words, or empty for zero.
func some[N int | int64](n N, words string) string {
	if n == 0 {
		return ""
	}
	return number(n) + " " + words
}

// join leaves out empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// labelled is empty if the value is.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}

// Duration spells seconds as precisely as people care.
func Duration(seconds float64) string {
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	case seconds < 60:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

func size(bytes int64) string {
	value, units := float64(bytes)/1024, []string{"KiB", "MiB", "GiB", "TiB"}
	for value >= 1024 && len(units) > 1 {
		value, units = value/1024, units[1:]
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + " " + units[0]
}

// route names a pair of tables, once if both have one name.
func route(source, target string) string {
	if source == target {
		return source
	}
	return join(" -> ", source, target)
}

func server(address, version, uuid string) string {
	return join(", ", address, labelled("MySQL ", version), labelled("server ", uuid))
}

func (p *Page) timing(started time.Time, seconds float64) {
	if p.Seconds += seconds; !started.IsZero() {
		p.fact("Started", started.UTC().Format("2006-01-02 15:04:05 UTC")+", took "+Duration(seconds))
	}
}
