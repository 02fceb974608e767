package specs_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/servers"
	"github.com/rowtally/rowtally/scenarios/specs"
)

// This test is an example of the same without Ginkgo.
func TestScenarios(t *testing.T) {
	pair := specs.Pair(t, servers.Options{Version: "5.7"})
	specs.Run(t, scenarios.Runner{Servers: pair}, "testdata")
}

func TestMatcherIsLight(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../match").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"testcontainers", "ginkgo"} {
		if strings.Contains(string(packages), heavy) {
			t.Errorf("package match depends on %s", heavy)
		}
	}
}
