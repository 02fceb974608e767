// Package mysqltest gives Ginkgo specs real MySQL servers and fresh databases.
//
// The shared pair starts on first use and goes away with the test process, so a
// suite needs no setup. ROWTALLY_TEST_MYSQL sets its versions, such as 8.0 or
// 5.7:8.4, and ROWTALLY_TEST_GTID=on turns GTIDs on. ROWTALLY_TEST_SOURCE and
// ROWTALLY_TEST_TARGET name running servers to use in its place.
package mysqltest

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// Options are the servers that the environment asks for.
func Options() servers.Options {
	return servers.Options{Version: os.Getenv("ROWTALLY_TEST_MYSQL"), GTID: os.Getenv("ROWTALLY_TEST_GTID") == "on"}
}

var shared = sync.OnceValues(func() (servers.Pair, error) {
	sourceURL, targetURL := os.Getenv("ROWTALLY_TEST_SOURCE"), os.Getenv("ROWTALLY_TEST_TARGET")
	if sourceURL == "" {
		return servers.StartPair(context.Background(), Options())
	}
	source, sourceErr := conn.Parse(sourceURL)
	target, targetErr := conn.Parse(cmp.Or(targetURL, sourceURL))
	return servers.Pair{Source: servers.Named(source), Target: servers.Named(target)}, cmp.Or(sourceErr, targetErr)
})

// Pair is the pair that all specs of this process share. Do not stop or reconfigure it.
func Pair() servers.Pair {
	ginkgo.GinkgoHelper()
	pair, err := shared()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return pair
}

// Databases makes an empty database on each server of the shared pair, until the spec ends.
func Databases() (source, target *Database) {
	ginkgo.GinkgoHelper()
	pair := Pair()
	return NewDatabase(pair.Source), NewDatabase(pair.Target)
}

// Private starts a server of the source's version with these mysqld arguments, until the spec ends.
func Private(args ...string) *servers.Server {
	ginkgo.GinkgoHelper()
	o := Options()
	o.Args = args
	var err error
	o.Version, _, err = servers.Versions(o.Version)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	server, err := servers.Start(context.Background(), o)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(server.Close)
	return server
}
