package main_test

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/reports"
)

var _ = Describe("the command line", func() {
	It("has an example in each command's help, and each flag in the manual", func() {
		manual := contents("../../docs/commands.md")
		_, list, _ := strings.Cut(rowtally(0, "--help").stdout, "Commands:\n")
		list, _, _ = strings.Cut(list, "\n\n")
		Expect(list).To(ContainSubstring("verify"))
		for line := range strings.Lines(list) {
			command := strings.Fields(line)[0]
			if command == "completion" || command == "help" {
				continue
			}
			help := rowtally(0, command, "--help").stdout
			Expect(help).To(MatchRegexp(`(?s)Examples:\n.*rowtally %s`, command))
			for _, flag := range regexp.MustCompile(`(?m)^ {2}(?:-\w,| {3}) (--[\w-]+)`).FindAllStringSubmatch(help, -1) {
				Expect(strings.Contains(manual, "`"+flag[1])).To(BeTrue(), "docs/commands.md lacks %s of %s", flag[1], command)
			}
		}
	})

	It("tells its version", func() {
		Expect(rowtally(0, "--version").stdout).To(MatchRegexp(`^rowtally version \S+\n$`))
	})

	It("completes commands and values in the shell", func() {
		Expect(rowtally(0, "completion", "bash").stdout).To(ContainSubstring("__start_rowtally"))
		Expect(rowtally(0, "__complete", "verify", "--existing", "").stdout).To(HavePrefix("refuse\ntruncate\nkeep\n"))
		Expect(rowtally(0, "__complete", "fuzz", "--mysql", "").stdout).To(HavePrefix("5.7\n8.0\n"))
	})

	DescribeTable("refuses a slip in one line that shows no password", func(message string, args ...string) {
		out := rowtally(2, args...)
		Expect(out.stdout).To(BeEmpty())
		Expect(out.stderr).To(ContainSubstring(message))
		Expect(out.stderr).To(MatchRegexp(`^rowtally: [^\n\x1b]+\n$`))
		Expect(out.stderr).NotTo(ContainSubstring("hunter2"))
	},
		Entry(nil, `unknown flag "--sorce"; did you mean "--source"?`, "verify", "--sorce=mysql://u:hunter2@db.invalid/d"),
		Entry(nil, "unknown flag -p", "verify", "-phunter2"),
		Entry(nil, "JOB is a file", "verify", "mysql://u:hunter2@db.invalid/d"),
		Entry(nil, "unknown command", "mysql://u:hunter2@db.invalid/d"),
		Entry(nil, "user=u&password=***", "test", "jdbc:mysql://db.invalid/d?user=u&password=hunter2"),
		Entry(nil, "not a supported MySQL version", "test", "--mysql", "mysql://u:hunter2@db.invalid/d"),
		Entry(nil, "not a server's URL", "init", "mysql://u:hunter2@db.invalid/d"),
		Entry(nil, `unknown command "verfy"; did you mean "verify"?`, "help", "verfy"),
		Entry(nil, "no source server", "verify"),
		Entry(nil, `\x1b[2J.sql`, "verify", "\x1b[2J.sql"),
		Entry(nil, "--report", "verify", "--report", "out.pdf"),
		Entry(nil, "--where shapes the comparison", "sync", "--where=1", "--source=mysql://u@db.invalid/a", "--target=mysql://u@db.invalid/b"),
		Entry(nil, "no shard", "verify", "--shard", "0/2"),
		Entry(nil, "name the JSON reports", "merge"),
	)

	It("answers in JSON even when it cannot run, and replaces an older report", func() {
		report := saved("report.json", `{"verdict": "equal"}`)
		out := rowtally(2, "verify", "--format", "json", "--log-format", "json", "--report", report)
		Expect(out.document()).To(And(HaveField("Verdict", reports.Inconclusive), HaveField("Error", ContainSubstring("no source server"))))
		Expect(contents(report)).To(MatchJSON(out.stdout))
		Expect(out.stderr).To(MatchRegexp(`^\{"time":.*"level":"ERROR".*\}\n$`))
	})
})
