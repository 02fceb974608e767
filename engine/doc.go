// Package engine keeps MySQL tables in sync: it copies them, then follows the binlog.
//
// [Run] does the work. [Status] and [Wait] look at a job from outside, and
// [Reset] forgets its progress. Rows and progress commit in one transaction on
// the target, so every change is applied exactly once, whenever a run dies.
package engine
