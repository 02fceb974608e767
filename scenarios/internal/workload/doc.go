// Package workload makes seeded tables, values and changes, and writes them to a server.
//
// tables.go draws definitions, values.go a literal for any column, changes.go a
// transaction for any table; all three are pure. run.go starts and counts,
// and writer.go is one session.
package workload
