// Package judge compares rows with plain SQL and shares no code with the
// checker or the engine, so that a fault common to those two still shows.
package judge
