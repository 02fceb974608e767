package checker

import (
	"context"
	"time"

	"github.com/rowtally/rowtally/engine/progress"
)

// settle reads the ranges that differ again, until they agree or their time is up.
func (r *run) settle(ctx context.Context) error {
	began := time.Now()
	for pause := 50 * time.Millisecond; ; pause = min(pause*3/2, 2*time.Second) {
		var longest time.Duration
		for _, t := range r.tables {
			if len(t.unsettled) > 0 {
				longest = max(longest, t.settle)
			}
		}
		if longest == 0 {
			return nil
		}
		if err := progress.Pause(ctx, min(pause, longest/8, time.Until(began.Add(longest)))); err != nil {
			return err
		}
		for _, t := range r.tables {
			for _, next := range t.unsettled {
				next.last = time.Since(began) >= t.settle
				t.again = append(t.again, next)
			}
			t.unsettled = nil
		}
		if err := r.drain(ctx); err != nil {
			return err
		}
	}
}
