package load

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job/internal/flinksql"
	"github.com/rowtally/rowtally/engine/userfile"
)

// Flink's own catalog and database, where CREATE TABLE puts its names.
const (
	builtinCatalog  = "default_catalog"
	builtinDatabase = "default_database"
)

// script is the names that a Flink SQL script has declared so far.
type script struct {
	*draft
	tables            map[tablePath]*table
	catalogs          map[string]*catalog
	catalog, database string // as USE left them
}

// tablePath is catalog, database and table.
type tablePath [3]string

func (p tablePath) folded() tablePath {
	return tablePath{strings.ToLower(p[0]), strings.ToLower(p[1]), strings.ToLower(p[2])}
}

type catalog struct {
	place    userfile.Place
	scope    scope
	database string
	settings settings
}

func (d *draft) readScript(file userfile.File) error {
	statements, err := flinksql.Parse(file, d.expand)
	if err != nil {
		return err
	}
	s := &script{draft: d, tables: map[tablePath]*table{}, catalogs: map[string]*catalog{}, catalog: builtinCatalog, database: builtinDatabase}
	for _, statement := range statements {
		if err := s.run(statement); err != nil {
			return err
		}
	}
	if len(d.job.Flows) == 0 {
		return userfile.Place{File: file.Name}.Errorf("the script has no INSERT INTO ... SELECT, so it syncs nothing")
	}
	return nil
}

func (s *script) run(statement *flinksql.Statement) error {
	switch {
	case statement.Table != nil:
		return s.createTable(statement.Table)
	case statement.Catalog != nil:
		return s.createCatalog(statement.Catalog)
	case statement.Use != nil:
		return s.use(statement.Use)
	case statement.Insert != nil:
		return s.insert(statement.Insert)
	case statement.Set != nil:
		set := statement.Set
		return s.apply(setStatement, settings{{string(set.Key), string(set.Value), flinksql.Place(set.Pos)}}, nil, nil)
	case statement.Drop != nil:
		return s.drop(*statement.Drop)
	}
	return nil // CREATE DATABASE: a missing target database is created anyway
}

func readOptions(lists ...[]flinksql.Option) settings {
	var all settings
	for _, o := range slices.Concat(lists...) {
		all = append(all, setting{strings.TrimSpace(string(o.Key)), string(o.Value), flinksql.Place(o.Pos)})
	}
	return all
}

func (s *script) createCatalog(declared *flinksql.Catalog) error {
	c := &catalog{place: flinksql.Place(declared.Name.Pos), settings: readOptions(declared.Options)}
	name := strings.ToLower(string(declared.Name.Text))
	if s.catalogs[name] != nil || name == builtinCatalog {
		if declared.IfNotExists {
			return nil
		}
		return c.place.Errorf("catalog %q is declared twice", declared.Name.Text)
	}
	kind, err := c.settings.takeChoice("type", c.place, "mysql", "jdbc")
	if err != nil {
		return err
	}
	c.scope = map[string]scope{"mysql": mysqlCatalog, "jdbc": jdbcCatalog}[kind]
	database, _ := c.settings.take("default-database")
	c.database = database.value
	s.catalogs[name] = c
	return nil
}

func (s *script) use(use *flinksql.Use) error {
	parts, at := spelled(use.Path.Parts), flinksql.Place(use.Path.Pos)
	if len(parts) > 2 || (use.Catalog && len(parts) > 1) {
		return at.Errorf("expected USE CATALOG name, or USE [catalog.]database")
	}
	if use.Catalog || len(parts) == 2 {
		s.catalog, s.database = parts[0], builtinDatabase
		if c, err := s.findCatalog(parts[0], at); err != nil {
			return err
		} else if c != nil {
			s.database = c.database
		}
	}
	if !use.Catalog {
		s.database = parts[len(parts)-1]
	}
	return nil
}

// findCatalog is nil for Flink's own catalog.
func (s *script) findCatalog(name string, at userfile.Place) (*catalog, error) {
	c := s.catalogs[strings.ToLower(name)]
	if c == nil && !strings.EqualFold(name, builtinCatalog) {
		return nil, at.Errorf("unknown catalog %q; declare it first: CREATE CATALOG name WITH ('type' = 'mysql', 'hostname' = ..., 'username' = ..., 'password' = ...)", name)
	}
	return c, nil
}

func (s *script) qualify(path flinksql.Path) (tablePath, error) {
	full := tablePath{s.catalog, s.database}
	if len(path.Parts) > len(full) {
		return full, flinksql.Place(path.Pos).Errorf("expected table, database.table or catalog.database.table")
	}
	copy(full[len(full)-len(path.Parts):], spelled(path.Parts))
	return full, nil
}

// drop forgets a declaration, as scripts do before they declare it again. It drops no real table.
func (s *script) drop(path flinksql.Path) error {
	full, err := s.qualify(path)
	delete(s.tables, full.folded())
	return err
}

// find is a declared table, or else a catalog's.
func (s *script) find(path flinksql.Path) (*table, error) {
	at := flinksql.Place(path.Pos)
	full, err := s.qualify(path)
	if err != nil {
		return nil, err
	}
	if t := s.tables[full.folded()]; t != nil {
		return t, nil
	}
	c, err := s.findCatalog(full[0], at)
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		var declared []string
		for _, t := range s.tables {
			declared = append(declared, t.name)
		}
		return nil, at.Errorf("%w", userfile.Unknown("table", strings.Join(spelled(path.Parts), "."), declared))
	case full[1] == "":
		return nil, at.Errorf("the catalog has no default-database; write database.%s", full[2])
	}
	return &table{name: full[2], place: c.place, catalog: c, database: full[1], settings: c.settings}, nil
}

func spelled(names []flinksql.Name) []string {
	var list []string
	for _, name := range names {
		list = append(list, string(name.Text))
	}
	return list
}
