// Rowtally keeps MySQL tables in sync, and proves that they are.
//
// Each command has a file here, and does the same three things: build a job
// from flags and a job file (job.go), call the engine, the checker or the
// scenario runner, and write the result (output.go). Results go to stdout;
// progress and logs go to stderr.
//
// The exit code is 0 for equal, passed or done; 1 for different, failed or
// blocked; and 2 if the command could not run or could not tell.
package main
