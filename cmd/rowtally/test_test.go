package main_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/rowtally/rowtally/reports"
)

var _ = Describe("rowtally test", func() {
	It("passes what init wrote, on servers of its own", func() {
		dir := GinkgoT().TempDir()
		rowtally(0, "init", dir)
		Expect(rowtally(2, "init", dir).stderr).To(ContainSubstring("exists already"))
		Expect(rowtally(0, "test", dir, "--format", "json").document().Verdict).To(Equal(reports.Passed))
	})

	It("exits 1 at a wrong row, and 2 at a typo", func() {
		const scenario = "source: CREATE TABLE t (n INT)\nsteps:\n  - once\n  - "
		d := newDatabases()
		Expect(rowtally(1, d.args("test", saved("s.yaml", scenario+"expect: {t: [[41]]}"))...).stdout).
			To(And(ContainSubstring("s.yaml:4"), ContainSubstring("41")))
		Expect(rowtally(2, d.args("test", saved("s.yaml", scenario+"expcet: {t: []}"))...).stderr).
			To(And(ContainSubstring("s.yaml:4:5"), ContainSubstring(`did you mean "expect"`)))
	})

	It("cleans up after an interrupt", func() {
		d, tmp := newDatabases(), GinkgoT().TempDir()
		scenario := saved("s.yaml", "source: CREATE TABLE interrupted (n INT)\nsteps: [spawn, sleep: 1h, verify: equal]")
		GinkgoT().Setenv("TMPDIR", tmp)
		session := start(d.args("test", scenario)...)
		tables := func() []string {
			return d.source.Rows("SELECT table_schema FROM information_schema.tables WHERE table_name = 'interrupted'")
		}
		Eventually(tables).ShouldNot(BeEmpty())
		Eventually(session.Interrupt()).Should(gexec.Exit(2))
		Expect(session.Out).To(gbytes.Say("interrupted"))
		Expect(tables()).To(BeEmpty())
		Expect(filepath.Glob(filepath.Join(tmp, "rowtally-*"))).To(BeEmpty())
	})
})

var _ = Describe("rowtally fuzz", func() {
	It("writes a failure as a file that test replays", func() {
		d, dir := newDatabases(), GinkgoT().TempDir()
		dead := saved("dead.yaml", "start: exit 7")
		Expect(rowtally(1, d.args("fuzz", "--seed", "9", "--pipeline", dead, "--out", dir)...).stdout).To(ContainSubstring("fuzz-9.yaml"))
		Expect(os.ReadDir(dir)).To(HaveLen(1))
		Expect(rowtally(1, d.args("test", dir, "--pipeline", dead)...).stdout).To(ContainSubstring("exit status 7"))
	})
})
