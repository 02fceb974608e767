package census

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/checker/preflight/internal/scan"
	"github.com/rowtally/rowtally/engine/schema"
)

// Study is a closer look at the rows that share a key.
type Study struct {
	// Examples spell a few of the shared keys.
	Examples []string
	// Additions are the columns that best tell those rows apart, best first.
	Additions []string
	// Surplus is [Count.Surplus] for the key with the additions, if there are any.
	Surplus int64
}

const (
	maxExamples  = 3
	maxSpellings = 3
	maxValue     = 60
)

type example struct {
	hash      uint64
	rows      int
	spellings []string
}

// Study reads every row again, and looks at those whose keys the count found shared.
// It picks additions from the candidates.
func (c Census) Study(ctx context.Context, key Key, count Count, candidates []string) (Study, error) {
	return scan.Again(ctx, func() (Study, error) { return c.study(ctx, key, count, candidates) })
}

func (c Census) study(ctx context.Context, key Key, count Count, candidates []string) (Study, error) {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(name string) bool {
		return !indexable(c.column(name)) || slices.ContainsFunc(key.Parts, func(p schema.IndexPart) bool { return strings.EqualFold(p.Column, name) })
	})
	var examples []example
	var keys []uint64
	columns := make([][]uint64, len(candidates))
	err := c.scan(ctx, pass{key: key, wanted: count.shared, further: KeyOf(candidates).Parts, visit: func(row []cell) {
		hash, _ := key.hash(row)
		examples = c.note(examples, key, hash, row)
		if len(keys)*len(candidates) < sampleCells {
			keys = append(keys, hash)
			for i := range columns {
				columns[i] = append(columns[i], row[len(key.Parts)+i].hash)
			}
		}
	}})
	if err != nil {
		return Study{}, err
	}
	picked, apart := separate(keys, columns)
	study := Study{Surplus: int64(len(keys) - apart)}
	for _, e := range examples {
		study.Examples = append(study.Examples, fmt.Sprintf("%d rows have %s", e.rows, strings.Join(e.spellings, " or ")))
	}
	for _, i := range picked {
		study.Additions = append(study.Additions, candidates[i])
	}
	if sawAll := int64(len(keys)-len(count.shared)) == count.Surplus; !sawAll && len(picked) > 0 {
		key.Parts = slices.Concat(key.Parts, KeyOf(study.Additions).Parts)
		count, err = c.count(ctx, key)
		study.Surplus = count.Surplus
	}
	return study, err
}

func (c Census) note(examples []example, key Key, hash uint64, row []cell) []example {
	at := slices.IndexFunc(examples, func(e example) bool { return e.hash == hash })
	if at < 0 {
		if at = len(examples); at == maxExamples {
			return examples
		}
		examples = append(examples, example{hash: hash})
	}
	e := &examples[at]
	e.rows++
	if spelling := c.spell(key, row); len(e.spellings) < maxSpellings && !slices.Contains(e.spellings, spelling) {
		e.spellings = append(e.spellings, spelling)
	}
	return examples
}

func (c Census) spell(key Key, row []cell) string {
	parts := make([]string, len(key.Parts))
	for i, part := range key.Parts {
		value := fmt.Sprintf("%.*s", maxValue, row[i].text)
		if len(value) < len(row[i].text) {
			value += "…"
		}
		if row[i].null {
			value = "NULL"
		} else if c.column(part.Column).Precision == 0 {
			value = strconv.Quote(value)
		}
		parts[i] = part.Column + "=" + value
	}
	return strings.Join(parts, ", ")
}

// separate picks columns one by one, each time the one that leaves the most
// distinct keys, until none helps. It also gives the number of distinct keys then.
func separate(keys []uint64, columns [][]uint64) (picked []int, best int) {
	best = distinct(keys)
	for best < len(keys) {
		pick, pickKeys := -1, keys
		for i, column := range columns {
			longer := make([]uint64, len(keys))
			for row := range keys {
				longer[row] = mix(keys[row], column[row])
			}
			if n := distinct(longer); n > best {
				pick, pickKeys, best = i, longer, n
			}
		}
		if pick < 0 {
			break
		}
		picked, keys = append(picked, pick), pickKeys
	}
	return picked, best
}

func distinct(hashes []uint64) int { return len(slices.Compact(slices.Sorted(slices.Values(hashes)))) }
