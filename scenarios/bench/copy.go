package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

func (l *lab) copyGoal(ctx context.Context) ([]string, error) {
	from, err := l.mainTable(ctx)
	if err != nil {
		return nil, err
	}
	to := l.target.at(from.database)
	afresh := func(tool func(context.Context, place, place) (sample, error)) func(int) (sample, error) {
		return func(int) (sample, error) {
			if err := l.target.clear(ctx); err != nil {
				return sample{}, err
			}
			return tool(ctx, from, to)
		}
	}
	r, err := l.race(afresh(l.syncOnce), afresh(l.dumpAndLoad))
	if err != nil {
		return nil, err
	}
	return r.cells(say("Copy %d rows with two secondary indexes", l.scaled(mainRows)), "mydumper and myloader", 2), nil
}

func (l *lab) dumpAndLoad(ctx context.Context, from, to place) (sample, error) {
	folder := filepath.Join(l.folder, "dump")
	defer os.RemoveAll(folder)
	flags := func(p place, more ...string) []string {
		return append([]string{"--defaults-file", os.DevNull, "--host", p.host, "--port", p.port, "--user", "root", "--database", p.database, "--threads", "4"}, more...)
	}
	// Without --rows, one thread would do all the work.
	dump, err := measure(ctx, 0, "mydumper", flags(from, "--outputdir", folder, "--rows", fmt.Sprint(l.scaled(mainRows/10)))...)
	if err != nil {
		return dump, err
	}
	load, err := measure(ctx, 0, "myloader", flags(to, "--directory", folder, "--enable-binlog")...)
	if err != nil {
		return load, err
	}
	return sample{took: dump.took + load.took}, judge(ctx, from, to, "TRUE")
}
