package script

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/form"
)

// Needs is what a scenario asks of the servers and the pipeline. Where one is not met, it is skipped.
type Needs struct {
	Versions map[Side]Version
	GTID     *bool // on the source
	// Exclusive asks for throwaway servers with no other scenario running.
	Exclusive bool
	// Settings are global variables to set for the scenario.
	Settings   map[Side]map[string]string
	Guarantees []Guarantee
}

// Guarantee is something that a pipeline may or may not claim.
type Guarantee string

// The guarantees. No other pipeline has Engine.
const (
	Keyless      Guarantee = "keyless"
	Upsert       Guarantee = "upsert"
	Routing      Guarantee = "routing"
	Restarts     Guarantee = "restarts"
	LinkFaults   Guarantee = "link-faults"
	ServerFaults Guarantee = "server-faults"
	DDL          Guarantee = "ddl"
	Engine       Guarantee = "rowtally"
)

// Guarantees lists every guarantee.
func Guarantees() []Guarantee {
	return []Guarantee{Keyless, Upsert, Routing, Restarts, LinkFaults, ServerFaults, DDL, Engine}
}

// Version is a condition on a server's version, such as ">= 8.0".
type Version struct {
	text         string
	from, before int
}

// Allows reports whether a release, such as 80402, meets the condition.
func (v Version) Allows(release int) bool { return v.from <= release && release < v.before }

func (v Version) String() string { return v.text }

var versionCondition = regexp.MustCompile(`^(>=|<|)\s*(\d)\.(\d{1,2})(?:\.(\d{1,2}))?$`)

func parseVersion(text string) (Version, error) {
	m := versionCondition.FindStringSubmatch(text)
	if m == nil {
		return Version{}, fmt.Errorf(`expected a version such as 5.7, ">= 8.0" or "< 8.0.20", not %q`, text)
	}
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	release := number(m[2])*10000 + number(m[3])*100 + number(m[4])
	switch {
	case m[1] == ">=":
		return Version{text, release, 1 << 30}, nil
	case m[1] == "<":
		return Version{text, 0, release}, nil
	case m[4] == "":
		return Version{text, release, release + 100}, nil
	}
	return Version{text, release, release + 1}, nil
}

var variableName = regexp.MustCompile(`^\w+$`)

func readNeeds(r *form.Reader, n *userfile.Node) Needs {
	needs := Needs{Versions: map[Side]Version{}, Settings: map[Side]map[string]string{}}
	version := func(side Side) func(*userfile.Node) {
		return func(n *userfile.Node) {
			v, err := parseVersion(r.Text(n))
			r.Check(n, err)
			needs.Versions[side] = v
		}
	}
	settings := func(side Side) func(*userfile.Node) {
		return func(n *userfile.Node) {
			needs.Settings[side] = map[string]string{}
			for _, field := range r.Mapping(n) {
				if !variableName.MatchString(field.Name) {
					r.Failf(field.Value, "%q is not the name of a server variable", field.Name)
				}
				needs.Settings[side][field.Name] = r.Text(field.Value)
			}
		}
	}
	r.Fields(n, form.Fields{
		"source":          version(Source),
		"target":          version(Target),
		"source-settings": settings(Source),
		"target-settings": settings(Target),
		"gtid":            func(n *userfile.Node) { needs.GTID = new(r.Bool(n)) },
		"exclusive":       func(n *userfile.Node) { needs.Exclusive = r.Bool(n) },
		"guarantees":      func(n *userfile.Node) { needs.Guarantees = form.Choices(r, n, "guarantee", Guarantees()) },
	})
	return needs
}
