package script

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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

// statementStart is where a statement may begin; it errs on the side of finding one.
const statementStart = `(?im)(?:^|;|\*/|/\*!\d*)\s*`

var (
	// A prepared XA transaction holds up every copy on its server.
	serverWide = regexp.MustCompile(statementStart + `(` + strings.Join([]string{
		`SET\s[^;]*(\bGLOBAL\s|\bPERSIST|@@GLOBAL\.\w+\s*:?=)`,
		`(XA|FLUSH|PURGE|RESET|KILL|GRANT|REVOKE|INSTALL|UNINSTALL|SHUTDOWN|RESTART)\b`,
		`(CREATE|ALTER|DROP|RENAME)\s+(USER|ROLE|TABLESPACE)\b`,
	}, "|") + `)`)
	namesDatabase = regexp.MustCompile(statementStart + `(?:USE\s+[^\s;]+\s*(?:;|$)|(?:CREATE|DROP)\s+(?:DATABASE|SCHEMA)\b[^;]*)`)
	schemaChange  = regexp.MustCompile(statementStart + `(?:ALTER|CREATE|DROP|RENAME|TRUNCATE)\s[^;]*`)
)

// disturbs reports whether the SQL reaches beyond the scenario's databases.
func disturbs(sql string) bool {
	return serverWide.MatchString(sql) || slices.ContainsFunc(namesDatabase.FindAllString(sql, -1), func(statement string) bool {
		return !strings.Contains(statement, "${ROWTALLY_")
	})
}

// Alters reports whether a step runs DDL on the source that may name this table; "" is any table.
func (s Scenario) Alters(table string) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool {
		return step.Kind == OnSource && slices.ContainsFunc(schemaChange.FindAllString(strings.Join(step.SQL, ";"), -1), func(ddl string) bool {
			return strings.Contains(ddl, table)
		})
	})
}

// Exclusive reports whether the scenario would disturb other users of the servers.
func (s Scenario) Exclusive() bool {
	return s.Needs.Exclusive || len(s.Needs.Settings) > 0 || s.Has(RestartServer, CrashServer, Rotate, Purge) ||
		slices.ContainsFunc(slices.Concat(s.Setup, s.Steps), func(step Step) bool {
			return slices.ContainsFunc(step.SQL, disturbs)
		})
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
