package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rowtally/rowtally/scenarios/internal/proxy"
)

func (l *lab) largeTable(ctx context.Context) ([]string, error) {
	rows := l.scaled(10 * mainRows)
	from, err := l.generate(ctx, "large", orders(rows))
	if err != nil {
		return nil, err
	}
	to := l.target.at(from.database)
	copied, err := l.syncOnce(ctx, from, to)
	if err != nil {
		return nil, err
	}
	verified, err := l.rowtally(ctx, 0, "verify", jobFlags(from, to))
	cells := memoryCells(say("Copy / verify %d rows", rows), copied, rows)
	for i, cell := range memoryCells("", verified, rows)[1:] {
		cells[i+1] += " / " + cell
	}
	return cells, err
}

func (l *lab) largeTransaction(ctx context.Context) ([]string, error) {
	from, err := l.generate(ctx, "large", orders(0))
	if err != nil {
		return nil, err
	}
	to, rows := l.target.at(from.database), l.scaled(2*mainRows)
	if _, err := l.syncOnce(ctx, from, to); err != nil {
		return nil, err
	}
	if err := from.exec(ctx, slices.Concat([]string{"BEGIN"}, orders(rows).inserts(fillRows), []string{"COMMIT"})...); err != nil {
		return nil, err
	}
	s, err := l.syncOnce(ctx, from, to)
	return memoryCells(say("Apply one transaction of %d rows", rows), s, rows), err
}

// stalledTarget gives the time to catch up once the link flows again.
func (l *lab) stalledTarget(ctx context.Context) ([]string, error) {
	from, err := l.generate(ctx, "large", orders(0))
	if err != nil {
		return nil, err
	}
	to, rows := l.target.at(from.database), l.scaled(2*mainRows)
	link, err := proxy.Listen("tcp", to.address)
	if err != nil {
		return nil, err
	}
	defer link.Close()
	to.address = link.Address()
	sync, err := l.startSync(ctx, from, to)
	if err != nil {
		return nil, err
	}
	defer sync.Kill()
	resume := link.Stall()
	err = from.exec(ctx, orders(rows).inserts(1000)...)
	resume()
	began := time.Now()
	if err := cmp.Or(err, l.catchUp(ctx, sync, from, to)); err != nil {
		return nil, err
	}
	took := time.Since(began)
	s, err := sync.stop(ctx)
	s.took = took
	return memoryCells(say("Catch up on %d rows written behind a stalled target", rows), s, rows), cmp.Or(err, judge(ctx, from, to, "TRUE"))
}

func memoryCells(work string, s sample, rows int) []string {
	return []string{work, seconds(s.took), seconds(s.took * mainRows / time.Duration(rows)), samples{s}.memory()}
}
