package play

import (
	"context"
	"fmt"
	"maps"
	"slices"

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

// throughLinks waits for the sync, which takes traffic to both sides. If none passes
// a side's proxy, a cut or a stall strikes nothing, and surviving it proves nothing.
func (p *player) throughLinks(ctx context.Context) error {
	before := map[script.Side]int64{}
	for _, step := range p.scenario.Steps {
		if p.Pipeline != nil && (step.Kind == script.Cut || step.Kind == script.Stall) {
			before[step.Side] = p.sandbox.Side(step.Side).Proxy.Carried()
		}
	}
	if err := p.sync.CatchUp(ctx); err != nil {
		return err
	}
	for _, side := range slices.Sorted(maps.Keys(before)) {
		if p.sandbox.Side(side).Proxy.Carried() == before[side] {
			return fmt.Errorf("the pipeline does not reach the %s by the address that it was given, so cut and stall cannot strike it; add %s to its lacks", side, script.LinkFaults)
		}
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
