package userfile

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown says that name is no known thing of its kind, and offers the nearest that is.
func Unknown(kind, name string, known []string) error {
	name = name[:min(len(name), maxNameBytes)]
	nearest, least := "", 0
	for _, candidate := range known {
		if d := distance(name, candidate); nearest == "" || d < least || (d == least && candidate < nearest) {
			nearest, least = candidate, d
		}
	}
	switch {
	case nearest == "":
		return fmt.Errorf("unknown %s %q", kind, name)
	case Near(name, nearest):
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; the nearest is %q", kind, name, nearest)
}

// Near reports whether name may be a slip of the hand for known.
func Near(name, known string) bool {
	return distance(name[:min(len(name), maxNameBytes)], known) <= max(2, len(known)/5)
}

func distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}
