package fuzz

import (
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// fair reports whether a correct sync would pass these steps: it runs at each
// check, no binlog that it needs is purged, and no transaction is left open.
func fair(steps []script.Step) bool {
	running := false
	waits := func(i int) bool { return i >= 0 && i < len(steps) && steps[i].Kind == script.Wait }
	for i, step := range steps {
		switch step.Kind {
		case script.Start, script.Spawn:
			running = true
		case script.Stop, script.Kill:
			running = false
		case script.ExpectSynced:
			if !running {
				return false
			}
		case script.Purge:
			if !running || !waits(i-1) || !waits(i+1) {
				return false
			}
		case script.OnSource:
			if last := step.SQL[len(step.SQL)-1]; step.SQL[0] == "BEGIN" && last != "COMMIT" && last != "ROLLBACK" {
				return false
			}
		}
	}
	return steps[len(steps)-1].Kind == script.ExpectSynced
}

var particulars = regexp.MustCompile(`\S*[\d'"]\S*`)

// symptom tells one bug from another, so that shrinking does not drift.
func symptom(s outcome.Scenario) string {
	switch {
	case s.Verdict != outcome.Failed:
		return ""
	case s.Failure.Kind == outcome.SyncStopped:
		words := strings.Fields(particulars.ReplaceAllString(s.Failure.Message, ""))
		return "stopped: " + strings.Join(words[max(0, len(words)-3):], " ")
	}
	return string(s.Failure.Kind)
}
