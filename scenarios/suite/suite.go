// Package suite holds the built-in scenarios.
package suite

import "embed"

// Files holds the scenario files, in a folder for each topic. Those in engine/
// test what only Rowtally's own engine promises.
//
//go:embed */*.yaml
var Files embed.FS
