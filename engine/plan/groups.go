package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// ByTarget groups the pairs that write one table. A group of several is a shard merge.
func ByTarget(pairs []*Pair) [][]*Pair {
	return groupBy(pairs, func(pair *Pair) schema.Name { return pair.Route.Target })
}

func groupBy(pairs []*Pair, key func(*Pair) schema.Name) [][]*Pair {
	var groups [][]*Pair
	at := map[schema.Name]int{}
	for _, pair := range pairs {
		i, ok := at[key(pair)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			at[key(pair)] = i
		}
		groups[i] = append(groups[i], pair)
	}
	return groups
}

func checkMerges(pairs []*Pair) error {
	for _, group := range ByTarget(pairs) {
		for i, pair := range group[1:] {
			before := group[i]
			if pair.Source.Name == before.Source.Name {
				return fmt.Errorf("%s: the job selects this pair twice", pair)
			}
			if !slices.EqualFunc(pair.Route.Key, before.Route.Key, strings.EqualFold) {
				return fmt.Errorf("%s and %s merge into %s under different upsert keys; declare one key for both",
					before.Source.Name, pair.Source.Name, pair.Route.Target)
			}
		}
	}
	return nil
}

// ByCascade groups the pairs whose source tables are tied by cascading foreign
// keys, and so must be read at one position. Every pair is in one group.
func ByCascade(pairs []*Pair) [][]*Pair {
	leader := map[schema.Name]schema.Name{}
	for _, pair := range pairs {
		leader[pair.Source.Name] = pair.Source.Name
	}
	find := func(name schema.Name) schema.Name {
		for leader[name] != name {
			leader[name] = leader[leader[name]]
			name = leader[name]
		}
		return name
	}
	for _, pair := range pairs {
		for _, key := range pair.Source.ForeignKeys {
			if _, selected := leader[key.Parent]; selected && key.Cascades() {
				leader[find(pair.Source.Name)] = find(key.Parent)
			}
		}
	}
	return groupBy(pairs, func(pair *Pair) schema.Name { return find(pair.Source.Name) })
}
