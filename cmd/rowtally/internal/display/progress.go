package display

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/rowtally/rowtally/engine/status"
)

const (
	// lineEvery spaces the plain lines; one that says nothing new waits for idleLineEvery.
	lineEvery     = 5 * time.Second
	idleLineEvery = time.Minute
	// rateWindow is how far back the rate looks.
	rateWindow = 10 * time.Second
)

// Progress is how far some work has come.
type Progress struct {
	Phase string
	// Rows are done, of about Total. Work with no end has no Total.
	Rows, Total int64
	Detail      string
}

// OfSync sums up a run.
func OfSync(report status.Report) Progress {
	p := Progress{Phase: string(report.Phase)}
	var changes, copied int64
	var lag time.Duration
	for _, table := range report.Tables {
		changes, lag = changes+table.Changes, max(lag, table.Lag)
		p.Rows += table.Rows
		p.Total += table.Rows
		if table.Phase == status.Pending || table.Phase == status.Copying {
			p.Total += max(0, table.EstimatedRows-table.Rows)
		} else {
			copied++
		}
	}
	switch report.Phase {
	case status.Pending, status.Copying, status.Indexing:
		p.Detail = fmt.Sprintf("%d/%d tables", copied, len(report.Tables))
	case status.Following:
		p.Rows, p.Total, p.Detail = changes, 0, "lag "+lag.Round(100*time.Millisecond).String()
	default:
		p.Rows, p.Total = 0, 0
	}
	return p
}

// Show takes the latest progress. It may be called often, and from any goroutine.
func (d *Display) Show(p Progress) {
	if d.options.Quiet {
		return
	}
	switch r, due := d.update(p, time.Now()); {
	case !due:
	case d.options.JSON:
		d.Log.Info("progress", "phase", p.Phase, "rows", p.Rows, "total", p.Total, "rowsPerSecond", r.rate, "secondsLeft", r.left.Seconds(), "detail", p.Detail)
	default:
		d.Log.Info(strings.TrimSuffix(p.Phase+": "+r.String(), ": "))
	}
}

// update moves the bar, or says that a line is due.
func (d *Display) update(p Progress, now time.Time) (r reading, due bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r = d.meter.read(p, now)
	if !d.options.JSON && capable(d.out) {
		if d.bar == nil {
			d.bar = newBar(d.out, r)
		}
		d.bar.set(r)
		return r, false
	}
	silent := now.Sub(d.lastLine)
	if due = silent >= idleLineEvery || (silent >= lineEvery && p != d.lastSeen); due {
		d.lastLine, d.lastSeen = now, p
	}
	return r, due
}

// reading is progress with its speed.
type reading struct {
	Progress
	rate int64         // rows a second
	left time.Duration // zero if unknown
}

var english = message.NewPrinter(language.English)

func (r reading) String() string {
	text := ""
	if r.Rows > 0 || r.Total > 0 {
		text = english.Sprintf("%d rows, %d/s, ", r.Rows, r.rate)
	}
	if r.left > 0 {
		text += r.left.String() + " left, "
	}
	return strings.TrimSuffix(text+r.Detail, ", ")
}

// meter measures the recent rate of one phase.
type meter struct {
	phase   string
	samples []sample
}

type sample struct {
	at   time.Time
	rows int64
}

func (m *meter) read(p Progress, now time.Time) reading {
	if p.Phase != m.phase {
		*m = meter{phase: p.Phase}
	}
	m.samples = append(m.samples, sample{now, p.Rows})
	for len(m.samples) > 2 && now.Sub(m.samples[0].at) > rateWindow {
		m.samples = m.samples[1:]
	}
	r, first := reading{Progress: p}, m.samples[0]
	if seconds := now.Sub(first.at).Seconds(); seconds > 0 && p.Rows > first.rows {
		rate := float64(p.Rows-first.rows) / seconds
		r.rate = int64(rate)
		r.left = time.Duration(float64(max(0, p.Total-p.Rows))/rate) * time.Second
	}
	return r
}
