package userfile

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxNameBytes keeps the search for a near name cheap, and the message short.
const maxNameBytes = 200

// Unknown says that name is no known thing of its kind, and offers the nearest that is.
func Unknown(kind, name string, known []string) error {
	name = name[:min(len(name), maxNameBytes)]
	nearest, least := "", 0
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if nearest == "" || distance < least || (distance == least && candidate < nearest) {
			nearest, least = candidate, distance
		}
	}
	switch {
	case nearest == "":
		return fmt.Errorf("unknown %s %q", kind, name)
	case least <= 1+len(name)/3:
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; the nearest is %q", kind, name, nearest)
}
