package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// statementStart is where a statement may begin; it errs on the side of finding one.
const statementStart = `(?im)(?:^|;|\*/|/\*!\d*)\s*`

var (
	// A prepared XA transaction holds up every copy on its server.
	serverWide = regexp.MustCompile(statementStart + `(` + strings.Join([]string{
		`SET\s[^;]*(\bGLOBAL\s|\bPERSIST|@@GLOBAL\.\w+\s*:?=)`,
		`(XA|FLUSH|PURGE|RESET|KILL|GRANT|REVOKE|INSTALL|UNINSTALL|SHUTDOWN|RESTART)\b`,
		`(CREATE|ALTER|DROP|RENAME)\s+(USER|ROLE|TABLESPACE)\b`,
	}, "|") + `)`)
	namesDatabase = regexp.MustCompile(statementStart + `(USE\s+[^\s;]+\s*(?:;|$)|(?:CREATE|DROP)\s+(?:DATABASE|SCHEMA)\b[^;]*)`)
	schemaChange  = regexp.MustCompile(statementStart + `(?:ALTER|CREATE|DROP|RENAME|TRUNCATE)\s[^;]*`)
)

// OtherDatabase is the first statement of the SQL that makes, drops or enters a database that is not a scenario's own.
func OtherDatabase(sql string) string {
	for _, match := range namesDatabase.FindAllStringSubmatch(sql, -1) {
		if !strings.Contains(match[1], "${ROWTALLY_") {
			return strings.TrimRight(match[1], "; \n")
		}
	}
	return ""
}

// Alters reports whether a step runs DDL on the source that may name this table; "" is any table.
func (s Scenario) Alters(table string) bool {
	named := regexp.MustCompile(`[^\pL\pN_$]` + regexp.QuoteMeta(table) + `(?:[^\pL\pN_$]|$)`)
	return slices.ContainsFunc(s.Steps, func(step Step) bool {
		return step.Kind == OnSource && slices.ContainsFunc(schemaChange.FindAllString(strings.Join(step.SQL, ";"), -1), func(ddl string) bool {
			return table == "" || named.MatchString(ddl)
		})
	})
}

// Exclusive reports whether the scenario would disturb other users of the servers.
func (s Scenario) Exclusive() bool { return s.Disturbance() != "" }

// Disturbance names what makes the scenario exclusive, if anything does. It quotes no SQL, which may hold a password.
func (s Scenario) Disturbance() string {
	for _, step := range slices.Concat(s.Setup, s.Steps) {
		what := string(step.Kind)
		if slices.ContainsFunc(step.SQL, func(sql string) bool { return serverWide.MatchString(sql) || OtherDatabase(sql) != "" }) {
			what = "the SQL"
		} else if !slices.Contains([]Kind{RestartServer, CrashServer, Rotate, Purge}, step.Kind) {
			continue
		}
		if step.Place.Line > 0 {
			what += fmt.Sprint(" at line ", step.Place.Line)
		}
		return what
	}
	switch {
	case len(s.Needs.Settings) > 0:
		return "its settings"
	case s.Needs.Exclusive:
		return "it"
	}
	return ""
}
