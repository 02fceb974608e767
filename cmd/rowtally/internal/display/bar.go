package display

import (
	"io"
	"os"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

const barWidth = 24

// bar is one line at the foot of the terminal. Writes go above it.
type bar struct {
	*mpb.Progress
	line   *mpb.Bar
	latest atomic.Pointer[reading]
}

func newBar(out *os.File, first reading) *bar {
	b := &bar{Progress: mpb.New(mpb.WithOutput(out))}
	b.set(first)
	gauge := mpb.BarStyle().Build()
	fill := func(w io.Writer, s decor.Statistics) error {
		r := b.latest.Load()
		if r.Total == 0 {
			return nil
		}
		s.Total, s.Current = max(r.Total, r.Rows), r.Rows // the total is an estimate
		return gauge.Fill(w, s)
	}
	b.line = b.New(0, filler(fill), mpb.BarWidth(barWidth),
		mpb.PrependDecorators(decor.Any(func(decor.Statistics) string { return b.latest.Load().Phase })),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return b.latest.Load().String() })))
	return b
}

func (b *bar) set(r reading) { b.latest.Store(&r) }

func (b *bar) remove() {
	b.line.Abort(true)
	b.Wait()
}

type filler mpb.BarFillerFunc

func (f filler) Build() mpb.BarFiller { return mpb.BarFillerFunc(f) }
