package load_test

import (
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/userfile"
)

func flags(args ...string) (job.Job, error) { return read("", "", slices.Concat(servers, args)...) }

func saved(name, text string) string {
	path := filepath.Join(GinkgoT().TempDir(), name)
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

var _ = Describe("flags", func() {
	It("select, rename and key tables", func() {
		j := must(flags("--tables", "user, log_*", "--tables=`a,b`", "--exclude", "log_tmp", "--rename", "log_*=logs,user=crm.people", "--upsert-key", "user=id,`x,y`"))
		Expect(routes(j, "shop.user")).To(ConsistOf("crm.people []>[] [id x,y]"))
		Expect(routes(j, "shop.log_1")).To(ConsistOf("copy.logs []>[] []"))
		Expect(routes(j, "shop.a,b")).To(HaveLen(1))
		Expect(routes(j, "shop.log_tmp")).To(BeEmpty())
	})

	It("set how the engine runs", func() {
		j := must(flags("--existing=keep", "--state-db=s", "--rate-limit=9", "--max-load=Threads_running=25,Threads_connected=7", "--recopy=a*",
			"--lock-non-transactional", "--server-id=77", "--chunk-key=id", "--chunk-size=5", "--start-position=b.000003:4"))
		Expect(j).To(And(HaveField("Existing", job.Keep), HaveField("StateDB", "s"), HaveField("LockNonTransactional", true), HaveField("ServerIDs", [2]uint32{77, 77})))
		Expect(j.Limits).To(Equal(job.Limits{RowsPerSecond: 9, MaxLoad: map[string]int64{"Threads_running": 25, "Threads_connected": 7}}))
		Expect(j.Recopies(job.ParseName("shop.ab"))).To(BeTrue())
		Expect(snapshot(j, "shop.t")).To(Equal(job.Snapshot{Mode: job.SpecificOffset, File: "b.000003", Offset: 4, ChunkKey: "id", ChunkSize: 5}))
	})

	DescribeTable("refuse a bad value by the flag's name", func(message string, args ...string) {
		_, err := flags(args...)
		Expect(err).To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "--tables: the value is empty", "--tables", ""),
		Entry(nil, "--threads: expected a whole number from 1", "--threads", "0"),
		Entry(nil, "--existing: expected refuse, truncate or keep", "--existing", "drop"),
		Entry(nil, "--snapshot-mode: expected initial", "--snapshot-mode", "first"),
		Entry(nil, "--upsert-key: expected TABLE=COL", "--upsert-key", "id"),
		Entry(nil, `--rename: "a" is given twice`, "--rename=a=b", "--rename=a=c"),
		Entry(nil, "--rename: the target is one table", "--rename=a*=b*"),
		Entry(nil, "--server-id:", "--server-id=9-3"),
		Entry(nil, "--start-gtids:", "--start-gtids=nonsense"),
		Entry(nil, "looks like seconds", "--start-time=1700000000"),
		Entry(nil, "keep one", "--start-time=2026-01-31T09:00:00Z", "--snapshot-mode=initial"),
		Entry(nil, "--time-zone:", "--time-zone=Mars/Olympus"),
		Entry(nil, "names no database", "--source=mysql://u@old.invalid"),
		Entry(nil, `write "t" as DATABASE.TABLE`, "--source=mysql://u@old.invalid", "--tables=t"),
	)
})

var _ = Describe("credentials", func() {
	env := environment("ROWTALLY_SOURCE=mysql://env@a.invalid/shop", "ROWTALLY_TARGET=mysql://env:own@b.invalid/copy",
		"ROWTALLY_SOURCE_PASSWORD=from env", "ROWTALLY_TARGET_PASSWORD=unused")

	It("come from the environment when nothing else gives them", func() {
		j := must(load.Job(load.Input{Env: env}))
		Expect(j.Source.URL()).To(Equal("mysql://env:from%20env@a.invalid:3306/shop"))
		Expect(j.Target.Password).To(BeEquivalentTo("own"))
		j = must(load.Job(load.Input{Env: env, File: userfile.File{Name: "job.sql", Text: script}}))
		Expect(j.Source.URL()).To(Equal("mysql://reader:hunter2@old.invalid:4000/"))
	})

	It("say what is missing", func() {
		_, err := load.Job(load.Input{})
		Expect(err).To(MatchError(ContainSubstring("no source server; pass --source")))
	})

	It("come from a password file", func() {
		Expect(must(flags("--target-password-file", saved("pw", "\ufeff p@ss \r\n"))).Target.Password).To(BeEquivalentTo(" p@ss "))
	})

	DescribeTable("come from [client] unasked, only for the login that it describes", func(group, url, want string) {
		home := filepath.Dir(saved(".my.cnf", "[client]\npassword = pw\n"+group))
		j := must(load.Job(load.Input{Args: slices.Concat(servers, []string{"--source", url}), Env: environment("HOME=" + home)}))
		Expect(j.Source.URL()).To(Equal(want))
		Expect(j.Target.Password).To(BeEmpty())
	},
		Entry("this machine", "user = app", "mysql://127.0.0.1:4000/d", "mysql://app:pw@127.0.0.1:4000/d"),
		Entry("its host", "host = old.invalid", "mysql://u@old.invalid:4000/d", "mysql://u:pw@old.invalid:4000/d"),
		Entry("another host", "", "mysql://u@old.invalid:4000/d", "mysql://u@old.invalid:4000/d"),
		Entry("another port", "port = 4001", "mysql://u@localhost:4000/d", "mysql://u@localhost:4000/d"),
		Entry("another user", "user = app", "mysql://u@localhost:4000/d", "mysql://u@localhost:4000/d"),
		Entry("a password of its own", "", "mysql://u:own@localhost:4000/d", "mysql://u:own@localhost:4000/d"),
	)

	It("come from the groups of ~/.my.cnf", func() {
		home := filepath.Dir(saved(".my.cnf", `[client]
user = app # everywhere
password = "a#b\"c"
!includedir /nowhere
[Old]
host = ::1
port = 4000
database = shop
ssl_mode = REQUIRED
[new]
password=other\sone
`))
		GinkgoT().Setenv("HOME", home)
		j := must(read("", "", "--source-option-group=old", "--target=mysql://me@new.invalid/copy", "--target-option-group", home+"/.my.cnf:new"))
		Expect(j.Source).To(Equal(conn.Endpoint{Network: "tcp", Address: "[::1]:4000", User: "app", Password: `a#b"c`, Database: "shop", TLS: conn.TLS{Mode: conn.TLSRequired}}))
		Expect(j.Target.URL()).To(Equal("mysql://me:other%20one@new.invalid:3306/copy"))
		_, err := flags("--source-option-group=odl")
		Expect(err).To(MatchError(ContainSubstring(`unknown group "odl"; did you mean "old"?`)))
	})
})
