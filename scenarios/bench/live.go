package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	latencyRate    = 1000 // transactions a second
	latencyWriters = 32   // enough to keep the rate while each waits for its flush
	liveGoal       = 50 * time.Millisecond
	// pollInterval is added, at most, to each measured latency.
	pollInterval = time.Millisecond
)

func (l *lab) latencyGoal(ctx context.Context) ([]string, error) {
	var runs samples
	rate := float64(latencyRate)
	for round := range l.repeats {
		s, reached, err := l.latency(ctx, fmt.Sprint("latency", round), l.scaled(8*latencyRate))
		if err != nil {
			return nil, err
		}
		runs, rate = append(runs, s), min(rate, reached)
	}
	p99 := runs.median()
	return []string{
		say("Commit on the source to visible on the target, at %.0f transactions a second", rate), "p99 " + milliseconds(p99), "-", milliseconds(p99),
		met("under 50 ms at 1,000 a second", p99 < liveGoal && rate > 0.95*latencyRate), runs.memory(),
	}, nil
}

// latency gives the 99th percentile as the sample's time, and the rate that the writers reached.
func (l *lab) latency(ctx context.Context, database string, count int) (s sample, rate float64, err error) {
	from, err := l.generate(ctx, database, orders(0))
	if err != nil {
		return s, 0, err
	}
	to := l.target.at(database)
	sync, err := l.startSync(ctx, from, to)
	if err != nil {
		return s, 0, err
	}
	defer sync.Kill()
	committed, seen := make([]time.Time, count), make([]time.Time, count)
	group, running := errgroup.WithContext(ctx)
	began := time.Now()
	group.Go(func() error { return writePaced(running, from, began, committed) })
	group.Go(func() error { return watchArrivals(running, sync, to, seen) })
	if err := group.Wait(); err != nil {
		return s, 0, err
	}
	delays := make([]time.Duration, count)
	for i := range delays {
		delays[i] = seen[i].Sub(committed[i])
	}
	slices.Sort(delays)
	s, err = sync.stop(ctx)
	s.took = delays[count*99/100]
	return s, float64(count) / slices.MaxFunc(committed, time.Time.Compare).Sub(began).Seconds(), cmp.Or(err, judge(ctx, from, to, "TRUE"))
}

// writePaced commits row i at its turn, and notes when the source confirmed it.
func writePaced(ctx context.Context, from place, began time.Time, committed []time.Time) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range latencyWriters {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(committed)); i = next.Add(1) - 1 {
				time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / latencyRate)))
				if _, err := from.db.ExecContext(ctx, "INSERT INTO "+from.database+".t VALUES (?, ?, 'new', 1.5, 0.1, NOW(), 'a@example.com', NULL)", i, i); err != nil {
					return err
				}
				committed[i] = time.Now()
			}
			return nil
		})
	}
	return group.Wait()
}

// watchArrivals notes when a reader of the target first sees each row.
func watchArrivals(ctx context.Context, sync *process, to place, seen []time.Time) error {
	for first := 0; first < len(seen); time.Sleep(pollInterval) {
		if sync.Exited() {
			return fmt.Errorf("the sync ended: %s", sync.stderr.String())
		}
		rows, err := to.db.Records(ctx, fmt.Sprintf("SELECT id FROM %s.t WHERE id >= %d", to.database, first))
		if err != nil {
			return err
		}
		now := time.Now()
		for _, row := range rows {
			if id := row.Int("id"); seen[id].IsZero() {
				seen[id] = now
			}
		}
		for first < len(seen) && !seen[first].IsZero() {
			first++
		}
	}
	return nil
}

// stallGoal sets a writer's slowest transaction during a copy beside its slowest in as long a time with no copy.
func (l *lab) stallGoal(ctx context.Context) ([]string, error) {
	from, err := l.mainTable(ctx)
	if err != nil {
		return nil, err
	}
	to := l.target.at(from.database)
	var copied sample
	r, err := l.race(func(int) (sample, error) {
		if err := l.target.clear(ctx); err != nil {
			return sample{}, err
		}
		longest, err := l.longestWrite(ctx, from, func() (err error) {
			copied, err = l.rowtally(ctx, 0, "sync --once", jobFlags(from, to))
			return err
		})
		if err == nil {
			_, err = l.syncOnce(ctx, from, to)
		}
		return sample{took: longest, peak: copied.peak}, err
	}, func(int) (sample, error) {
		longest, err := l.longestWrite(ctx, from, func() error { time.Sleep(copied.took); return nil })
		return sample{took: longest}, err
	})
	if err != nil {
		return nil, err
	}
	stall := r.ours.median()
	return []string{"Longest stall of a source writer during a copy", milliseconds(stall), "no copy: " + milliseconds(r.peers.median()),
		milliseconds(stall), met("under 50 ms", stall < liveGoal), r.ours.memory()}, nil
}

// longestWrite updates one row after another while the work runs.
func (l *lab) longestWrite(ctx context.Context, from place, work func() error) (longest time.Duration, err error) {
	var done atomic.Bool
	var group errgroup.Group
	group.Go(func() error {
		for i := 0; !done.Load(); i++ {
			began := time.Now()
			if _, err := from.db.ExecContext(ctx, "UPDATE "+from.database+".t SET amount = amount + 1 WHERE id = ?", i*7919%l.scaled(mainRows)); err != nil {
				return err
			}
			longest = max(longest, time.Since(began))
			time.Sleep(pollInterval)
		}
		return nil
	})
	err = work()
	done.Store(true)
	err = cmp.Or(err, group.Wait())
	return longest, err
}
