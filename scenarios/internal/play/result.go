package play

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// timed runs a step and puts it on the timeline.
func (p *player) timed(step script.Step, run func() error) error {
	start := time.Now()
	err := run()
	detail := []rune(strings.Join(strings.Fields(step.Argument()), " "))
	if len(detail) > 120 {
		detail = append(detail[:119], '…')
	}
	p.result.Steps = append(p.result.Steps, outcome.Step{
		Kind: string(step.Kind), Detail: string(detail), Line: step.Place.Line, Fault: step.Kind.Fault(),
		Start: start.Sub(p.began).Seconds(), Seconds: time.Since(start).Seconds(),
	})
	return err
}

func (p *player) conclude(ctx context.Context, err error) {
	if reason, ok := errors.AsType[skipped](err); ok {
		p.result.Verdict, p.result.Reason, p.result.Steps = outcome.Skipped, string(reason), nil
		return
	}
	failure, failed := errors.AsType[*outcome.Failure](err)
	switch {
	case err == nil:
		return
	case ctx.Err() != nil:
		p.result.Verdict, failure = outcome.Inconclusive, &outcome.Failure{Kind: outcome.Interrupted, Message: "the run was stopped"}
	case failed:
		p.result.Verdict = outcome.Failed
	default:
		p.result.Verdict, failure = outcome.Inconclusive, &outcome.Failure{Kind: outcome.CouldNotRun, Message: err.Error()}
	}
	if placed, ok := errors.AsType[*userfile.Error](err); ok && placed.Place.File == p.scenario.File {
		failure.Line, failure.Message = placed.Place.Line, placed.Err.Error()
	} else if steps := p.result.Steps; len(steps) > 0 {
		failure.Line = steps[len(steps)-1].Line
	}
	p.result.Failure = failure
}
