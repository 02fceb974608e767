package main_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
)

func TestRowtally(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	RunSpecs(t, "rowtally")
}

var binary string

var _ = SynchronizedBeforeSuite(func() []byte {
	path, err := gexec.Build("github.com/rowtally/rowtally/cmd/rowtally", "-ldflags=-s -w")
	Expect(err).NotTo(HaveOccurred())
	return []byte(path)
}, func(path []byte) { binary = string(path) })

var _ = SynchronizedAfterSuite(func() {}, gexec.CleanupBuildArtifacts)

// start runs the built binary in an empty folder, without the user's own servers and passwords.
func start(args ...string) *gexec.Session {
	GinkgoHelper()
	cmd := exec.Command(binary, args...)
	cmd.Dir = GinkgoT().TempDir()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "ROWTALLY_SOURCE") || strings.HasPrefix(entry, "ROWTALLY_TARGET")
	})
	if slices.Contains(args, "--source") { // otherwise it needs the servers in the user's cache
		cmd.Env = append(cmd.Env, "HOME="+cmd.Dir)
	}
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait() })
	return session
}

// printed is what a finished command wrote.
type printed struct{ stdout, stderr string }

// rowtally runs the binary to its end, and expects this exit code.
func rowtally(code int, args ...string) printed {
	GinkgoHelper()
	session := start(args...).Wait()
	Expect(session.ExitCode()).To(Equal(code), "exit code of rowtally %q", args)
	return printed{string(session.Out.Contents()), string(session.Err.Contents())}
}

// document reads stdout, which must be one JSON document and nothing else.
func (p printed) document() (doc reports.Document) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(p.stdout), &doc)).To(Succeed())
	return doc
}

// databases are a source and a target for one spec.
type databases struct{ source, target *mysqltest.Database }

func newDatabases(setup ...string) databases {
	GinkgoHelper()
	source, target := mysqltest.Databases()
	source.Exec(setup...)
	return databases{source, target}
}

// args is a command with these databases as its job.
func (d databases) args(command string, more ...string) []string {
	return append([]string{command, "--source", d.source.Endpoint.URL(), "--target", d.target.Endpoint.URL()}, more...)
}

func saved(name, text string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), name)
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

func contents(path string) string {
	GinkgoHelper()
	data, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(data)
}
