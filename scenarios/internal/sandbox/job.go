package sandbox

import (
	"context"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/plan"
)

// Expand fills in the names of the databases.
func (b *Sandbox) Expand(text string) string {
	return strings.NewReplacer("${ROWTALLY_SOURCE_DATABASE}", b.Source.Database, "${ROWTALLY_TARGET_DATABASE}", b.Target.Database).Replace(text)
}

// Input describes the scenario's job with further flags. The servers come last,
// so that nothing in a scenario can point the job elsewhere.
func (b *Sandbox) Input(flags []string, through Route) load.Input {
	in := load.Input{File: b.scenario.Flink}
	in.File.Text = b.Expand(in.File.Text)
	for _, flag := range append(append([]string{}, b.scenario.Job...), flags...) {
		in.Args = append(in.Args, b.Expand(flag))
	}
	in.Args = append(in.Args, "--source", through(b.Source).URL(), "--target", through(b.Target).URL(), "--state-db", b.Name+"_state")
	return in
}

// Marker names the table through which another pipeline shows that it has caught up.
const Marker = "rowtally_marker"

// Job is the scenario's job with further flags, as the runner itself reaches the servers.
func (b *Sandbox) Job(flags []string) (job.Job, error) {
	j, err := load.Job(b.Input(flags, (*Side).direct))
	for i := range j.Flows {
		j.Flows[i].Skip = append(j.Flows[i].Skip, job.Pattern{Table: markers})
	}
	return j.WithDefaults(), err
}

var markers, _ = job.Regexp(Marker + ".*")

// Plan resolves the job against the tables as they are now. It needs no closing.
func (b *Sandbox) Plan(ctx context.Context, flags []string) (*plan.Plan, error) {
	j, err := b.Job(flags)
	if err != nil {
		return nil, err
	}
	p := &plan.Plan{Job: j, Source: b.Source.DB, Target: b.Target.DB}
	return p, p.Resolve(ctx)
}
