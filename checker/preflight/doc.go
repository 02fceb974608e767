// Package preflight says whether a job will work, and what it would do. It only reads.
//
// Each file holds one check, and preflight.go lists them. The cheap ones look at
// settings and definitions, with a few queries however many tables there are;
// a sync runs them through [Blockers]. [Run] adds the rest, which read rows only
// where the definitions leave a doubt.
package preflight
