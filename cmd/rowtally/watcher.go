package main

import (
	"sync"
	"sync/atomic"

	"github.com/rowtally/rowtally/cmd/rowtally/internal/display"
	"github.com/rowtally/rowtally/engine/status"
)

// watcher takes what a run says about itself.
type watcher struct {
	display *display.Display
	hidden  atomic.Bool // the checker has the display
	report  atomic.Pointer[status.Report]
	copied  chan struct{} // closed once the run follows, or stands by for another
	once    sync.Once
}

func (w *watcher) observe(report status.Report) {
	w.report.Store(&report)
	if report.Phase == status.Following || report.Phase == status.Standby {
		w.once.Do(func() { close(w.copied) })
	}
	if !w.hidden.Load() {
		w.display.Show(display.OfSync(report))
	}
}

func (w *watcher) latest() status.Report {
	if report := w.report.Load(); report != nil {
		return *report
	}
	return status.Report{Phase: status.Starting}
}
