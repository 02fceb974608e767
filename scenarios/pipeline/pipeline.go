// Package pipeline describes a sync that is not Rowtally's, as shell commands.
// The file is described in docs/pipelines.md.
package pipeline

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/form"
	"github.com/rowtally/rowtally/scenarios/script"
)

// Pipeline is a pipeline file.
type Pipeline struct {
	Name string
	Dir  string // where the commands run
	// Start runs in the foreground, or exits 0 after submitting a job. The others are optional.
	Start, Ready, Stop, Kill, Logs string
	// Network is a Docker network to put the servers on.
	Network string
	Lacks   []script.Guarantee
	DDL     bool // it follows schema changes
	// Throwaway says that the commands reconfigure the servers, so named ones are refused.
	Throwaway bool
	// Parallel is how many scenarios it can serve at once.
	Parallel int
	// Timeout bounds a command and the wait for the marker row. Settle is how
	// much longer the other tables may take.
	Timeout, Settle time.Duration
}

// Claims reports whether the pipeline promises this. Nil stands for Rowtally's engine, which promises all.
func (p *Pipeline) Claims(g script.Guarantee) bool {
	switch {
	case p == nil:
		return true
	case g == script.Engine, g == script.DDL && !p.DDL:
		return false
	case g == script.LinkFaults && p.Network != "": // containers do not connect through our proxy
		return false
	}
	return !slices.Contains(p.Lacks, g)
}

// Read reads a pipeline file.
func Read(path string) (*Pipeline, error) {
	file, err := userfile.Read(path)
	if err != nil {
		return nil, err
	}
	root, err := file.YAML()
	if err != nil {
		return nil, err
	}
	p := &Pipeline{
		Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Dir: filepath.Dir(path),
		Parallel: 1, Timeout: 30 * time.Second, Settle: 3 * time.Second,
	}
	r := new(form.Reader)
	text := func(into *string) func(*userfile.Node) { return func(n *userfile.Node) { *into = r.Text(n) } }
	r.Fields(root, form.Fields{
		"name": text(&p.Name), "network": text(&p.Network),
		"start": text(&p.Start), "ready": text(&p.Ready), "stop": text(&p.Stop), "kill": text(&p.Kill), "logs": text(&p.Logs),
		"lacks":     func(n *userfile.Node) { p.Lacks = form.Choices(r, n, "guarantee", script.Guarantees()) },
		"ddl":       func(n *userfile.Node) { p.DDL = r.Bool(n) },
		"throwaway": func(n *userfile.Node) { p.Throwaway = r.Bool(n) },
		"parallel":  func(n *userfile.Node) { p.Parallel = r.Int(n, 1, 64) },
		"timeout":   func(n *userfile.Node) { p.Timeout = r.Duration(n) },
		"settle":    func(n *userfile.Node) { p.Settle = r.Duration(n) },
	}, "start")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return p, nil
}
