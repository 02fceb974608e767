// Package progress stores how far each pair of tables has come, on the target
// server, so that it commits together with the rows.
//
// A [Store] reads it. A [Run] owns target tables and writes it. The position of
// all of a run's pairs moves in the run's one row; a pair's own position counts
// until the run has passed it. A [Hold] stops a run at a chosen position.
package progress
