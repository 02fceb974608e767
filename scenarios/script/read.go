package script

import (
	"path/filepath"
	"strings"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/form"
)

// Parse reads a scenario. An error names the file, line and column.
func Parse(file userfile.File) (Scenario, error) {
	root, err := file.YAML()
	if err != nil {
		return Scenario{}, err
	}
	s := Scenario{File: file.Name, Name: filepath.ToSlash(strings.TrimSuffix(file.Name, filepath.Ext(file.Name))), JobPlace: root.Place}
	r := new(form.Reader)
	setup := func(kind Kind) func(*userfile.Node) {
		return func(n *userfile.Node) {
			if n.Kind != userfile.Null {
				s.Setup = append(s.Setup, readStepAs(r, kind, n))
			}
		}
	}
	r.Fields(root, form.Fields{
		"name":          func(n *userfile.Node) { s.Name = r.Text(n) },
		"about":         func(n *userfile.Node) { s.About = n.Text },
		"needs":         func(n *userfile.Node) { s.Needs = readNeeds(r, n) },
		"same-database": func(n *userfile.Node) { s.SameDatabase = r.Bool(n) },
		"also-stopped":  func(n *userfile.Node) { s.AlsoStopped = r.Bool(n) },
		"timeout":       func(n *userfile.Node) { s.Timeout = r.Duration(n) },
		"generate":      func(n *userfile.Node) { s.Generate = new(r.Uint(n)) },
		"source":        setup(OnSource),
		"target":        setup(OnTarget),
		"job":           func(n *userfile.Node) { s.Job, s.JobPlace = readFlags(r, n), n.Place },
		"flink": func(n *userfile.Node) {
			s.Flink, s.FlinkPlace = userfile.File{Name: "flink.sql", Text: r.Text(n)}, n.Place
		},
		"steps": func(n *userfile.Node) {
			for _, item := range n.Each() {
				s.Steps = append(s.Steps, readStep(r, item))
			}
		},
	})
	if !s.Has(Expect, ExpectQuery, ExpectSynced, ExpectError, Verify) {
		r.Failf(root, "the scenario checks nothing: give it steps, with at least one of %s, %s, %s, %s and %s",
			Expect, ExpectQuery, ExpectSynced, ExpectError, Verify)
	}
	if r.Err() != nil {
		return Scenario{}, r.Err()
	}
	return s, nil
}

// readFlags takes words in one string, or a list in which a value may hold spaces.
func readFlags(r *form.Reader, n *userfile.Node) []string {
	flags := strings.Fields(n.Text)
	if n.Kind == userfile.Mapping {
		r.Failf(n, "expected flags, such as --upsert-key user=id")
	}
	for _, item := range n.Items {
		text := r.Text(item)
		if name, value, ok := strings.Cut(text, " "); ok && strings.HasPrefix(name, "--") && !strings.Contains(name, "=") {
			flags = append(flags, name, strings.TrimSpace(value))
		} else {
			flags = append(flags, text)
		}
	}
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		r.Failf(n, "expected flags, such as --upsert-key user=id; a Flink SQL job goes under flink")
	}
	return flags
}
