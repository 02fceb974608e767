package scenarios_test

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/servers"
)

func ExampleRunner() {
	ctx := context.Background()
	all, err := scenarios.Load("suite/basics/key-update.yaml")
	if err != nil {
		panic(err)
	}
	pair, err := servers.StartPair(ctx, servers.Options{Version: "5.7"})
	if err != nil {
		panic(err)
	}
	defer pair.Close()

	run, err := scenarios.Runner{Servers: pair}.Run(ctx, all)
	if err != nil {
		panic(err)
	}
	fmt.Println(run.Verdict, run.Scenarios[0].Name)
	// Output: passed suite/basics/key-update
}
