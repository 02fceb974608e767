package job_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/schema"
)

func TestJob(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "job")
}

func reading(database string, flow job.Flow) job.Job {
	return job.Job{Source: conn.Endpoint{Database: database}, Flows: []job.Flow{flow}}
}

func name(database, table string) schema.Name { return schema.Name{Database: database, Table: table} }

var _ = Describe("a job", func() {
	DescribeTable("selects by name or glob", func(urlDatabase, entry string, table schema.Name, selected bool) {
		j := reading(urlDatabase, job.Flow{Tables: []string{entry}})
		Expect(j.Routes(table) != nil).To(Equal(selected))
		if selected {
			Expect(j.ReadsDatabase(table.Database)).To(BeTrue())
			Expect(j.CheckNames([]schema.Name{table})).To(Succeed())
		}
	},
		Entry(nil, "shop", "user", name("shop", "user"), true),
		Entry(nil, "shop", "user", name("crm", "user"), false),
		Entry(nil, "shop", "shop.user", name("shop", "user"), true),
		Entry(nil, "shop", "s*", name("shop", "user"), false),
		Entry(nil, "shop", "*", name("shop", "a/b\n.c"), true),
		Entry(nil, "shop", "a.b", name("shop", "a.b"), true),
		Entry(nil, "shop", "订?", name("shop", "订单"), true),
		Entry(nil, "shop", "t[!0-4]", name("shop", "t3"), false),
		Entry(nil, "shop", "t[1]", name("shop", "t[1]"), true),
		Entry(nil, "shop", "t[9-0]", name("shop", "t"), false),
		Entry(nil, "shop", "`a*`", name("shop", "ab"), false),
		Entry(nil, "", "shard_*.user", name("shard_7", "user"), true),
		Entry(nil, "", "shard_*.user", name("shop", "user"), false),
		Entry(nil, "", "`a.b`.`c``d`", name("a.b", "c`d"), true),
	)

	It("prefers a table's own rename to a glob's, and a longer glob to a shorter", func() {
		j := reading("shop", job.Flow{Rename: map[string]string{"*": "rest", "log_*": "logs", "log_1": "first"}})
		for table, target := range map[string]string{"log_1": "first", "log_2": "logs", "user": "rest"} {
			Expect(j.Routes(name("shop", table))[0].Target).To(Equal(name("shop", target)))
		}
	})

	DescribeTable("refuses a name that matches nothing", func(flow job.Flow, message string) {
		Expect(reading("shop", flow).CheckNames([]schema.Name{name("shop", "orders")})).To(MatchError(message))
	},
		Entry(nil, job.Flow{Tables: []string{"orders", "order"}}, `--tables: unknown source table "order"; did you mean "orders"?`),
		Entry(nil, job.Flow{Tables: []string{"x*"}}, `--tables: no table of the source matches "x*"`),
		Entry(nil, job.Flow{UpsertKeys: map[string][]string{"Orders": {"id"}}}, `--upsert-key: unknown source table "Orders"; did you mean "orders"?`),
		Entry(nil, job.Flow{Rename: map[string]string{"ordrs": "o"}}, `--rename: unknown source table "ordrs"; did you mean "orders"?`),
	)

	It("refuses to send a table into one target twice", func() {
		j := job.Job{Source: conn.Endpoint{Database: "shop"}, Flows: []job.Flow{{}, {Tables: []string{"a"}}}}
		Expect(j.CheckNames([]schema.Name{name("shop", "a")})).To(MatchError(ContainSubstring("twice")))
	})

	DescribeTable("fills a catalog's table by position, and keys it as the table is keyed", func(target *schema.Table, to, key []string) {
		route := job.Route{Catalog: true}.Into(table("id", "id", "name"), target)
		Expect(route.To).To(Equal(to))
		Expect(route.Key).To(Equal(key))
	},
		Entry("missing", nil, nil, nil),
		Entry("the same table", table("id", "id", "name"), nil, nil),
		Entry("other names", table("a", "a", "b"), []string{"a", "b"}, nil),
		Entry("another key", table("name", "id", "name"), nil, []string{"name"}),
	)
})

func table(key string, columns ...string) *schema.Table {
	t := &schema.Table{Indexes: []schema.Index{{Name: "PRIMARY", Unique: true, Parts: []schema.IndexPart{{Column: key}}}}}
	for _, column := range columns {
		t.Columns = append(t.Columns, schema.Column{Name: column})
	}
	return t
}

func BenchmarkRoutes(b *testing.B) {
	var j job.Job
	for i := range 10_000 {
		j.Flows = append(j.Flows, job.Flow{Sources: []job.Pattern{{Database: job.Exactly("shop"), Table: job.Exactly(fmt.Sprint("t", i))}}})
	}
	j = j.WithDefaults()
	for b.Loop() {
		j.Routes(name("shop", "t9999"))
	}
}
