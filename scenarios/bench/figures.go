package main

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

type samples []sample

func (all samples) median() time.Duration {
	times := make([]time.Duration, len(all))
	for i, s := range all {
		times[i] = s.took
	}
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

// memory is the highest peak of any run.
func (all samples) memory() string {
	var peak int64
	for _, s := range all {
		peak = max(peak, s.peak)
	}
	if peak == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d MiB", peak>>20)
}

// race holds the runs of Rowtally and of a peer at one piece of work.
type race struct{ ours, peers samples }

// race runs the two in turn, so that a drift of the machine hits both.
func (l *lab) race(ours, peer func(round int) (sample, error)) (race, error) {
	var r race
	for round := range l.repeats {
		a, err := ours(round)
		if err != nil {
			return r, err
		}
		b, err := peer(round)
		if err != nil {
			return r, err
		}
		r.ours, r.peers = append(r.ours, a), append(r.peers, b)
	}
	return r, nil
}

// cells is the goal row of a race that Rowtally should win by this factor.
func (r race) cells(work, peer string, goal float64) []string {
	ratio := r.peers.median().Seconds() / r.ours.median().Seconds()
	return []string{work, seconds(r.ours.median()), peer + ": " + seconds(r.peers.median()),
		fmt.Sprintf("%.1fx", ratio), met(fmt.Sprintf("%gx", goal), ratio >= goal), r.ours.memory()}
}

func met(goal string, reached bool) string {
	if reached {
		return goal + ": met"
	}
	return goal + ": **missed**"
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

// say formats with commas in its numbers.
var say = message.NewPrinter(language.English).Sprintf
