package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/engine/userfile"
)

// childVariable turns any program that links this package into a sync, so that
// kill is a real kill -9 in a user's test binary too.
const childVariable = "ROWTALLY_SCENARIO_CHILD"

// request goes to the child's standard input. Closing that stops the child cleanly.
type request struct {
	File userfile.File
	Args []string
	Once bool
}

// news comes from the child's standard output.
type news struct {
	Phase status.Phase
	Error string
}

func init() {
	if os.Getenv(childVariable) == "" {
		return
	}
	if err := runChild(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		tell(news{Error: err.Error()})
		os.Exit(2)
	}
	os.Exit(0)
}

func tell(n news) { _ = json.NewEncoder(os.Stdout).Encode(n) }

func runChild() error {
	var r request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		return err
	}
	j, err := load.Job(load.Input{File: r.File, Args: r.Args})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	var mu sync.Mutex
	options := engine.Options{
		Once: r.Once,
		Log:  slog.New(slog.NewTextHandler(os.Stderr, nil)),
		Observe: func(report status.Report) {
			mu.Lock()
			defer mu.Unlock()
			tell(news{Phase: report.Phase})
		},
	}
	for {
		// The engine gives up on a server that is down at its very start. A fault may
		// strike then too, so start it again, as a supervisor would.
		report, err := engine.Run(ctx, j, options)
		if !conn.Transient(err) || report.Retries > 0 || ctx.Err() != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
