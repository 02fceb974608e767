package scenarios_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/specs"
)

func TestMain(m *testing.M) {
	if bug, ok := os.LookupEnv(bugVariable); ok {
		runFlawedPipeline(bug)
	}
	m.Run()
}

func TestScenarios(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Scenarios")
}

var mysql = specs.Shared(mysqltest.Options())

var _ = mysql.Builtin()

func write(name, text string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), name)
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

func load(text string) []script.Scenario {
	GinkgoHelper()
	all, err := scenarios.Load(write("s.yaml", text))
	Expect(err).NotTo(HaveOccurred())
	return all
}

func builtin(names ...string) (some []script.Scenario) {
	GinkgoHelper()
	all, err := scenarios.Builtin()
	Expect(err).NotTo(HaveOccurred())
	for _, name := range names {
		var found script.Scenario
		Expect(all).To(ContainElement(HaveField("Name", name), &found))
		some = append(some, found)
	}
	return some
}

func run(ctx context.Context, runner scenarios.Runner, all []script.Scenario) outcome.Run {
	GinkgoHelper()
	result, err := runner.Run(ctx, all)
	Expect(err).NotTo(HaveOccurred())
	return result
}

func report(run outcome.Run) string {
	GinkgoHelper()
	var text strings.Builder
	Expect(reports.Write(&text, reports.OfTests(run), reports.Text)).To(Succeed())
	return text.String()
}
