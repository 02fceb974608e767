package ddl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// ScratchLock names the lock that a session holds from [NewScratch] to [Scratch.Drop].
const ScratchLock = "rowtally.scratch"

// Scratch is an empty table on the target server that stands for a source table.
type Scratch struct {
	Name     schema.Name
	target   *conn.DB
	session  *conn.Session
	rewriter Rewriter
	parents  []schema.Name
}

// NewScratch builds the table as that rewriter would. It waits for another
// run's turn to end, since constraint names are unique in a database.
func NewScratch(ctx context.Context, target *conn.DB, session *conn.Session, name schema.Name, source *schema.Table, like Rewriter) (*Scratch, error) {
	s := &Scratch{Name: name, target: target, session: session}
	s.rewriter = like
	s.rewriter.From, s.rewriter.To, s.rewriter.Parent, s.rewriter.KeepNames = source.Name, name, s.standIn, true
	err := session.Exec(ctx, "DO GET_LOCK('"+ScratchLock+"',3600); DROP TABLE IF EXISTS "+name.SQL()+
		"; CREATE TABLE "+name.SQL()+s.rewriter.Create(source, Later{}).Body)
	if err != nil {
		return nil, fmt.Errorf("build a scratch copy of %s: %w", source.Name, err)
	}
	return s, nil
}

const standInPrefix = "no_parent_"

// standIn names a table that does not exist, so that a foreign key is tied to no real one.
func (s *Scratch) standIn(parent schema.Name) (schema.Name, bool) {
	if parent == s.rewriter.From {
		return s.Name, true
	}
	if !slices.Contains(s.parents, parent) {
		s.parents = append(s.parents, parent)
	}
	return schema.Name{Database: s.Name.Database, Table: standInPrefix + strconv.Itoa(slices.Index(s.parents, parent))}, true
}

func (s *Scratch) real(standIn schema.Name) (schema.Name, bool) {
	if n, err := strconv.Atoi(strings.TrimPrefix(standIn.Table, standInPrefix)); err == nil {
		return s.parents[n], true
	}
	return s.rewriter.From, true
}

// Alter runs an ALTER of the source table here.
func (s *Scratch) Alter(ctx context.Context, statement Statement, settings Settings) error {
	if alter := s.rewriter.Alter(statement, nil); alter != "" {
		return settings.Exec(ctx, s.session, alter)
	}
	return nil
}

// Definition reads the table back as a definition of the source's.
func (s *Scratch) Definition(ctx context.Context) (*schema.Table, error) {
	table, err := schema.LoadOne(ctx, s.target, s.Name)
	if err != nil || table == nil {
		return nil, errors.Join(errors.New("read the scratch table back"), err)
	}
	release := s.target.Server.Release
	back := Rewriter{From: s.Name, To: s.rewriter.From, FromRelease: release, ToRelease: release, Parent: s.real, KeepNames: true}
	table.AutoIncrement = 0
	table.Name, table.Create = back.To, "CREATE TABLE "+conn.Quote(back.To.Table)+" "+back.Create(table, Later{}).Body
	for i, key := range table.ForeignKeys {
		table.ForeignKeys[i].Name = back.constraint(key.Name)
		table.ForeignKeys[i].Parent, _ = s.real(key.Parent)
	}
	return table, nil
}

// Drop removes the table, which commits the session's transaction.
func (s *Scratch) Drop(ctx context.Context) error {
	return s.session.Exec(ctx, "DROP TABLE "+s.Name.SQL()+"; DO RELEASE_LOCK('"+ScratchLock+"')")
}
