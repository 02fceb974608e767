// Package script reads and writes scenario files: the tables of both sides, a
// job, and steps. The language is described in docs/scenarios.md.
package script
