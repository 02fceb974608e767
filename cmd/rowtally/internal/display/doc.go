// Package display owns stderr: logs, and progress as a bar on a terminal or as
// periodic log lines anywhere else.
package display
