package conn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
)

// Param is a connection parameter, by the name that the mysql client,
// Connector/J or the Go driver gives it. Case, dashes and underscores do not count.
type Param struct{ Name, Value string }

// settings collects parameters, so that their order does not matter.
type settings struct {
	Endpoint
	mode                        TLSMode // named outright
	useSSL, requireSSL, checkCA string
}

var params = map[string]func(*settings, string) error{
	"user":     func(s *settings, v string) error { return setText(&s.User, v) },
	"password": func(s *settings, v string) error { return setText(&s.Password, v) },
	"socket":   func(s *settings, v string) error { s.Network = "unix"; return setPath(&s.Address, v) },
	"ssl-ca":   func(s *settings, v string) error { return setPath(&s.TLS.CA, v) },
	"ssl-cert": func(s *settings, v string) error { return setPath(&s.TLS.Cert, v) },
	"ssl-key":  func(s *settings, v string) error { return setPath(&s.TLS.Key, v) },
	"ssl-mode": func(s *settings, v string) (err error) { s.mode, err = parseTLSMode(v); return err },
	"tls": func(s *settings, v string) (err error) {
		s.mode, err = parseTLSMode(cmp.Or(driverTLSModes[strings.ToLower(v)], v))
		return err
	},
	"useSSL":                  func(s *settings, v string) error { return setSwitch(&s.useSSL, v) },
	"requireSSL":              func(s *settings, v string) error { return setSwitch(&s.requireSSL, v) },
	"verifyServerCertificate": func(s *settings, v string) error { return setSwitch(&s.checkCA, v) },
	"timeout":                 setTimeout,
	"connectTimeout":          setTimeout,
}

var driverTLSModes = map[string]string{"true": "verify-identity", "1": "verify-identity", "false": "disabled", "0": "disabled", "skip-verify": "required"}

// unusedParams tune a driver's own behaviour. Rowtally sets up its sessions itself.
var unusedParams = strings.Fields(`
	allowAllFiles allowLoadLocalInfile allowMultiQueries allowNativePasswords allowPublicKeyRetrieval allowUrlInLocalInfile
	autoDeserialize autoReconnect autoReconnectForPools autocommit cacheResultSetMetadata cachePrepStmts cacheServerConfiguration
	characterEncoding characterSetResults charset checkConnLiveness clientFoundRows collation columnsWithAlias compress
	connectionAttributes connectionCollation connectionTimeZone createDatabaseIfNotExist defaultFetchSize elideSetAutoCommits
	enabledTLSProtocols failOverReadOnly forceConnectionTimeZoneToSession initialTimeout interactiveClient interpolateParams
	jdbcCompliantTruncation loc maintainTimeStats maxAllowedPacket maxReconnects multiStatements netTimeoutForStreamingResults
	noAccessToProcedureBodies noDatetimeStringSync nullCatalogMeansCurrent nullDatabaseMeansCurrent nullNamePatternMatchesAll parseTime
	prepStmtCacheSize prepStmtCacheSqlLimit preserveInstants readTimeout rejectReadOnly rewriteBatchedStatements sendFractionalSeconds
	serverTimezone sessionVariables socketTimeout sql_mode tcpKeepAlive tcpNoDelay time_zone tinyInt1isBit tlsVersions
	transformedBitIsBoolean treatTinyAsBoolean useAffectedRows useCompression useCursorFetch useInformationSchema
	useJDBCCompliantTimezoneShift useLegacyDatetimeCode useLocalSessionState useLocalTransactionState useOldAliasMetadataBehavior
	useServerPrepStmts useTimezone useUnicode writeTimeout yearIsDateType zeroDateTimeBehavior`)

var punctuation = strings.NewReplacer("-", "", "_", "")

func fold(name string) string { return strings.ToLower(punctuation.Replace(name)) }

var paramNames = append(slices.Sorted(maps.Keys(params)), unusedParams...)

var paramByFold = func() map[string]string {
	byFold := map[string]string{}
	for _, name := range paramNames {
		byFold[fold(name)] = name
	}
	return byFold
}()

// Set applies parameters, and lists those that are known and mean nothing here.
func (e *Endpoint) Set(given ...Param) (unused []string, err error) {
	s := settings{Endpoint: *e}
	for _, param := range given {
		name, known := paramByFold[fold(param.Name)]
		switch {
		case strings.Contains(fold(param.Name), "keystore"):
			return nil, fmt.Errorf("%q: Java key stores are not supported; name PEM files with ssl-ca, ssl-cert and ssl-key", param.Name)
		case !known:
			return nil, userfile.Unknown("connection parameter", param.Name, paramNames)
		case params[name] == nil:
			unused = append(unused, param.Name)
		default:
			if err := params[name](&s, param.Value); err != nil {
				return nil, fmt.Errorf("%s: %w", param.Name, err)
			}
		}
	}
	s.TLS.Mode = cmp.Or(s.mode, s.legacyMode(), s.TLS.Mode)
	*e = s.Endpoint
	return unused, nil
}

// legacyMode reads Connector/J's older switches. Unlike there, useSSL=true never falls back to plain text.
func (s settings) legacyMode() TLSMode {
	switch {
	case s.useSSL == "false":
		return TLSDisabled
	case s.checkCA == "true":
		return TLSVerifyCA
	case s.useSSL == "true" || s.requireSSL == "true":
		return TLSRequired
	}
	return ""
}

func setText[T ~string](field *T, value string) error {
	*field = T(value)
	return nil
}

func setPath(field *string, value string) error {
	if *field = value; value == "" {
		return errors.New("the value is empty")
	}
	return nil
}

func setSwitch(field *string, value string) error {
	switch strings.ToLower(value) {
	case "true", "yes", "1":
		*field = "true"
	case "false", "no", "0":
		*field = "false"
	default:
		return errors.New("expected true or false")
	}
	return nil
}

func setTimeout(s *settings, value string) error {
	if _, err := strconv.Atoi(value); err == nil {
		value += "ms" // as Connector/J counts
	}
	timeout, err := time.ParseDuration(value)
	if err != nil || timeout < 0 {
		return errors.New("expected a duration such as 30s, or a number of milliseconds")
	}
	s.ConnectTimeout = timeout
	return nil
}
