package load

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/job"
)

const (
	maxThreads = 256
	maxNumber  = math.MaxInt32
)

func withDefault[T any](help string, value T) string {
	return fmt.Sprintf("%s (default %v)", help, value)
}

func setText(field *string, value string) error {
	if *field = strings.TrimSpace(value); *field == "" {
		return errors.New("the value is empty")
	}
	return nil
}

func setNumber[N int | int64 | uint32](field *N, value string, least, most N) error {
	n, err := strconv.ParseInt(strings.TrimSpace(value), 10, 64)
	if err != nil || n < int64(least) || n > int64(most) {
		return fmt.Errorf("expected a whole number from %d to %d, not %q", least, most, value)
	}
	*field = N(n)
	return nil
}

func setSwitch(field *bool, value string) error {
	var word string
	err := setChoice(&word, value, "true", "false")
	*field = word == "true"
	return err
}

func setChoice[T ~string](field *T, value string, choices ...T) error {
	words := make([]string, len(choices))
	for i, choice := range choices {
		if words[i] = string(choice); spelling(words[i]) == spelling(value) {
			*field = choice
			return nil
		}
	}
	expected := words[len(words)-1]
	if len(words) > 1 {
		expected = strings.Join(words[:len(words)-1], ", ") + " or " + expected
	}
	return fmt.Errorf("expected %s, not %q", expected, value)
}

// spelling makes latest-offset and LATEST_OFFSET one word.
func spelling(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "_", "-")
}

var flinkDuration = regexp.MustCompile(`^(\d+) *(?:(ms|milli(?:second)?s?|)|(s|sec(?:ond)?s?)|(m|min(?:ute)?s?)|(h|hours?))$`)

// setDuration reads Go's durations and Flink's, in which a bare number is milliseconds.
func setDuration(field *time.Duration, value string) error {
	text := strings.ToLower(strings.TrimSpace(value))
	if m := flinkDuration.FindStringSubmatch(text); m != nil {
		unit := max(0, slices.IndexFunc(m[2:], func(word string) bool { return word != "" }))
		text = m[1] + []string{"ms", "s", "m", "h"}[unit]
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return fmt.Errorf("expected a duration such as 30s, not %q", value)
	}
	*field = duration
	return nil
}

func addNames(field *[]string, value string) error {
	names := slices.DeleteFunc(job.SplitNames(value, ','), func(name string) bool { return job.Unquote(name) == "" })
	if len(names) == 0 {
		return errors.New("the value is empty") // an unset shell variable must not select every table
	}
	*field = append(*field, names...)
	return nil
}

// columnNames reads a list of columns, none of them twice.
func columnNames(value string) ([]string, error) {
	var names []string
	if err := addNames(&names, value); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for i, name := range names {
		names[i] = job.Unquote(name)
		if seen[strings.ToLower(names[i])] {
			return nil, fmt.Errorf("column %q is given twice", names[i])
		}
		seen[strings.ToLower(names[i])] = true
	}
	return names, nil
}

// addEntry reads NAME=VALUE into a map.
func addEntry[V any](field *map[string]V, text, form string, parse func(string) (V, error)) error {
	parts := job.SplitNames(text, '=')
	if len(parts) != 2 || job.Unquote(parts[0]) == "" || job.Unquote(parts[1]) == "" {
		return fmt.Errorf("expected %s, not %q", form, text)
	}
	if _, given := (*field)[parts[0]]; given {
		return fmt.Errorf("%q is given twice", parts[0])
	}
	value, err := parse(parts[1])
	if *field == nil {
		*field = map[string]V{}
	}
	(*field)[parts[0]] = value
	return err
}

func addRename(f *job.Flow, value string) error {
	for _, pair := range job.SplitNames(value, ',') {
		err := addEntry(&f.Rename, pair, "SOURCE=TARGET", func(target string) (string, error) {
			if strings.ContainsAny(target, "*?") && !strings.Contains(target, "`") {
				return "", fmt.Errorf("the target is one table, not a glob such as %q", target)
			}
			return target, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func addUpsertKey(f *job.Flow, value string) error {
	return addEntry(&f.UpsertKeys, value, "TABLE=COL[,COL...]", columnNames)
}

func addMaxLoad(j *job.Job, value string) error {
	for _, pair := range job.SplitNames(value, ',') {
		err := addEntry(&j.Limits.MaxLoad, pair, "VARIABLE=N", func(text string) (n int64, err error) {
			err = setNumber(&n, text, 0, math.MaxInt64)
			return n, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func setServerIDs(j *job.Job, value string) error {
	first, last, isRange := strings.Cut(value, "-")
	if !isRange {
		last = first
	}
	if err := setNumber(&j.ServerIDs[0], first, 1, math.MaxUint32); err != nil {
		return err
	}
	return setNumber(&j.ServerIDs[1], last, j.ServerIDs[0], math.MaxUint32)
}

func setMaxRetries(j *job.Job, value string) error {
	err := setNumber(&j.MaxRetries, value, 0, maxNumber)
	if j.MaxRetries == 0 {
		j.MaxRetries = -1 // a job's zero is its default
	}
	return err
}

var zoneOffset = regexp.MustCompile(`^(?i:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$`)

func setTimeZone(j *job.Job, value string) error {
	value = strings.TrimSpace(value)
	if m := zoneOffset.FindStringSubmatch(value); m != nil {
		hours, _ := strconv.Atoi(m[2])
		minutes, _ := strconv.Atoi(m[3])
		offset, _ := time.ParseDuration(fmt.Sprintf("%s%dh%dm", m[1], hours, minutes))
		j.TimeZone = time.FixedZone(fmt.Sprintf("%s%02d:%02d", m[1], hours, minutes), int(offset.Seconds()))
		return nil
	}
	zone, err := time.LoadLocation(value)
	if err != nil || value == "" {
		return fmt.Errorf("expected a zone such as Asia/Shanghai or +08:00, not %q", value)
	}
	j.TimeZone = zone
	return nil
}

func setIncremental(j *job.Job, value string) error {
	var on bool
	err := setSwitch(&on, value)
	if !on && j.Threads == 0 {
		j.Threads = 1
	}
	return err
}

// setSchemaBehavior stops where Flink would let the tables drift apart.
func setSchemaBehavior(j *job.Job, value string) error {
	var behavior string
	err := setChoice(&behavior, value, "evolve", "try_evolve", "exception", "lenient", "ignore")
	j.SchemaChanges = job.StopAtChanges
	switch behavior {
	case "evolve", "try_evolve":
		j.SchemaChanges = job.FollowChanges
	case "lenient", "ignore":
		j.Unused = append(j.Unused, "schema.change.behavior ("+behavior+" lets the tables drift apart, so it counts as exception)")
	}
	return err
}
