package checker

import "time"

const observeInterval = 200 * time.Millisecond

// observe reports progress until the returned function is called.
func (r *run) observe() (stop func()) {
	if r.options.Observe == nil {
		return func() {}
	}
	now := Progress{Tables: len(r.tables)}
	for _, t := range r.tables {
		rows, _ := t.Estimate()
		now.EstimatedRows += rows
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for last := false; !last; {
			select {
			case <-stopping:
				last = true
			case <-time.After(observeInterval):
			}
			now.TablesDone, now.Rows, now.Differences = int(r.tablesDone.Load()), r.rowsRead.Load(), r.differences.Load()
			r.options.Observe(now)
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
