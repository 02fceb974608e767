package syncer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// Bits of the SQL mode.
const (
	modeANSIQuotes         = 1 << 2
	modeNoBackslashEscapes = 1 << 20
)

// action follows a statement. It finds a transaction open on the target, and leaves one open for the position.
type action func(ctx context.Context) error

// change is a statement of the binlog, read.
type change struct {
	ddl.Statement
	logged binlog.Statement
	piece  *binlog.Piece
	// transcoded says that the client used another character set, so its strings have lost their bytes.
	transcoded bool
}

// inspect returns what to do about a piece's statements, or why the run must stop at them. It changes nothing.
func (f *follower) inspect(ctx context.Context, piece *binlog.Piece) ([]action, error) {
	if len(piece.Statements) == 0 || f.start.Includes(piece) {
		return nil, nil
	}
	var actions []action
	for _, logged := range piece.Statements {
		c, err := f.read(ctx, logged)
		if err != nil {
			return nil, err
		}
		c.piece = piece
		act, err := f.actionFor(ctx, c)
		if err != nil {
			return nil, &binlog.EventError{At: piece.Start, Cause: err}
		}
		if act != nil {
			actions = append(actions, act)
		}
	}
	return actions, nil
}

func (a *attempt) read(ctx context.Context, logged binlog.Statement) (change, error) {
	text, source := logged.Text, a.plan.Source
	if logged.Collation != 0 && !sqltext.ASCII(text) {
		charset, err := a.lookUp(ctx, fmt.Sprintf("SELECT character_set_name AS found FROM information_schema.collations WHERE id=%d", logged.Collation))
		if err != nil {
			return change{}, err
		}
		if !strings.HasPrefix(charset, "utf8") && charset != "binary" && 2*len(text) < source.Server.MaxPacket()-1024 {
			rows, err := source.Records(ctx, fmt.Sprintf("SELECT CONVERT(CONVERT(X'%x' USING %s) USING utf8mb4) AS text", text, charset))
			if err != nil {
				return change{}, err
			}
			text = cmp.Or(rows[0]["text"], text)
		}
	}
	s := ddl.Parse(text, logged.Database, sqltext.Dialect{
		ANSIQuotes: logged.SQLMode&modeANSIQuotes != 0, NoBackslashEscapes: logged.SQLMode&modeNoBackslashEscapes != 0, Release: source.Server.Release,
	})
	for i, name := range s.Tables {
		s.Tables[i] = name.On(source.Server)
	}
	if s.Kind == ddl.DropDatabase {
		database := schema.Name{Database: s.Database}.On(source.Server).Database
		for _, t := range a.tables.where(func(t *table) bool { return t.Source.Database == database }) {
			s.Tables = append(s.Tables, t.Source)
		}
	}
	return change{Statement: s, logged: logged, transcoded: text != logged.Text}, nil
}

// lookUp asks the source a question once. The answer is the column "found" of the first row.
func (a *attempt) lookUp(ctx context.Context, query string) (string, error) {
	if answer, ok := a.answers[query]; ok {
		return answer, nil
	}
	rows, err := a.plan.Source.Records(ctx, query)
	if err != nil {
		return "", err
	}
	const most = 1000
	if len(a.answers) >= most {
		clear(a.answers)
	}
	if a.answers[query] = ""; len(rows) > 0 {
		a.answers[query] = rows[0]["found"]
	}
	return a.answers[query], nil
}

// live reports whether a piece is news to a table.
func (f *follower) live(t *table, piece *binlog.Piece) bool {
	return t.subscribed() && !f.marks[t].Includes(piece)
}

// touched lists the tables of these names that the piece is news to.
func (f *follower) touched(c change) (hit []*table) {
	for _, name := range c.Tables {
		hit = append(hit, where(f.tables.bySource[name], func(t *table) bool { return f.live(t, c.piece) && !slices.Contains(hit, t) })...)
	}
	return hit
}

func (f *follower) actionFor(ctx context.Context, c change) (action, error) {
	hit := f.touched(c)
	switch c.Kind {
	case ddl.Harmless:
		clear(f.answers) // it may have made a trigger, a view or a function
		return nil, nil
	case ddl.Write:
		return nil, f.checkWrite(ctx, c, hit)
	case ddl.Unreadable:
		if len(hit) > 0 {
			return nil, fmt.Errorf("a statement that cannot be read may have changed %s; pass --recopy %s", hit[0].Source, hit[0].Source.Table)
		}
		return nil, nil
	}
	hit = where(hit, func(t *table) bool { return !f.historic(t, c) })
	act := f.replay(c, hit)
	if act == nil {
		return nil, nil
	}
	if f.job.SchemaChanges == job.StopAtChanges {
		return nil, fmt.Errorf("the schema of %s changes here, and --schema-changes is stop; run with --schema-changes follow to go on: %s", c.Tables[0], c.excerpt())
	}
	if at := slices.IndexFunc(hit, f.merged); at >= 0 {
		return nil, fmt.Errorf("the schema of %s changes here, and other tables merge into %s; change the other shards and the target alike, then pass --recopy %s: %s",
			hit[at].Source, hit[at].Target, hit[at].Source.Table, c.excerpt())
	}
	return func(ctx context.Context) error {
		f.log.Info("following a schema change", "table", c.Tables[0].String(), "at", c.piece.Start.String())
		defer f.reshaped()
		return act(ctx)
	}, nil
}

// replay returns the action for a statement that changes tables, or nil if it concerns none of the job's.
func (f *follower) replay(c change, hit []*table) action {
	switch c.Kind {
	case ddl.Create:
		return f.created(c)
	case ddl.Drop, ddl.DropDatabase:
		return f.dropped(c)
	case ddl.Rename:
		return f.renamed(c)
	}
	if c.Kind == ddl.Truncate {
		hit = f.touched(c) // it empties the table in any definition
	}
	if len(hit) == 0 {
		return nil
	}
	return func(ctx context.Context) (err error) {
		for _, t := range hit {
			switch {
			case err != nil || !t.Positioned():
			case t.Phase == status.Copying || c.logged.Failed:
				err = f.recopy(t, "its schema changed")
			case c.Kind == ddl.Truncate:
				err = f.truncate(ctx, t, c)
			default:
				err = f.alter(ctx, t, c)
			}
		}
		return err
	}
}

func (c change) excerpt() string {
	return fmt.Sprintf("%.200q", c.logged.Text)
}

// checkWrite stops at a write whose rows the binlog does not hold, unless it cannot have reached a synced table.
func (f *follower) checkWrite(ctx context.Context, c change, hit []*table) error {
	const way = "set binlog_format=ROW in every session of the source, then pass --recopy"
	if len(hit) > 0 {
		return fmt.Errorf("a write to %s is logged as a statement, so its rows are unknown; %s %s", hit[0].Source, way, hit[0].Source.Table)
	}
	var ways []string
	for _, name := range c.Tables {
		database, table := conn.Text(name.Database), conn.Text(name.Table)
		ways = append(ways,
			fmt.Sprintf("SELECT CONCAT('trigger ', trigger_name) AS found FROM information_schema.triggers WHERE event_object_schema=%s AND event_object_table=%s", database, table),
			fmt.Sprintf("SELECT CONCAT('view ', table_name) AS found FROM information_schema.views WHERE table_schema=%s AND table_name=%s", database, table))
	}
	for _, call := range c.Calls {
		ways = append(ways, "SELECT CONCAT('function ', routine_name) AS found FROM information_schema.routines WHERE routine_type='FUNCTION' "+
			"AND routine_schema<>'sys' AND LOWER(routine_name)="+conn.Text(strings.ToLower(call)))
	}
	if !f.tables.any(func(t *table) bool { return f.live(t, c.piece) }) {
		return nil
	}
	for _, query := range ways {
		through, err := f.lookUp(ctx, query)
		if err != nil {
			return err
		}
		if through != "" {
			return fmt.Errorf("a write that is logged as a statement may have reached a synced table through %s; %s '*'", through, way)
		}
	}
	return nil
}

// ddl runs a statement that commits by itself, and opens the next transaction.
func (f *follower) ddl(ctx context.Context, statement string) error {
	return f.run.Session.Exec(ctx, statement+"; BEGIN")
}

// intend stores that a schema change is about to reach these targets, with the position just before it.
func (f *follower) intend(ctx context.Context, before string, tables ...*table) error {
	for _, t := range tables {
		t.Intent = &progress.Intent{Before: before}
		f.save(t)
	}
	if err := f.checkpoint(ctx); err != nil {
		return err
	}
	return f.run.Session.Exec(ctx, "BEGIN")
}

// pass commits that a table is past a schema change, which may have yet to reach other tables.
func (f *follower) pass(ctx context.Context, t *table, c change) error {
	after := binlog.NewCursor(f.cursor.Position())
	after.Advance(c.piece)
	t.Position, t.Intent = after.Position(), nil
	f.save(t)
	if err := f.end(ctx); err != nil {
		return err
	}
	return f.run.Session.Exec(ctx, "BEGIN")
}
