package play

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/script"
)

type action func(*player, context.Context, script.Step) error

var actions = map[script.Kind]action{
	script.Start:         (*player).start,
	script.Spawn:         (*player).spawn,
	script.Restart:       (*player).restart,
	script.Once:          (*player).once,
	script.Reset:         (*player).reset,
	script.Wait:          (*player).wait,
	script.Stop:          (*player).stop,
	script.OnSource:      (*player).exec,
	script.OnTarget:      (*player).exec,
	script.RunWorkload:   (*player).workload,
	script.Expect:        (*player).expect,
	script.ExpectQuery:   (*player).expect,
	script.ExpectSynced:  (*player).expectSynced,
	script.ExpectError:   (*player).expectError,
	script.Verify:        (*player).verify,
	script.Sleep:         func(_ *player, ctx context.Context, s script.Step) error { return sleep(ctx, s.Duration) },
	script.Kill:          func(p *player, ctx context.Context, _ script.Step) error { return p.bounded(ctx, p.sync.Kill) },
	script.Pause:         func(p *player, _ context.Context, _ script.Step) error { return p.sync.Pause() },
	script.Resume:        func(p *player, _ context.Context, _ script.Step) error { return p.resume() },
	script.Rotate:        func(p *player, ctx context.Context, _ script.Step) error { return p.sandbox.Source.Rotate(ctx) },
	script.Purge:         (*player).purge,
	script.Cut:           (*player).breakLink,
	script.Stall:         (*player).breakLink,
	script.RestartServer: (*player).restartServer,
	script.CrashServer:   (*player).restartServer,
}

func (p *player) step(ctx context.Context, step script.Step) error {
	if err := p.park(ctx, step); err != nil {
		return err
	}
	if step.Kind != script.RunWorkload {
		p.Record(step)
	}
	return actions[step.Kind](p, ctx, step)
}

// park stops the sync before changes to the source, if the scenario asks for
// that, and starts it again before the next step that is about the sync.
func (p *player) park(ctx context.Context, step script.Step) error {
	switch step.Kind {
	case script.OnSource, script.RunWorkload:
		if !p.scenario.StopForChanges || !p.sync.Running() {
			return nil
		}
		if err := p.catchUp(ctx); err != nil {
			return err
		}
		p.parked = p.sync.Running()
		return p.stop(ctx, step)
	case script.OnTarget, script.Sleep, script.Rotate, script.Purge, script.RestartServer, script.CrashServer:
		return nil
	}
	if !p.parked {
		return nil
	}
	p.parked = false
	return p.spawn(ctx, script.Step{Flags: p.flags})
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// begin notes the flags of a sync that is about to start.
func (p *player) begin(flags []string) error {
	j, err := p.sandbox.Job(flags)
	p.flags = flags
	p.copying = p.copying || len(flags) > 0 || slices.ContainsFunc(j.Flows, func(f job.Flow) bool {
		return f.Snapshot.Mode == job.Always || f.Snapshot.Mode == job.WhenNeeded
	})
	return err
}

func (p *player) spawn(ctx context.Context, step script.Step) error {
	if err := p.begin(step.Flags); err != nil {
		return err
	}
	return p.bounded(ctx, func(ctx context.Context) error { return p.sync.Spawn(ctx, step.Flags) })
}

func (p *player) start(ctx context.Context, step script.Step) error {
	if err := p.spawn(ctx, step); err != nil {
		return err
	}
	return p.catchUp(ctx)
}

func (p *player) stop(ctx context.Context, _ script.Step) error {
	return cmp.Or(p.resume(), p.bounded(ctx, p.sync.Stop))
}

func (p *player) restart(ctx context.Context, step script.Step) error {
	if err := p.stop(ctx, step); err != nil {
		return err
	}
	return p.start(ctx, step)
}

func (p *player) once(ctx context.Context, step script.Step) error {
	if err := cmp.Or(p.begin(step.Flags), p.resume()); err != nil {
		return err
	}
	if err := p.bounded(ctx, func(ctx context.Context) error { return p.engine.Once(ctx, step.Flags) }); err != nil {
		return err
	}
	return p.copied(ctx)
}

func (p *player) reset(ctx context.Context, _ script.Step) error {
	j, err := p.sandbox.Job(p.flags)
	if err == nil {
		_, err = engine.Reset(ctx, j)
	}
	p.copying = true
	return err
}

func (p *player) wait(ctx context.Context, _ script.Step) error {
	if err := cmp.Or(p.resume(), p.finishWorkloads()); err != nil {
		return err
	}
	return p.catchUp(ctx)
}

func (p *player) catchUp(ctx context.Context) error {
	if err := p.resume(); err != nil || !p.sync.Running() {
		return err
	}
	if err := p.bounded(ctx, p.throughLinks); err != nil {
		return err
	}
	// Another pipeline may be further with the marker than with the other tables.
	// If they never agree, the next check says how.
	if p.Pipeline != nil && p.copying && len(p.background) == 0 {
		_ = p.settle(ctx, func() error { return p.checkVerdict(ctx, script.Verdict{Equal: true}) })
	}
	return p.copied(ctx)
}

func (p *player) copied(ctx context.Context) error {
	if !p.copying {
		return nil
	}
	p.copying = false
	return p.history.Copied(ctx, p.sandbox.Source.DB)
}

func (p *player) exec(ctx context.Context, step script.Step) error {
	for _, text := range step.SQL {
		err := p.boundedSQL(ctx, func(ctx context.Context) error { return p.sandbox.Side(step.Side).Exec(ctx, p.sandbox.Expand(text)) })
		if err != nil {
			return fmt.Errorf("SQL on the %s: %w", step.Side, err)
		}
	}
	return nil
}
