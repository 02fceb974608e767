package checker

import (
	"sync/atomic"
	"time"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/result"
)

// maxSuspects bounds the keys that a run follows one by one. Past it, a range's differences are followed as a whole.
const maxSuspects = 100_000

// history says what a set of rows looks like, and since when; zero is since it was first seen.
type history struct {
	state diff.Hash
	since time.Time
}

func (h *history) see(state diff.Hash, now time.Time) {
	if state != h.state {
		*h = history{state, now}
	}
}

type suspect struct {
	history
	lacking bool // the target is short of a row
}

// suspects are the keys of a range that differed, and have not been seen to
// agree since. Keys that begin to differ later are just lag: they did agree.
type suspects struct {
	room   *atomic.Int64 // keys followed in the whole run
	counts result.Counts // of the first reading
	keys   map[diff.Hash]suspect
	// overflowed says that some keys are not followed, but only all, as a whole.
	overflowed bool
	all        history
	// strayed says that a row which the target lacked has left the source's key.
	// It may live on under another, so every difference of the next reading is suspect.
	strayed bool
}

func (s *suspects) watched(key diff.Hash) bool {
	_, followed := s.keys[key]
	return followed || s.overflowed || s.strayed
}

func (s *suspects) cleared() bool { return len(s.keys) == 0 && !s.overflowed && !s.strayed }

// observe takes in a reading that is not the last.
func (s *suspects) observe(read *compare.Comparison, now time.Time) error {
	first, before := s.keys == nil, len(s.keys)
	if first {
		s.counts, now = rowCounts(read), time.Time{}
	}
	newcomersSince := now
	if s.overflowed {
		newcomersSince = s.all.since
	}
	next, overflowed := map[diff.Hash]suspect{}, false
	var all diff.Hash
	adopted := 0
	err := read.Each(func(group *diff.Group) error {
		if first {
			s.counts.Hidden += group.Hidden
		}
		known, followed := s.keys[group.Key]
		if delete(s.keys, group.Key); len(group.Differences) == 0 {
			return nil
		}
		switch all = all.Plus(group.State); {
		case followed:
			known.see(group.State, now)
		case s.room.Load() < maxSuspects:
			s.room.Add(1)
			adopted++
			known.history = history{group.State, newcomersSince}
		default:
			overflowed = true
			return nil
		}
		known.lacking = group.Differences[0].Surplus < 0
		next[group.Key] = known
		return nil
	})
	s.room.Add(int64(len(next) - adopted - before))
	s.all.see(all, now)
	s.strayed, s.overflowed, s.keys = s.vanished() > 0, overflowed, next
	return err
}

// moving judges a key of the last reading: a difference is certain only if it has stood since that time.
func (s *suspects) moving(group *diff.Group, since time.Time) bool {
	known, followed := s.keys[group.Key]
	if delete(s.keys, group.Key); followed {
		return known.state != group.State || known.since.After(since)
	}
	return !s.overflowed || s.all.since.After(since)
}

// vanished counts, after a reading, the rows that the target lacked and that neither side has now.
func (s *suspects) vanished() (n int64) {
	for _, gone := range s.keys {
		if gone.lacking {
			n++
		}
	}
	return n
}
