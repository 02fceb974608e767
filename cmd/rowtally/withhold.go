package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
)

// plainError is known to quote no row.
type plainError struct{ error }

// withholdValues replaces an error under --no-values. Any error may quote a row
// in some form, so only those that are known to come before the rows stay.
func (a *app) withholdValues(ctx context.Context, j job.Job, err error) error {
	if _, plain := errors.AsType[plainError](err); err == nil || plain || !a.output.noValues {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// Planning reads no row, so a failure that it repeats holds none.
	if p, early := plan.Open(ctx, j); early == nil {
		_ = p.Close()
	} else if strings.Contains(err.Error(), early.Error()) {
		return early
	}
	what := "an error"
	if code := conn.Code(err); code != 0 {
		what = fmt.Sprint("MySQL error ", code)
	}
	return fmt.Errorf("stopped at %s whose text may quote row values; run again without --no-values to read it", what)
}

// passwords matches those of a URL or DSN that was typed where a name belongs.
var passwords = regexp.MustCompile(`(://[^\s:/@"]*:)\S*(@)|([^\s:/@"]+:)\S*(@(?:tcp|unix)\()|(?i)([?&]password=)[^\s&]*`)

func hidePasswords(err error) error {
	return errors.New(passwords.ReplaceAllString(err.Error(), "$1$3$5***$2$4"))
}
