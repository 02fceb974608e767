package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/script"
)

func (a *app) testCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [FILE|DIR ...]",
		Short: "Run scenarios on throwaway MySQL servers",
		Long: `Run scenario files, and those under folders. With no path, run the built-in suite.
Servers come from Docker, a mysqld on PATH, or micromamba, mamba or conda, unless --source and --target name them.`,
		Example: `  rowtally test
  rowtally test my-scenarios --mysql 5.7:8.4 --report junit.xml
  rowtally test --pipeline flink.yaml`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	withRunner := a.runnerFlags(cmd)
	shard := shardFlag(cmd)
	only := cmd.Flags().String("only", "", "run only the scenarios whose name matches this `REGEXP`")
	parallel := cmd.Flags().Int("parallel", 0, fmt.Sprintf("run `N` scenarios at once (default %d, or what the pipeline file says)", scenarios.DefaultParallel))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *parallel < 0 {
			return errors.New("--parallel cannot be negative")
		}
		all, err := selectScenarios(paths, *only)
		if err != nil {
			return err
		}
		return withRunner(func(runner scenarios.Runner) error {
			runner.Shard, runner.Parallel = *shard, *parallel
			run, err := runner.Run(cmd.Context(), all)
			if err != nil {
				return err
			}
			return a.finish(reports.OfTests(run))
		})
	}
	return cmd
}

func selectScenarios(paths []string, only string) (all []script.Scenario, err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	if len(paths) == 0 {
		all, err = scenarios.Builtin()
	} else {
		all, err = scenarios.Load(paths...)
	}
	all = slices.DeleteFunc(all, func(s script.Scenario) bool { return !wanted.MatchString(s.Name) })
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("--only: no scenario's name matches %q", only)
	}
	return all, err
}
