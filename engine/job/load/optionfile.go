package load

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/userfile"
)

const optionFile = ".my.cnf"

// fillFromOptionFile takes what the endpoint lacks from its group of a MySQL option file.
func (s *server) fillFromOptionFile() error {
	values, err := readOptionGroup(s.group)
	if err != nil {
		return err
	}
	return s.fill(values)
}

// fillFromClientGroup takes a missing password from the [client] group in the
// home folder, if that group describes this very login.
func (s *server) fillFromClientGroup(home string) error {
	if home == "" || s.Password != "" {
		return nil
	}
	// Nobody asked for this file, so one that cannot be read counts as absent.
	values, _ := readOptionGroup(filepath.Join(home, optionFile) + ":client")
	if values["password"] == "" || !s.describedBy(values) {
		return nil
	}
	return s.fill(values)
}

// describedBy reports whether a group's user, host and port are the server's. With no host, it means this machine.
func (s *server) describedBy(values map[string]string) bool {
	host, port, _ := net.SplitHostPort(s.Address)
	if s.Network == "unix" {
		host, port = "localhost", ""
	}
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	local := func(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
	own := cmp.Or(values["host"], "localhost")
	return agree(s.User, values["user"]) && agree(port, values["port"]) && (strings.EqualFold(host, own) || (local(host) && local(own)))
}

func (s *server) fill(values map[string]string) (err error) {
	var params []conn.Param
	for _, name := range []string{"user", "password", "ssl-mode", "ssl-ca", "ssl-cert", "ssl-key"} {
		if values[name] != "" {
			params = append(params, conn.Param{Name: name, Value: values[name]})
		}
	}
	var e conn.Endpoint
	if _, err := e.Set(params...); err != nil {
		return err
	}
	s.User, s.Password = cmp.Or(s.User, e.User), cmp.Or(s.Password, e.Password)
	s.TLS = conn.TLS{
		Mode: cmp.Or(s.TLS.Mode, e.TLS.Mode), CA: cmp.Or(s.TLS.CA, e.TLS.CA),
		Cert: cmp.Or(s.TLS.Cert, e.TLS.Cert), Key: cmp.Or(s.TLS.Key, e.TLS.Key),
	}
	if s.Address != "" {
		return nil
	}
	s.Database = values["database"]
	host := cmp.Or(values["host"], "localhost")
	if host == "localhost" && values["socket"] != "" {
		s.Network, s.Address = "unix", values["socket"]
		return nil
	}
	s.Network = "tcp"
	s.Address, err = conn.Address(host, values["port"])
	return err
}

// An option file is not INI: # starts a comment unless it is in quotes, and values have escapes.
var (
	groupLine     = regexp.MustCompile(`^\s*\[\s*([^\]]*?)\s*\]`)
	optionLine    = regexp.MustCompile(`^\s*([\w-]+)\s*=\s*(?:"((?:\\.|[^"])*)"|'((?:\\.|[^'])*)'|([^#]*?))\s*(?:#.*)?$`)
	optionEscapes = strings.NewReplacer(`\b`, "\b", `\t`, "\t", `\n`, "\n", `\r`, "\r", `\s`, " ", `\\`, `\`, `\"`, `"`, `\'`, `'`)
)

// readOptionGroup reads [FILE:]GROUP, over the file's [client] group.
func readOptionGroup(group string) (map[string]string, error) {
	colon := strings.LastIndexByte(group, ':')
	path, group := group[:max(0, colon)], strings.ToLower(group[colon+1:])
	if path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, optionFile)
	}
	file, err := userfile.Read(path)
	if err != nil {
		return nil, err
	}
	groups := map[string]map[string]string{}
	var names []string
	current := map[string]string{}
	for line := range strings.SplitSeq(file.Text, "\n") {
		if m := groupLine.FindStringSubmatch(line); m != nil {
			name := strings.ToLower(m[1])
			if groups[name] == nil {
				groups[name], names = map[string]string{}, append(names, name)
			}
			current = groups[name]
		} else if m := optionLine.FindStringSubmatch(line); m != nil {
			current[strings.TrimPrefix(spelling(m[1]), "loose-")] = optionEscapes.Replace(m[2] + m[3] + m[4])
		}
	}
	values := groups[group]
	if values == nil {
		return nil, fmt.Errorf("%s: %w", path, userfile.Unknown("group", group, names))
	}
	for name, value := range groups["client"] {
		if _, own := values[name]; !own {
			values[name] = value
		}
	}
	return values, nil
}
