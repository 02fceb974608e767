// Package flinksql parses the part of Flink SQL that moves a table into a table.
//
// It knows syntax only. What it cannot run, such as a WHERE or an expression, it
// keeps as tokens, so that the caller can refuse it by name and place.
package flinksql
