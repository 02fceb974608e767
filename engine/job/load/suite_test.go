package load_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/userfile"
)

func TestLoad(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "load")
}

// The specs only read jobs. No host named here is ever dialled.
var servers = []string{"--source", "mysql://u@old.invalid/shop", "--target", "mysql://u@new.invalid/copy"}

func environment(pairs ...string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
}

func read(name, text string, args ...string) (job.Job, error) {
	file, err := userfile.New(name, []byte(text))
	if err != nil {
		return job.Job{}, err
	}
	return load.Job(load.Input{File: file, Args: args, Env: environment("PASSWORD=it's; -- fine", "PORT=4000", "TABLE=user")})
}

func must(j job.Job, err error) job.Job {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return j
}

// routes spells where a table goes: "target from>to key".
func routes(j job.Job, table string) []string {
	var lines []string
	for _, r := range j.Routes(job.ParseName(table)) {
		lines = append(lines, fmt.Sprintf("%s %v>%v %v", r.Target, r.From, r.To, r.Key))
	}
	return lines
}

func snapshot(j job.Job, table string) job.Snapshot {
	return j.Routes(job.ParseName(table))[0].Snapshot
}
