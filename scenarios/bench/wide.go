package main

import (
	"cmp"
	"context"
	"fmt"
)

var wideHead = []string{"MiB", "Preflight", "Copy", "Follow", "Verify", "Verify damaged, 4 reports", "Repair", "Copy, verify per byte", "Peak memory"}

func wideRows() []row {
	var rows []row
	for _, s := range shapes() {
		rows = append(rows, row{s.name, func(l *lab, ctx context.Context) ([]string, error) { return l.wide(ctx, s) }})
	}
	return rows
}

// trial is one shape on its way into two targets: one through the command line, and one through the Go API.
type trial struct {
	*lab
	shape
	from  place
	to    [2]place
	bytes int64
	times *[2][operations]samples
}

// wide gives each operation's seconds as "command line / Go API".
func (l *lab) wide(ctx context.Context, s shape) ([]string, error) {
	t := trial{lab: l, shape: s, times: new([2][operations]samples)}
	target := l.target
	if s.targetVersion != "" {
		own := &lab{}
		defer own.close()
		var err error
		if target, err = own.startServer(ctx, s.targetVersion); err != nil {
			return nil, err
		}
	}
	for round := range l.repeats {
		if err := t.round(ctx, target, round); err != nil {
			return nil, err
		}
	}
	cells := []string{fmt.Sprintf("%.1f", float64(t.bytes)/(1<<20))}
	var all samples
	for op := range operations {
		cells = append(cells, fmt.Sprintf("%.2f / %.2f", t.times[0][op].median().Seconds(), t.times[1][op].median().Seconds()))
		all = append(all, t.times[0][op]...)
	}
	return append(cells, t.perByte(copying)+", "+t.perByte(verifying), all.memory()), nil
}

// perByte is the command line's time per byte, as a multiple of the main shape's.
func (t *trial) perByte(op operation) string {
	rate := t.times[0][op].median().Seconds() / float64(t.bytes)
	if t.name == "main" {
		t.baseline[op] = rate
	}
	if t.baseline[op] == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1fx", rate/t.baseline[op])
}

func (t *trial) round(ctx context.Context, target server, round int) (err error) {
	// An even number keeps the hidden rows in pairs.
	rows := 2 * t.scaled(shapeRows/2)
	if t.from, err = t.generate(ctx, fmt.Sprint("shape", round), t.tables(rows)...); err != nil {
		return err
	}
	if t.bytes, err = t.from.bytes(ctx); err != nil {
		return err
	}
	t.to = [2]place{target.at(fmt.Sprint("cli", round)), target.at(fmt.Sprint("api", round))}
	if t.roundTrip > 0 {
		for _, p := range []*place{&t.from, &t.to[0], &t.to[1]} {
			link, err := slowLink(p.address, t.roundTrip)
			if err != nil {
				return err
			}
			defer link.Close()
			p.address = link.Addr().String()
		}
	}
	for op := range operations {
		if err := t.prepare(ctx, op, rows); err != nil {
			return err
		}
		for way, run := range []func(context.Context, operation, []string) (sample, error){t.byCommand, t.byAPI} {
			s, err := run(ctx, op, jobFlags(t.from, t.to[way], t.flags...))
			if err == nil && op.writes() {
				err = judge(ctx, t.from, t.to[way], cmp.Or(t.shown, "TRUE"))
			}
			if err != nil {
				return err
			}
			t.times[way][op] = append(t.times[way][op], s)
		}
	}
	return nil
}

// prepare gives an operation its work.
func (t *trial) prepare(ctx context.Context, op operation, rows int) (err error) {
	for _, to := range t.to {
		switch {
		case op == preflighting && t.shape.target != "":
			err = cmp.Or(err, to.server.exec(ctx, "", "CREATE DATABASE "+to.database+" CHARACTER SET utf8mb4"), to.exec(ctx, "CREATE TABLE t ("+t.shape.target+")"))
		case op == reporting:
			err = cmp.Or(err, to.exec(ctx, cmp.Or(t.damage, defaultDamage)))
		}
	}
	if op != following {
		return err
	}
	if t.backlog == nil {
		return t.from.exec(ctx, defaultBacklog(rows)...)
	}
	return t.from.exec(ctx, t.backlog(rows)...)
}
