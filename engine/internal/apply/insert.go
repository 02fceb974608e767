package apply

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
)

// onKey says what an inserted row does to a row that has its key.
type onKey int

const (
	collide   onKey = iota // there must be none
	overwrite              // there may be one
	update                 // there must be one
)

func names(fields []*values.Field) string {
	quoted := make([]string, len(fields))
	for i, field := range fields {
		quoted[i] = field.Name
	}
	return strings.Join(quoted, ",")
}

// insert writes these fields of the rows, many to a statement.
func (t *Table) insert(ctx context.Context, s *script, fields []*values.Field, rows []values.Row, meets onKey) error {
	for len(rows) > 0 {
		// A large row goes alone, since its values may travel in variables.
		n := slices.IndexFunc(rows, s.large)
		if n < 0 {
			n = len(rows)
		}
		n = max(1, n)
		if err := t.insertList(ctx, s, fields, rows[:n], meets); err != nil {
			return err
		}
		rows = rows[n:]
	}
	return nil
}

func (t *Table) insertList(ctx context.Context, s *script, fields []*values.Field, rows []values.Row, meets onKey) error {
	warns := 0
	statements := list{head: "INSERT INTO " + t.name + " (" + names(fields) + ") VALUES ", separator: ","}
	if meets != collide {
		statements.tail = t.onDuplicate(s.server)
	}
	statements.item = func(to []byte, i int) (_ []byte, err error) {
		to = append(to, '(')
		for n, field := range fields {
			if n > 0 {
				to = append(to, ',')
			}
			if to, err = t.appendValue(ctx, s, to, field, rows[i], &warns); err != nil {
				return nil, err
			}
		}
		return append(to, ')'), nil
	}
	statements.send = func(statement []byte, first, end int) error {
		st := t.writeStep(s, rows[first:end], warns)
		if warns = 0; meets == update {
			st = t.expect(st, rows[first:end], func(r conn.Result) int64 {
				// An updated row counts twice, an inserted one once, and an unchanged one not at all.
				inserted := r.Affected - 2*infoNumber(r, 1)
				if end-first == 1 {
					inserted = r.Affected % 2
				}
				return int64(end-first) - inserted
			})
		}
		return s.add(ctx, statement, st)
	}
	return statements.write(len(rows), s.limit())
}

func (t *Table) onDuplicate(server conn.Server) string {
	clause, form := " ON DUPLICATE KEY UPDATE ", "%s=VALUES(%[1]s)"
	if server.AtLeast(80019) { // VALUES() warns there
		clause, form = " AS _rowtally_new"+clause, "%s=_rowtally_new.%[1]s"
	}
	assignments := make([]string, len(t.written))
	for i, field := range t.written {
		assignments[i] = fmt.Sprintf(form, field.Name)
	}
	return clause + strings.Join(assignments, ",")
}

// large reports whether a row's statement could pass the packet limit, with every byte escaped.
func (s *script) large(row values.Row) bool { return row.Size() > s.server.MaxPacket()/4 }

// appendValue writes a value to assign, and counts the warning that it is known to raise.
func (t *Table) appendValue(ctx context.Context, s *script, to []byte, field *values.Field, row values.Row, warns *int) ([]byte, error) {
	value, err := t.fit(field, row)
	if err != nil {
		return nil, err
	}
	if field.Warns(value) {
		*warns++
	}
	if len(value) < 1024 || !s.large(row) || !field.Loads(value) {
		return field.AppendSQL(to, value), nil
	}
	if len(value) > s.server.MaxPacket() {
		return nil, fmt.Errorf("%s, column %s, row %s: the value has %d bytes, and the target's max_allowed_packet is %d; raise it, then run again",
			t.Pair, field.To.Name, t.describe(row), len(value), s.server.MaxPacket())
	}
	variable := "@v" + strconv.Itoa(slices.Index(t.fields, field))
	set := "SET " + variable + "=CONCAT("
	for part := range slices.Chunk(value, s.server.MaxPacket()/4) {
		if err := s.add(ctx, append(values.AppendBinary([]byte(set), part), ')'), step{}); err != nil {
			return nil, err
		}
		set = "SET " + variable + "=CONCAT(" + variable + ","
	}
	if through := field.LoadThrough(variable); through != "" {
		variable = through
	}
	return append(to, variable...), nil
}

var numbers = regexp.MustCompile(`\d+`)

// infoNumber is the n-th number of a result's message, whatever its language.
func infoNumber(r conn.Result, n int) int64 {
	found := numbers.FindAllString(r.Info, -1)
	if n >= len(found) {
		return 0
	}
	number, _ := strconv.ParseInt(found[n], 10, 64)
	return number
}

// expect adds to a step that its statement must find every one of the rows, if a full copy backs the table.
func (t *Table) expect(st step, rows []values.Row, found func(conn.Result) int64) step {
	if !t.exact || t.Progress.Tracked {
		return st
	}
	before := st.check
	st.check = func(r conn.Result, warnings [][][]byte) error {
		switch n := found(r); {
		case n != int64(len(rows)) && len(rows) == 1:
			return t.drift(fmt.Sprintf("it holds %d rows like %s, which the source changed", n, t.describe(rows[0])))
		case n != int64(len(rows)):
			return t.drift(fmt.Sprintf("it holds %d of %d rows that the source changed, from %s on", n, len(rows), t.describe(rows[0])))
		case before != nil:
			return before(r, warnings)
		}
		return nil
	}
	return st
}

// writeStep checks a statement that stores these rows. The session is not
// strict, since ENUM member 0 could not be written; so a misfit is a warning.
func (t *Table) writeStep(s *script, rows []values.Row, warns int) step {
	return step{
		warnings: true,
		check: func(r conn.Result, warnings [][][]byte) error {
			if r.Warnings == warns {
				return nil
			}
			return t.judge(rows, warnings, r.Warnings)
		},
		explain: func(ctx context.Context, err error) error {
			if conn.Is(err, mysql.ER_DUP_ENTRY) {
				// A key that was cut short collides with another; the warning before the error is then the cause.
				if shown, _ := s.session.Run(ctx, "SHOW WARNINGS"); len(shown) > 0 {
					warnings := slices.DeleteFunc(shown[0].Rows, func(warning [][]byte) bool { return string(warning[0]) == "Error" })
					if misfit := t.judge(rows, warnings, 0); misfit != nil {
						return misfit
					}
				}
				return t.collision(ctx, s, rows, err)
			}
			return fmt.Errorf("%s: write the rows from %s on: %w", t.Pair, t.describe(rows[0]), err)
		},
	}
}

// remarks are the warnings that say nothing about a value: deprecated syntax,
// statement-based logging, the name utf8, and the optimizer's memory.
var remarks = []string{"1287", "1592", "3719", "3778", "3170"}

const noDefault = "1364"

func (t *Table) judge(rows []values.Row, warnings [][][]byte, count int) error {
	computes := len(t.written) < len(t.Pair.Target.Columns)
	for _, warning := range warnings {
		code, message := string(warning[1]), string(warning[2])
		at := slices.IndexFunc(t.written, func(f *values.Field) bool { return strings.Contains(message, "'"+f.To.Name+"'") })
		switch {
		case slices.Contains(remarks, code), at >= 0 && t.written[at].MayWarn():
			continue
		case at >= 0 && code == noDefault:
			continue // a partial image left it out, and the source filled it in alike
		case at < 0 && computes && !t.extra && code != "1300":
			continue // a generated column's expression warned on the source too
		}
		row, column := rows[0], "unknown"
		if found := numbers.FindAllString(message, -1); len(found) > 0 {
			if n, _ := strconv.Atoi(found[len(found)-1]); n >= 1 && n <= len(rows) {
				row = rows[n-1]
			}
		}
		if at >= 0 {
			column = t.written[at].To.Name
		}
		return t.misfit(column, row, fmt.Errorf("the value does not fit: %s", message))
	}
	if count > len(warnings) && slices.ContainsFunc(t.written, (*values.Field).Converts) {
		return fmt.Errorf("%s: the target raised %d warnings for the rows from %s on, and lists only %d; raise its max_error_count",
			t.Pair, count, t.describe(rows[0]), len(warnings))
	}
	return nil
}
