package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	containerlog "github.com/testcontainers/testcontainers-go/log"

	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/pipeline"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// runnerFlags adds the flags that choose servers and a pipeline. It returns a
// way to use a runner on them, which removes throwaway servers afterwards.
func (a *app) runnerFlags(cmd *cobra.Command) func(use func(scenarios.Runner) error) error {
	var o servers.Options
	flags := cmd.Flags()
	flags.StringVar(&o.Version, "mysql", "", "`VERSION` of both throwaway servers, or SOURCE:TARGET such as 5.7:8.4 (default "+servers.DefaultVersion+")")
	flags.Lookup("mysql").Annotations = map[string][]string{load.ChoicesAnnotation: {"5.7", "8.0", "8.4", "5.7:8.4"}}
	flags.BoolVar(&o.GTID, "gtid", false, "start the throwaway servers with GTIDs on")
	pipelineFile := flags.String("pipeline", "", "test the pipeline that this `FILE` describes, in place of Rowtally's engine")
	jobFlags := load.Flags(load.Servers)
	jobFlags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			flags.AddFlag(flag)
		}
	})
	a.outputFlags(cmd)
	return func(use func(scenarios.Runner) error) (err error) {
		runner := scenarios.Runner{Observe: func(s outcome.Scenario) {
			a.log.Info(string(s.Verdict), "scenario", s.Name, "seconds", fmt.Sprintf("%.1f", s.Seconds))
		}}
		if flags.Changed("pipeline") {
			if runner.Pipeline, err = pipeline.Read(*pipelineFile); err != nil {
				return err
			}
			o.Network = runner.Pipeline.Network
		}
		if runner.Servers, err = a.testServers(cmd.Context(), o, jobFlags); err != nil {
			return err
		}
		return errors.Join(use(runner), runner.Servers.Close())
	}
}

// testServers takes the servers that flags name. Those of the environment give way to --mysql and --gtid.
func (a *app) testServers(ctx context.Context, o servers.Options, jobFlags *pflag.FlagSet) (servers.Pair, error) {
	byFlag := jobFlags.Changed("source") || jobFlags.Changed("target")
	throwaway := o.Version != "" || o.GTID
	if byFlag && throwaway {
		return servers.Pair{}, errors.New("--mysql and --gtid describe throwaway servers, so they cannot go with --source or --target")
	}
	if throwaway || (!byFlag && os.Getenv("ROWTALLY_SOURCE")+os.Getenv("ROWTALLY_TARGET") == "") {
		o.Log = a.log
		containerlog.SetDefault(slog.NewLogLogger(a.log.Handler(), slog.LevelDebug))
		return servers.StartPair(ctx, o)
	}
	if err := jobFlags.Set("tables", "*.*"); err != nil { // the URLs need name no database
		return servers.Pair{}, err
	}
	j, err := load.Parsed(userfile.File{}, jobFlags, os.LookupEnv)
	if err != nil {
		return servers.Pair{}, err
	}
	pair := servers.Pair{Source: servers.Named(j.Source), Target: servers.Named(j.Target)}
	a.log.Info("using named servers, in databases of this run's own", "source", pair.Source.Endpoint.String(), "target", pair.Target.Endpoint.String())
	return pair, nil
}
