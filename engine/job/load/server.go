package load

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/userfile"
)

// server is an endpoint while it is being read.
type server struct {
	conn.Endpoint
	side   string // "source" or "target"
	group  string // of an option file
	unused []string
	origin userfile.Place // where a job file first named it
}

func (s *server) variable() string { return "ROWTALLY_" + strings.ToUpper(s.side) }

// replace forgets all that the file said, so that its password goes to no other host.
func (s *server) replace(url string) error {
	*s = server{side: s.side}
	return s.setURL(url)
}

func (s *server) setURL(url string) error {
	e, unused, err := conn.Inspect(url)
	e.User, e.Password, e.TLS = cmp.Or(e.User, s.User), cmp.Or(e.Password, s.Password), cmp.Or(e.TLS, s.TLS)
	s.Endpoint, s.unused = e, append(s.unused, unused...)
	return err
}

func (s *server) setHost(host string) (err error) {
	s.Network = "tcp"
	s.Address, err = conn.Address(strings.TrimSpace(host), "")
	return err
}

func (s *server) setPort(port string) (err error) {
	if s.Address == "" {
		return errors.New("a port needs a hostname")
	}
	host, _, _ := net.SplitHostPort(s.Address)
	s.Address, err = conn.Address(host, cmp.Or(strings.TrimSpace(port), "0"))
	return err
}

func (s *server) readPassword(path string) error {
	file, err := userfile.Read(path)
	if err != nil {
		return err
	}
	password := strings.TrimRight(file.Text, "\n")
	if password == "" || strings.Contains(password, "\n") {
		return fmt.Errorf("%s must hold the password alone, on one line", path)
	}
	s.Password = conn.Secret(password)
	return nil
}

// adopt takes the server that one table of a job file names. All must name the same.
func (s *server) adopt(other server, at userfile.Place) error {
	s.unused = append(s.unused, other.unused...)
	other.Database = ""
	if s.origin.Line == 0 {
		s.Endpoint, s.origin = other.Endpoint, at
		return nil
	}
	other.ConnectTimeout = max(other.ConnectTimeout, s.ConnectTimeout)
	s.ConnectTimeout = other.ConnectTimeout
	switch {
	case other.Address != s.Address:
		return at.Errorf("a job has one %s server, but this is %s and line %d has %s; split the script into one per pair of servers",
			s.side, cmp.Or(other.Address, "none"), s.origin.Line, cmp.Or(s.Address, "none"))
	case other.Endpoint != s.Endpoint:
		return at.Errorf("a job has one login to its %s server, but the user, password or TLS settings here differ from those of line %d",
			s.side, s.origin.Line)
	}
	return nil
}

// connect completes both endpoints from the environment and option files.
func (d *draft) connect() error {
	for _, s := range []*server{&d.source, &d.target} {
		if password, _ := d.env(s.variable() + "_PASSWORD"); s.Password == "" {
			s.Password = conn.Secret(password)
		}
		if s.group != "" {
			if err := s.fillFromOptionFile(); err != nil {
				return fmt.Errorf("--%s-option-group: %w", s.side, err)
			}
		}
		if s.Address == "" {
			return fmt.Errorf("no %s server; pass --%[1]s mysql://user:password@host:port/database, set %s, or name one in a job file", s.side, s.variable())
		}
		if home, _ := d.env("HOME"); s.group == "" {
			if err := s.fillFromClientGroup(home); err != nil {
				return fmt.Errorf("~/%s: %w", optionFile, err)
			}
		}
		d.job.Unused = append(d.job.Unused, s.unused...)
	}
	d.job.Source, d.job.Target = d.source.Endpoint, d.target.Endpoint
	return errors.Join(d.moveSources(), d.moveSinks())
}

// moveSources lets a database in the source's URL override the job file's.
// Among several, it picks one; otherwise it takes the place of the only one.
func (d *draft) moveSources() error {
	database := d.job.Source.Database
	var named []string
	for _, flow := range d.job.Flows {
		for _, source := range flow.Sources {
			if database == "" || source.Database.Matches(database) {
				return nil
			}
			named = append(named, source.Database.String())
		}
	}
	if slices.Sort(named); len(slices.Compact(named)) > 1 {
		return fmt.Errorf("the job file reads several databases, and %q is not one of them; leave it out of the source's URL", database)
	}
	move := func(p *job.Pattern) {
		if p.Database.String() == named[0] || p.Database.Matches(named[0]) {
			p.Database = job.Exactly(database)
		}
	}
	for _, flow := range d.job.Flows {
		for _, patterns := range [][]job.Pattern{flow.Sources, flow.Skip} {
			for i := range patterns {
				move(&patterns[i])
			}
		}
		for i := range flow.Sinks {
			move(&flow.Sinks[i].Match)
			if flow.Sinks[i].CheckGroups() != nil {
				return errors.New("a route of the job file takes a group from the database's name; leave the database out of the source's URL")
			}
		}
		for i := range flow.Shapes {
			move(&flow.Shapes[i].Match)
		}
	}
	return nil
}

// moveSinks lets a database in the target's URL override the job file's.
func (d *draft) moveSinks() error {
	database, named := d.job.Target.Database, ""
	for _, flow := range d.job.Flows {
		for i := 0; i < len(flow.Sinks) && database != ""; i++ {
			target := &flow.Sinks[i].Target
			if named = cmp.Or(named, target.Database); target.Database != "" && target.Database != named {
				return errors.New("the job file writes several databases; leave the database out of the target's URL")
			}
			target.Database = database
		}
	}
	return nil
}
