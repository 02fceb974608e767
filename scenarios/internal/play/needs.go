package play

import (
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/scenarios/script"
)

// admit skips a scenario whose file alone shows that it cannot run here.
func (p *player) admit() error {
	if what := p.scenario.Disturbance(); what != "" && !p.Servers.Throwaway() {
		return skipped(what + " would disturb the whole server, which is not a throwaway one")
	}
	return p.claimed(p.needsOfSteps())
}

func (p *player) claimed(needs []script.Guarantee) error {
	if slices.Contains(needs, script.Engine) && !p.Pipeline.Claims(script.Engine) {
		return skipped("it needs Rowtally's own engine")
	}
	for _, g := range needs {
		if !p.Pipeline.Claims(g) {
			return skipped(fmt.Sprintf("the pipeline does not claim %q", g))
		}
	}
	return nil
}

func (p *player) checkServers() error {
	for _, side := range []script.Side{script.Source, script.Target} {
		server := p.sandbox.Side(side).DB.Server
		if wanted, ok := p.scenario.Needs.Versions[side]; ok && !wanted.Allows(server.Release) {
			return skipped(fmt.Sprintf("it needs a %s of MySQL %s, not %s", side, wanted, server.Version))
		}
	}
	if wanted := p.scenario.Needs.GTID; wanted != nil && *wanted != p.sandbox.Source.DB.Server.On("gtid_mode") {
		return skipped("it needs a source whose gtid_mode is not " + p.sandbox.Source.DB.Server.Variables["gtid_mode"])
	}
	return nil
}

// needsOfSteps lists the guarantees that the scenario declares, and those that its steps imply.
func (p *player) needsOfSteps() []script.Guarantee {
	s := p.scenario
	needs := slices.Clone(s.Needs.Guarantees)
	need := func(g script.Guarantee, when bool) {
		if when {
			needs = append(needs, g)
		}
	}
	need(script.Engine, s.Has(script.Once, script.Reset, script.ExpectError))
	need(script.Restarts, s.StopForChanges || s.Has(script.Stop, script.Kill, script.Restart))
	need(script.LinkFaults, s.Has(script.Pause, script.Cut, script.Stall))
	need(script.ServerFaults, s.Has(script.RestartServer, script.CrashServer, script.Purge))
	need(script.Routing, s.SameDatabase)
	need(script.DDL, s.Alters(""))
	running := false
	for _, step := range s.Steps {
		starts := step.Kind == script.Start || step.Kind == script.Spawn
		need(script.Engine, len(step.Flags) > 0 || (starts && running)) // flags, or a standby
		running = starts || step.Kind == script.Restart || (running && step.Kind != script.Stop && step.Kind != script.Kill)
	}
	return needs
}

// needsOfTables lists the guarantees that the job and its tables imply.
func (p *player) needsOfTables(resolved *plan.Plan) []script.Guarantee {
	var needs []script.Guarantee
	for _, pair := range resolved.Pairs {
		if pair.Route.Snapshot.Mode != job.Initial || resolved.Job.Existing != job.Refuse {
			needs = append(needs, script.Engine)
		}
		if pair.Upsert() {
			needs = append(needs, script.Upsert)
		}
		if len(pair.Source.Identities()) == 0 {
			needs = append(needs, script.Keyless)
		}
		if pair.Target != nil || pair.Listed() || pair.Route.Target.Table != pair.Source.Name.Table {
			needs = append(needs, script.Routing)
		}
	}
	return needs
}
