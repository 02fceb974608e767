package specs

import (
	"context"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// Suite is the servers of a Ginkgo suite. Set its Pipeline to test another pipeline.
type Suite struct{ scenarios.Runner }

// Shared starts one pair of servers for all processes of `ginkgo -p`. Call it at
// the top level; it is the suite's SynchronizedBeforeSuite. The servers are there
// once specs run.
func Shared(o servers.Options) *Suite {
	s := new(Suite)
	ginkgo.SynchronizedBeforeSuite(func() []byte {
		s.Servers = Pair(ginkgo.GinkgoTB(), o)
		return []byte(s.Servers.Source.Endpoint.URL() + "\n" + s.Servers.Target.Endpoint.URL())
	}, func(urls []byte) {
		if s.Servers.Source == nil { // the first process owns the servers
			source, target, _ := strings.Cut(string(urls), "\n")
			s.Servers = servers.Pair{Source: named(source), Target: named(target)}
		}
	})
	return s
}

func named(url string) *servers.Server {
	e, err := conn.Parse(url)
	must(ginkgo.GinkgoTB(), err)
	return servers.Named(e)
}

// Files makes a spec of each scenario in these files and folders.
func (s *Suite) Files(paths ...string) bool { return s.describe(scenarios.Load(paths...)) }

// Builtin makes a spec of each built-in scenario.
func (s *Suite) Builtin() bool { return s.describe(scenarios.Builtin()) }

func (s *Suite) describe(all []script.Scenario, err error) bool {
	return ginkgo.Describe("Scenario", func() {
		if err != nil {
			ginkgo.It("files can be read", func() { ginkgo.Fail(err.Error()) })
		}
		for _, scenario := range all {
			node := []any{func(ctx context.Context) { play(ctx, ginkgo.GinkgoTB(), s.Runner, scenario) }}
			// Ginkgo runs a serial spec alone, in the process that owns the servers.
			if scenario.Exclusive() || (s.Pipeline != nil && (s.Pipeline.Parallel < 2 || s.Pipeline.Throwaway)) {
				node = append(node, ginkgo.Serial)
			}
			ginkgo.It(scenario.Name, node...)
		}
	})
}
