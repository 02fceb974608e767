package value

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// roster is what is known of the members of one ENUM or SET, by their place from 0.
//
// A definition does not tell it all. It shows '?' for an emoji. At a binary label that
// is no text, 5.7 cuts it off, and 8.x shows hexadecimal. Only rows give such labels.
type roster struct {
	shown []string
	cut   bool
	// labels holds those that are known, in UTF-8 or as the bytes of a binary column.
	labels map[int]string
}

var (
	hexLabel  = regexp.MustCompile(`[(,]x'`)
	hexDigits = regexp.MustCompile(`^[0-9a-f]+$`)
)

func newRoster(def schema.Column) *roster {
	r := &roster{shown: def.Labels(), labels: map[int]string{}}
	r.cut = !strings.HasSuffix(def.Type, "')") || strings.Count(def.Type, "'")%2 != 0
	someInHex := hexLabel.MatchString(def.Type)
	for place, label := range r.shown {
		if !strings.Contains(label, "?") && (!someInHex || !hexDigits.MatchString(label)) {
			r.labels[place] = label
		}
	}
	return r
}

func (r *roster) complete() bool { return !r.cut && len(r.labels) == len(r.shown) }

// place finds the first member with this label.
func (r *roster) place(label string) (first int, found bool) {
	for place, known := range r.labels {
		if known == label && (!found || place < first) {
			first, found = place, true
		}
	}
	return first, found
}

// hasTwins reports whether two members are known to share a label.
func (r *roster) hasTwins() bool {
	distinct := map[string]bool{}
	for _, label := range r.labels {
		distinct[label] = true
	}
	return len(distinct) < len(r.labels)
}

// mayHideTwins reports whether two members could share a label that the definition does not show.
func (r *roster) mayHideTwins() bool {
	return r.cut || (!r.complete() && len(slices.Compact(slices.Sorted(slices.Values(r.shown)))) < len(r.shown))
}

// mayRepeat reports whether a known member could have the label of an earlier one that is unknown.
func (r *roster) mayRepeat() bool {
	for place := range r.labels {
		for earlier := range place {
			if _, known := r.labels[earlier]; !known && (place >= len(r.shown) || r.shown[earlier] == r.shown[place]) {
				return true
			}
		}
	}
	return false
}

// contradicts reports whether some place is known to have another label on each side.
func (r *roster) contradicts(other *roster) bool {
	for place, label := range r.labels {
		if theirs, known := other.labels[place]; known && theirs != label {
			return true
		}
	}
	return false
}

// moved reports whether some label is known at another place on each side.
func (r *roster) moved(other *roster) bool {
	places := map[string]int{}
	for place, label := range other.labels {
		places[label] = place
	}
	for place, label := range r.labels {
		if theirs, known := places[label]; known && theirs != place {
			return true
		}
	}
	return false
}

// placesOf lists the members that a value holds, from its number.
func placesOf(def schema.Column, number uint64) (places []int) {
	if def.DataType == "enum" && number > 0 {
		return []int{int(number - 1)}
	}
	for place := range 64 {
		if number&(1<<place) != 0 {
			places = append(places, place)
		}
	}
	return places
}

// learn takes in a value that a row holds.
func (r *roster) learn(def schema.Column, number uint64, printed string) {
	labels := []string{printed}
	if def.DataType == "set" {
		labels = strings.Split(printed, ",")
	}
	places := placesOf(def, number)
	for i, place := range places {
		// A SET prints no comma after the empty labels that it starts with.
		if r.labels[place] = ""; i >= len(places)-len(labels) {
			r.labels[place] = labels[i-len(places)+len(labels)]
		}
	}
}
