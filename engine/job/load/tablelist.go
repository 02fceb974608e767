package load

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/userfile"
)

func (all *settings) needTables(at userfile.Place, name string) ([]job.Pattern, error) {
	s, err := all.need(at, name)
	if err != nil {
		return nil, err
	}
	patterns, err := tablePatterns(s.value)
	if err != nil {
		return nil, s.fail(err)
	}
	return patterns, nil
}

// listEntry runs to a comma that is not inside {1,3} or [a,b].
var listEntry = regexp.MustCompile(`(?:\{[\d,]*\}|\[[^\[\]]*\]|[^,])+`)

// tablePatterns reads a pipeline's list of database.table expressions.
func tablePatterns(list string) ([]job.Pattern, error) {
	var patterns []job.Pattern
	for _, entry := range listEntry.FindAllString(list, -1) {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		pattern, err := tablePattern(entry)
		if err != nil {
			return nil, fmt.Errorf(`%s: %w; a plain dot separates database from table and \. is any character, as in shop.\.*`, entry, err)
		}
		patterns = append(patterns, pattern)
	}
	if len(patterns) == 0 {
		return nil, errors.New("the list is empty")
	}
	return patterns, nil
}

func tablePattern(entry string) (pattern job.Pattern, err error) {
	const anyCharacter = "\x00" // stands in for \. while the plain dot is found
	parts := strings.Split(strings.ReplaceAll(entry, `\.`, anyCharacter), ".")
	if len(parts) != 2 || slices.Contains(parts, "") {
		return pattern, errors.New("expected database.table")
	}
	if pattern.Database, err = job.Regexp(strings.ReplaceAll(parts[0], anyCharacter, ".")); err != nil {
		return pattern, err
	}
	pattern.Table, err = job.Regexp(strings.ReplaceAll(parts[1], anyCharacter, "."))
	return pattern, err
}

// replaceTables lets --tables take the place of a pipeline's tables. A bare name is looked for in the pipeline's databases.
func replaceTables(flow *job.Flow) {
	if len(flow.Tables) == 0 {
		return
	}
	for i := range flow.Sources {
		flow.Sources[i].Table = job.Part{}
	}
	for _, table := range flow.Tables {
		if job.ParseName(table).Database != "" {
			flow.Sources = append(flow.Sources, job.Glob(table))
		}
	}
}
