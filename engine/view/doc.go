// Package view opens consistent views of tables.
//
// [Begin] opens a plain one, which needs only SELECT. A [Locker] opens views at
// a known binlog position, under a brief lock. [Align] opens views of source and
// target at one position beside a running sync, and [Seize] does the like for a
// repair while the sync is stopped. [Watch] makes a view yield to waiting DDL.
package view
