package play

import (
	"context"

	"github.com/rowtally/rowtally/scenarios/script"
)

func (p *player) breakLink(_ context.Context, step script.Step) error {
	if link := p.sandbox.Side(step.Side).Proxy; step.Kind == script.Cut {
		link.Cut()
	} else {
		p.stalls = append(p.stalls, link.Stall())
	}
	return nil
}

// resume ends every stall and pause.
func (p *player) resume() error {
	for _, resume := range p.stalls {
		resume()
	}
	p.stalls = nil
	return p.sync.Resume()
}

func (p *player) restartServer(ctx context.Context, step script.Step) error {
	return p.sandbox.Restart(ctx, p.sandbox.Side(step.Side), step.Kind == script.CrashServer)
}

func (p *player) purge(ctx context.Context, _ script.Step) error {
	return p.bounded(ctx, func(ctx context.Context) error { return p.sandbox.Source.Purge(ctx, p.sync.Running()) })
}
