package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/reports"
)

func (a *app) mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Join the JSON reports of shards into one verdict",
		Long: `Join the JSON reports of "verify --shard" or "test --shard" into one result. A missing or repeated shard is refused.
Given one whole report, it writes that report in other formats.`,
		Example: `  rowtally verify job.sql --shard 1/2 --report shard-1.json
  rowtally verify job.sql --shard 2/2 --report shard-2.json
  rowtally merge shard-*.json --report verdict.html`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name the JSON reports to merge")
			}
			docs := make([]reports.Document, len(paths))
			for i, path := range paths {
				var err error
				if docs[i], err = readReport(path); err != nil {
					return err
				}
			}
			merged, err := reports.Merge(docs)
			if err != nil {
				return err
			}
			return a.finish(merged)
		},
	}
	a.outputFlags(cmd)
	return cmd
}

func readReport(path string) (reports.Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return reports.Document{}, err
	}
	defer file.Close()
	doc, err := reports.Read(file)
	if err != nil {
		return doc, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

// shardFlag adds --shard.
func shardFlag(cmd *cobra.Command) *result.Shard {
	shard := new(result.Shard)
	cmd.Flags().Func("shard", "do only part `I/N` of the work, with I from 1; rowtally merge joins the JSON reports", func(text string) (err error) {
		*shard, err = result.ParseShard(text)
		return err
	})
	return shard
}
