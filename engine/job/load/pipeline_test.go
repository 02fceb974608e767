package load_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/userfile"
)

const pipeline = `source:
  type: mysql
  hostname: old.invalid
  port: ${PORT}
  username: reader
  password: 007  # 密码
  tables: shop.\.*, crm_[0-9]{1,2}.contact
  tables.exclude: shop.tmp_\.*
  server-id: 5400-5404
sink:
  type: mysql
  hostname: new.invalid
  port: "4001"
  username: writer
  password:
route:
  - source-table: crm_\.*.contact
    sink-table: all.contacts
  - source-table: shop.log_\.*
    sink-table: archive.old_<>
    replace-symbol: <>
  - source-table: shop.log_a
    sink-table: shop.log_a
transform:
  - source-table: shop.user
    projection: id, name AS full_name
    primary-keys: id, full_name
  - source-table: shop.user\.*
    projection: \*
    primary-keys: [id]
pipeline:
  name: everything
  parallelism: 2
  schema.change.behavior: exception
`

var _ = Describe("a pipeline file", func() {
	It("selects, routes and shapes tables of several databases", func() {
		j := must(read("job.yaml", pipeline))
		Expect(routes(j, "shop.orders")).To(ConsistOf("shop.orders []>[] []"))
		Expect(routes(j, "shop.tmp_1")).To(BeEmpty())
		Expect(routes(j, "crm_12.contact")).To(ConsistOf("all.contacts []>[] []"))
		Expect(routes(j, "crm_123.contact")).To(BeEmpty())
		Expect(routes(j, "shop.log_a")).To(ConsistOf("archive.old_log_a []>[] []", "shop.log_a []>[] []"))
		Expect(routes(j, "shop.user")).To(ConsistOf("shop.user [id name]>[id full_name] [id full_name]"))
		Expect(routes(j, "shop.users")).To(ConsistOf("shop.users []>[] [id]"))
	})

	It("takes values as they are written, quoted or not", func() {
		j := must(read("job.yml", "\ufeff"+strings.NewReplacer("\n", "\r\n", "sink:", "Sink:").Replace(pipeline)))
		Expect(j.Source.URL()).To(Equal("mysql://reader:007@old.invalid:4000/"))
		Expect(j.Target.URL()).To(Equal("mysql://writer@new.invalid:4001/"))
		Expect(j).To(And(HaveField("Name", "everything"), HaveField("Threads", 2), HaveField("SchemaChanges", job.StopAtChanges)))
	})

	It("fills a route's target from the groups of both parts of the source's name", func() {
		grouped := strings.NewReplacer(`crm_\.*.contact`, `crm_(\d+).(con)(x)?tact`, "all.contacts", "all_$1.$2$3_$10").Replace(pipeline)
		Expect(routes(must(read("job.yaml", grouped)), "crm_12.contact")).To(ConsistOf("all_12.con_120 []>[] []"))
		quoted := strings.Replace(pipeline, "all.contacts", "all.`c$1`", 1)
		Expect(routes(must(read("job.yaml", quoted)), "crm_12.contact")).To(ConsistOf("all.c$1 []>[] []"))
	})

	DescribeTable("stops at a schema change that Flink would pass over, and says so", func(behavior string) {
		j := must(read("job.yaml", strings.Replace(pipeline, "exception", behavior, 1)))
		Expect(j.SchemaChanges).To(Equal(job.StopAtChanges))
		Expect(j.Unused).To(ConsistOf(HavePrefix("schema.change.behavior (" + behavior)))
	}, Entry(nil, "lenient"), Entry(nil, "ignore"))

	It("gives way to flags", func() {
		j := must(read("job.yaml", pipeline, "--threads=8", "--tables=shop.*,lead,new.t", "--exclude=orders", "--schema-changes=follow"))
		Expect(j).To(And(HaveField("Threads", 8), HaveField("SchemaChanges", job.FollowChanges)))
		Expect(routes(j, "crm_1.contact")).To(BeEmpty())
		Expect(routes(j, "shop.orders")).To(BeEmpty())
		for _, table := range []string{"shop.tmp_1", "crm_1.lead", "new.t"} {
			Expect(routes(j, table)).To(HaveLen(1))
		}
		Expect(routes(j, "new.lead")).To(BeEmpty())
	})

	It("may not route or transform a table that the source lacks", func() {
		shop := []schema.Name{job.ParseName("shop.user"), job.ParseName("shop.log_a")}
		all := append([]schema.Name{job.ParseName("crm_1.contact")}, shop...)
		check := func(old, typo string, tables []schema.Name, args ...string) error {
			return must(read("job.yaml", strings.Replace(pipeline, old, typo, 1), args...)).CheckNames(tables)
		}
		Expect(check("", "", all)).To(Succeed())
		Expect(check("shop.user\n", "shop.usre\n", all)).To(MatchError(ContainSubstring(`transform: unknown source table "shop.usre"`)))
		Expect(check("shop.user\n", "shpo.user\n", all)).To(MatchError(ContainSubstring("shpo.user")))
		Expect(check(`shop.log_\.*`, `shop.lgo_\.*`, all)).To(MatchError(ContainSubstring("route: no table of the source matches")))
		for _, narrow := range []string{"--tables=shop.user", "--source=mysql://u@old.invalid/shop"} {
			Expect(check("", "", shop, narrow)).To(Succeed())
			Expect(check("shop.user\n", "shop.usre\n", shop, narrow)).To(MatchError(ContainSubstring("shop.usre")))
		}
	})

	DescribeTable("is refused with its place and cause", func(old, replacement, message string) {
		_, err := read("job.yaml", strings.Replace(pipeline, old, replacement, 1))
		Expect(err).To(MatchError(ContainSubstring(message)))
		Expect(err.Error()).NotTo(ContainSubstring("007"))
	},
		Entry(nil, "route:", "routes:", `job.yaml:16:1: unknown field "routes"; did you mean "route"?`),
		Entry(nil, "route:", "Sink:", `job.yaml:16:1: "Sink" is given twice`),
		Entry(nil, "server-id", "serverid", `job.yaml:9:3: unknown option "serverid"; did you mean "server-id"?`),
		Entry(nil, `shop.\.*,`, "shop.*,", `job.yaml:7:3: tables: shop.*: `),
		Entry(nil, `shop.\.*,`, "shop,", "expected database.table"),
		Entry(nil, "sink:\n  type: mysql", "sink:\n  type: doris", `job.yaml:11:3: type: expected mysql, not "doris"`),
		Entry(nil, "primary-keys: [id]", "filter: id > 1", "job.yaml:30:5: filter is not supported"),
		Entry(nil, "name AS", "UPPER(name) AS", "job.yaml:26:5: projection:"),
		Entry(nil, "exception", "never", `job.yaml:34:3: schema.change.behavior: expected`),
		Entry(nil, "  password: 007", "    password: 007", "job.yaml:5:"),
		Entry(nil, "all.contacts", "all.c_$1", `job.yaml:18:5: sink-table: crm_.*.contact has no group $1`),
	)
})

var _ = DescribeTable("the manual's example is a job", func(kind, route string) {
	manual, err := userfile.Read("../../../docs/jobs.md")
	Expect(err).NotTo(HaveOccurred())
	_, text, _ := strings.Cut(manual.Text, "```"+kind+"\n")
	text, _, _ = strings.Cut(text, "```")
	j := must(load.Job(load.Input{File: userfile.File{Name: "job." + kind, Text: text}, Env: environment("OLD_PASSWORD=a", "NEW_PASSWORD=b")}))
	Expect(routes(j, "shop.user")).To(ConsistOf(route))
},
	Entry(nil, "sql", "shop.user_new [id username email]>[id username email] [id username]"),
	Entry(nil, "yaml", "shop.user [id username]>[id login] [id login]"),
)
