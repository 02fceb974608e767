package scenarios_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	jobs "github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/sandbox"
	"github.com/rowtally/rowtally/scenarios/internal/sqlrows"
)

// bugVariable turns the test binary into a naive pipeline with that bug.
const bugVariable = "FLAWED_PIPELINE_BUG"

// poller syncs one table by reading it again and again, and applying what changed.
type poller struct {
	*plan.Plan
	*plan.Pair
	bug  string
	live []string // rows as SQL tuples, oldest first
}

func sure[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func runFlawedPipeline(bug string) {
	j := sure(jobs.Job(jobs.Input{File: sure(userfile.Read(os.Getenv("ROWTALLY_JOB")))}))
	resolved := sure(plan.Open(context.Background(), j))
	var tables []*poller
	var marker *poller
	for _, pair := range resolved.Pairs {
		if p := (&poller{Plan: resolved, Pair: pair, bug: bug}); pair.Source.Name.Table == sandbox.Marker {
			p.bug, marker = "", p
		} else {
			p.snapshot()
			tables = append(tables, p)
		}
	}
	for ; ; time.Sleep(10 * time.Millisecond) {
		marks := marker.read()
		for _, p := range tables {
			p.apply(p.read())
		}
		marker.apply(marks)
	}
}

func (p *poller) snapshot() {
	rows := p.read()
	if p.bug == "doubles rows on restart" {
		p.write("", rows)
	} else {
		p.write("TRUE", rows)
	}
	p.live = rows
	if p.bug == "loses writes during the snapshot" {
		time.Sleep(300 * time.Millisecond) // a slow snapshot
		p.live = p.read()
	}
}

func (p *poller) columns() (names []string) {
	for _, link := range p.Columns {
		names = append(names, link.Target)
	}
	return names
}

// literal is an expression that prints the column as a SQL literal.
func (p *poller) literal(c schema.Column) string {
	name := conn.Quote(c.Name)
	switch {
	case c.DataType == "float" && p.bug != "rounds FLOAT":
		return "QUOTE(" + name + " * 1e0)"
	case c.DataType == "varchar" || c.DataType == "varbinary":
		return "IFNULL(CONCAT('X''', HEX(" + name + "), ''''), 'NULL')"
	}
	return "QUOTE(" + name + ")"
}

func (p *poller) tuple() string {
	var values []string
	for _, link := range p.Columns {
		values = append(values, p.literal(link.Source))
	}
	return "CONCAT('(', CONCAT_WS(',', " + strings.Join(values, ", ") + "), ')')"
}

func (p *poller) read() (rows []string) {
	for _, row := range sure(sqlrows.Query(context.Background(), p.Plan.Source, "SELECT "+p.tuple()+" FROM "+p.Pair.Source.Name.SQL())).Rows {
		rows = append(rows, row[0].String)
	}
	return rows
}

func (p *poller) apply(now []string) {
	added, kept := slices.Clone(now), []string(nil)
	for _, row := range p.live {
		if i := slices.Index(added, row); i >= 0 {
			added, kept = slices.Delete(added, i, i+1), append(kept, row)
		} else if p.bug == "deletes every copy" {
			p.write(p.tuple()+" = BINARY "+conn.Text(row), nil)
		} else if p.bug != "drops deletes" {
			p.write(p.tuple()+" = BINARY "+conn.Text(row)+" LIMIT 1", nil)
		}
	}
	removed := len(kept) < len(p.live)
	p.live = slices.Concat(kept, added)
	if p.Upsert() && !p.KeyIsUnique() && removed { // a hidden row may show again
		added = p.live
	}
	p.write("", added)
}

// write deletes the rows that meet the condition, and then adds rows.
func (p *poller) write(condition string, rows []string) {
	target, verb := p.Route.Target.SQL(), "REPLACE"
	if p.bug == "keeps a stale winner" {
		verb = "INSERT IGNORE"
	}
	if condition != "" {
		sure(p.Plan.Target.Exec("DELETE FROM " + target + " WHERE " + condition))
	}
	if len(rows) > 0 {
		sure(p.Plan.Target.Exec(fmt.Sprintf("%s INTO %s (%s) VALUES %s", verb, target, conn.QuoteAll(p.columns()), strings.Join(rows, ","))))
	}
}
