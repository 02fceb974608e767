package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/play"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/script"
)

// round is a scenario being drawn.
type round struct {
	script.Scenario
	*rand.Rand
	stage play.Stage
	ddl   bool
}

// draw makes the scenario of one seed, out of what the pipeline claims and the servers allow.
func draw(seed uint64, stage play.Stage, o Options) script.Scenario {
	r := &round{Rand: rand.New(rand.NewPCG(seed, 0xf022)), stage: stage}
	r.Name, r.About = fmt.Sprint("seed ", seed), fmt.Sprintf("Found by rowtally fuzz --seed %d.", seed)
	r.ddl = r.IntN(3) == 0
	r.Job = []string{fmt.Sprint("--chunk-size=", 2+r.IntN(30)), fmt.Sprint("--threads=", 1+r.IntN(4))}
	r.tables(seed, o.Schema)
	r.Job = append(r.Job, o.Job...)

	r.add(script.Step{Kind: script.RunWorkload, Workload: script.Workload{Seed: r.Uint64() >> 32, Rows: 5 + r.IntN(60), Writers: 1}})
	if r.IntN(3) > 0 {
		r.write(true)
	}
	r.begin()
	for range 2 + r.IntN(3) {
		r.write(r.IntN(2) == 0)
		r.fault()
		if r.IntN(4) == 0 {
			r.do(script.ExpectSynced)
		}
	}
	r.write(false)
	r.do(script.ExpectSynced)
	return r.Scenario
}

func (r *round) claims(g script.Guarantee) bool { return r.stage.Pipeline.Claims(g) }

func (r *round) tables(seed uint64, schema *userfile.File) {
	setup := script.Step{Kind: script.OnSource, Side: script.Source}
	defer func() { r.Setup = []script.Step{setup} }()
	if schema != nil {
		setup.SQL = []string{schema.Text}
		return
	}
	if seed%5 == 0 && r.claims(script.Engine) { // cascades are not in the binlog, so few other pipelines follow them
		setup.SQL = workload.Family(seed)
		return
	}
	for _, table := range workload.Tables(seed) {
		if table.Keyless && !r.claims(script.Keyless) {
			continue
		}
		setup.SQL = append(setup.SQL, table.Create)
		if table.Name == workload.UpsertTable && r.claims(script.Upsert) {
			r.Job = append(r.Job, "--upsert-key="+workload.UpsertTable+"="+workload.UpsertKey)
		}
	}
}

func (r *round) add(step script.Step) { r.Steps = append(r.Steps, step) }

func (r *round) do(kinds ...script.Kind) {
	for _, kind := range kinds {
		r.add(script.Step{Kind: kind})
	}
}

func (r *round) write(background bool) {
	r.add(script.Step{Kind: script.RunWorkload, Workload: script.Workload{
		Seed: r.Uint64() >> 32, Changes: 20 + r.IntN(100), Writers: 1 + r.IntN(3), DDL: r.ddl, Background: background,
	}})
}

func (r *round) nap(most int) {
	r.add(script.Step{Kind: script.Sleep, Duration: time.Duration(1+r.IntN(most)) * time.Millisecond})
}

// begin starts the sync, and at times moves on while it is still copying or catching up.
func (r *round) begin() {
	if r.IntN(2) == 0 {
		r.do(script.Start)
		return
	}
	r.do(script.Spawn)
	r.nap(300)
}

func (r *round) fault() {
	side := []script.Side{script.Source, script.Target}[r.IntN(2)]
	restarts, link := r.claims(script.Restarts), r.claims(script.LinkFaults)
	server := r.claims(script.ServerFaults) && r.stage.Servers.Throwaway()
	switch n := r.IntN(100); {
	case n < 35 && restarts:
		r.nap(100)
		r.do([]script.Kind{script.Kill, script.Kill, script.Stop}[r.IntN(3)])
		r.write(false)
		r.begin()
	case n < 50 && link:
		r.nap(100)
		r.add(script.Step{Kind: script.Cut, Side: side})
	case n < 60 && link:
		r.do(script.Pause)
		r.write(false)
		r.nap(3000) // may outlast the sync's leases
		r.do(script.Resume)
	case n < 75 && link:
		r.add(script.Step{Kind: script.Stall, Side: side})
		r.write(false)
		r.nap(500)
		if r.IntN(2) == 0 {
			r.add(script.Step{Kind: script.Cut, Side: side})
		}
		r.do(script.Resume)
	case n < 85 && r.stage.Servers.Throwaway():
		r.do(script.Rotate)
	case n < 92 && server:
		r.do(script.Wait, script.Purge, script.Wait) // no sync can survive the loss of a binlog that it needs
	case server:
		r.serverFault(side)
	}
}

// serverFault never crashes 5.7 in the middle of DDL, after which its own files need mending by hand.
func (r *round) serverFault(side script.Side) {
	server := r.stage.Servers.Source
	if side == script.Target {
		server = r.stage.Servers.Target
	}
	kind := []script.Kind{script.RestartServer, script.CrashServer}[r.IntN(2)]
	switch {
	case kind != script.CrashServer || !strings.HasPrefix(server.Version, "5."):
	case r.ddl:
		kind = script.RestartServer
	default:
		r.do(script.Wait) // the target's tables have then been created
		r.write(true)
		r.nap(100)
	}
	r.add(script.Step{Kind: kind, Side: side})
}
