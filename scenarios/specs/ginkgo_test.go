package specs_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/scenarios/match"
	"github.com/rowtally/rowtally/scenarios/mysqltest"
	"github.com/rowtally/rowtally/scenarios/servers"
	"github.com/rowtally/rowtally/scenarios/specs"
)

// This file is an example of a user's Ginkgo suite.
func TestShop(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Shop")
}

var mysql = specs.Shared(servers.Options{Version: "5.7"})

var _ = mysql.Files("testdata")

var _ = Describe("Orders", func() {
	var source, target *mysqltest.Database

	BeforeEach(func() {
		source, target = mysqltest.NewDatabase(mysql.Servers.Source), mysqltest.NewDatabase(mysql.Servers.Target)
		source.Exec("CREATE TABLE orders (id INT PRIMARY KEY, state VARCHAR(10))")
	})

	It("reach the target", func() {
		sync := specs.Sync(GinkgoTB(), source.Endpoint, target.Endpoint)
		source.Exec("INSERT INTO orders VALUES (1, 'open')")
		Eventually(sync, "30s").Should(match.BeInSync())
		Expect(target.Rows("SELECT * FROM orders")).To(ConsistOf("1|open"))
	})

	It("are compared through two handles, and a failure shows the rows", func() {
		source.Exec("INSERT INTO orders VALUES (1, 'open')")
		target.Exec("CREATE TABLE orders (id INT PRIMARY KEY, state VARCHAR(10)); INSERT INTO orders VALUES (1, 'OPEN')")
		both := match.Databases{Source: source.DB, Target: target.DB}
		Expect(InterceptGomegaFailure(func() { Expect(both).To(match.BeInSync()) })).
			To(MatchError(And(ContainSubstring("orders"), ContainSubstring("open"), ContainSubstring("OPEN"))))

		target.Exec("UPDATE orders SET state = 'open'")
		Expect(both).To(match.BeInSync())
	})

	It("are neither in sync nor out of it when no table is selected", func() {
		none := match.Databases{Source: source.DB, Target: target.DB, Flows: []job.Flow{{Tables: []string{"nope"}}}}
		Expect(match.BeInSync().Match(none)).Error().To(MatchError(ContainSubstring("nope")))
	})
})
