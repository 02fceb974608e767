// Package grants reads what SHOW GRANTS says that an account may do.
//
// That can be less than the truth: a server also applies the database grants of
// the anonymous user, and of the same user name at a wider host.
package grants

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Global is the scope of the whole server. A name with no table is the scope of a database.
var Global schema.Name

// Account is the user of a connection, with the privileges of its active roles.
type Account struct {
	// Name is the account as GRANT takes it.
	Name  string
	rules []rule
}

type rule struct {
	revoke     bool
	privileges []string
	scope      schema.Name
	databases  *regexp.Regexp // of a grant on databases, whose name is a LIKE pattern
}

const all = "ALL PRIVILEGES"

// Read asks the server about the connected account.
func Read(ctx context.Context, db *conn.DB) (Account, error) {
	rows, err := db.Records(ctx, "SHOW GRANTS")
	if conn.Is(err, mysql.ER_OPTION_PREVENTS_STATEMENT) { // --skip-grant-tables
		return Account{rules: []rule{{privileges: []string{all}}}}, nil
	}
	if err != nil {
		return Account{}, fmt.Errorf("read the grants: %w", err)
	}
	var user string
	if err := db.QueryRowContext(ctx, "SELECT CURRENT_USER()").Scan(&user); err != nil {
		return Account{}, fmt.Errorf("read the account's name: %w", err)
	}
	account := Account{Name: spell(user)}
	for _, row := range rows {
		for _, line := range row {
			if r, ok := parse(line); ok {
				account.rules = append(account.rules, r)
			}
		}
	}
	return account, nil
}

func spell(user string) string {
	at := strings.LastIndex(user, "@")
	escape := strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace
	return "'" + escape(user[:max(at, 0)]) + "'@'" + escape(user[at+1:]) + "'"
}

const identifier = "(\\*|`(?:[^`]|``)*`)"

var (
	statement   = regexp.MustCompile(`(?s)^(GRANT|REVOKE) (.+?) ON ` + identifier + `\.` + identifier + ` (?:TO|FROM) `)
	columnList  = regexp.MustCompile(` \([^)]*\)`)
	likeToRegex = strings.NewReplacer(`\\_`, "_", `\\%`, "%", `\\\\`, `\\`, "_", ".", "%", ".*")
)

func parse(line string) (rule, bool) {
	match := statement.FindStringSubmatch(line)
	if match == nil {
		return rule{}, false // a role, a proxy or a routine
	}
	r := rule{revoke: match[1] == "REVOKE", scope: schema.Name{Database: unquote(match[3]), Table: unquote(match[4])}}
	for privilege := range strings.SplitSeq(columnList.ReplaceAllString(match[2], ""), ",") {
		r.privileges = append(r.privileges, strings.TrimSpace(privilege))
	}
	if r.scope.Database != "" && r.scope.Table == "" {
		r.databases, _ = regexp.Compile("(?s)^" + likeToRegex.Replace(regexp.QuoteMeta(r.scope.Database)) + "$")
	}
	return r, true
}

func unquote(name string) string {
	if name == "*" {
		return ""
	}
	return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
}

// Has reports whether the grants give the privilege on all of the scope.
func (a Account) Has(privilege string, scope schema.Name) bool {
	var global, revoked bool
	for _, r := range a.rules {
		switch {
		case !slices.Contains(r.privileges, privilege) && !slices.Contains(r.privileges, all):
		case r.scope == Global:
			global = true
		case r.revoke:
			revoked = revoked || r.scope.Database == scope.Database
		case r.scope == scope, r.databases != nil && scope != Global && r.databases.MatchString(scope.Database):
			return true
		}
	}
	return global && !revoked
}

// HasTableGrants reports whether any grant names a single table of the database.
func (a Account) HasTableGrants(database string) bool {
	return slices.ContainsFunc(a.rules, func(r rule) bool { return r.scope.Database == database && r.scope.Table != "" })
}

// Grant is the statement that gives the account privileges on a database, or, with no name, on the server.
func (a Account) Grant(privileges []string, database string) string {
	scope := "*"
	if database != "" {
		scope = conn.Quote(database)
	}
	return fmt.Sprintf("GRANT %s ON %s.* TO %s", strings.Join(privileges, ", "), scope, a.Name)
}
