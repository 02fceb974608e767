package main

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/fuzz"
)

func (a *app) fuzzCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Look for lost rows with generated workloads and faults",
		Long: `Run rounds of generated tables, concurrent changes and faults, and check the target after each.
A failure is shrunk to a scenario file that "rowtally test" replays.`,
		Example: `  rowtally fuzz --seed 1 --duration 5m --mysql 5.7:8.4
  rowtally fuzz --pipeline flink.yaml --schema shop.sql --upsert-key orders=order_no`,
		Args: cobra.NoArgs,
	}
	withRunner := a.runnerFlags(cmd)
	var o fuzz.Options
	flags := cmd.Flags()
	flags.Uint64Var(&o.Seed, "seed", 0, "seed `N` of the first round; each later round has the next (default random)")
	flags.DurationVar(&o.Duration, "duration", time.Minute, "start new rounds for this `DURATION`; 0 runs one")
	flags.DurationVar(&o.ShrinkTime, "shrink-time", fuzz.DefaultShrinkTime, "shrink a failure for at most this `DURATION`")
	flags.StringVar(&o.Dir, "out", ".", "write a failure's scenario file into this `DIR`")
	schema := flags.String("schema", "", "build the source with the SQL in this `FILE`, in place of generated tables")
	keys := flags.StringArray("upsert-key", nil, "declare a sink key on a table of --schema, as `TABLE=COL[,COL...]`; repeatable")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if o.Duration < 0 || o.ShrinkTime <= 0 {
			return errors.New("--duration cannot be negative, and --shrink-time must be above zero")
		}
		if !flags.Changed("seed") {
			o.Seed = rand.Uint64N(1e9)
		}
		if flags.Changed("schema") {
			file, err := userfile.Read(*schema)
			if err != nil {
				return err
			}
			o.Schema = &file
		}
		for _, key := range *keys {
			o.Job = append(o.Job, "--upsert-key="+key)
		}
		o.Log = a.log
		return withRunner(func(runner scenarios.Runner) error {
			run, err := fuzz.Run(cmd.Context(), runner, o)
			if err != nil {
				return err
			}
			return a.finish(reports.OfFuzz(run))
		})
	}
	return cmd
}
