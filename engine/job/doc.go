// Package job says what to sync: the servers, the tables and where each goes.
//
// A [Job] holds flows. A [Flow] selects source tables, by globs as flags do or
// by regular expressions as job files do. [Job.Routes] answers the one question
// that the engine and the checker ask: where does this table go, and how?
// Package load builds a Job from flags and job files.
package job
