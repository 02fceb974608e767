package preflight

import (
	"context"
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
)

const (
	oldestRelease   = 50700
	untestedRelease = 80500
)

func (s *survey) checkVersions(context.Context) error {
	s.checkVersion("source", s.Source.Server)
	s.checkVersion("target", s.Target.Server)
	return nil
}

func (s *survey) checkVersion(side string, server conn.Server) {
	switch {
	case strings.Contains(server.Version, "MariaDB"), !server.AtLeast(oldestRelease):
		s.block(noTable, fmt.Sprintf("the %s runs %s, which Rowtally does not support", side, server.Version),
			"use MySQL 5.7, 8.0 or 8.4")
	case server.AtLeast(untestedRelease):
		s.warn(noTable, fmt.Sprintf("the %s runs %s, and Rowtally is tested on MySQL 5.7, 8.0 and 8.4", side, server.Version),
			"run rowtally test against scratch servers of that version first")
	}
}
