package load_test

import (
	"strings"
	"testing"

	"github.com/rowtally/rowtally/engine/job"
)

// fuzzFile holds that any text is either a job that can be routed, or an error that names the file.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		j, err := read(name, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), name+":") && !strings.HasPrefix(err.Error(), "no ") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		for _, route := range j.Routes(job.ParseName("shop.user")) {
			if route.Target.Database == "" || route.Target.Table == "" || (route.From != nil && route.To != nil && len(route.From) != len(route.To)) {
				t.Fatalf("unusable route: %+v", route)
			}
		}
	})
}

func FuzzScript(f *testing.F) {
	fuzzFile(f, "job.sql", script, catalog+"SET a.b = c; USE CATALOG live; INSERT INTO spare.copy.a (x) SELECT u.x FROM user /*+ OPTIONS('server-id'='1') */ u")
}

func FuzzPipeline(f *testing.F) {
	fuzzFile(f, "job.yaml", pipeline, "source: &s {type: mysql, hostname: h, tables: [shop.user]}\nsink:\n  <<: *s\n  name: |\n    x\n")
}
