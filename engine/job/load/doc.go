// Package load turns flags, Flink SQL scripts and Flink CDC pipeline files into a job.
//
// options.go is the one table of options: each row has a flag, its names in job
// files, or both. script.go and pipeline.go find a file's settings and tables;
// settings.go applies the settings through the table; flags are applied last,
// so they override the file. Nothing here talks to a server.
package load
