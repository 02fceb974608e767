package display

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"
)

// Options say how much is logged, and how.
type Options struct {
	JSON, Quiet, Verbose bool
	// NoValues leaves the causes out of log lines, since they may quote a row.
	NoValues bool
}

// Display writes logs and progress to one file, so that neither garbles the other.
type Display struct {
	Log *slog.Logger

	out     *os.File
	options Options

	mu       sync.Mutex
	bar      *bar // nil unless one is on the screen
	meter    meter
	lastLine time.Time
	lastSeen Progress
}

// New makes a display on out.
func New(out *os.File, options Options) *Display {
	d := &Display{out: out, options: options, lastLine: time.Now()}
	level := slog.LevelInfo
	if options.Quiet {
		level = slog.LevelWarn
	} else if options.Verbose {
		level = slog.LevelDebug
	}
	if d.Log = slog.New(newLineHandler(logWriter{d}, level, options.filter)); options.JSON {
		d.Log = slog.New(slog.NewJSONHandler(logWriter{d}, &slog.HandlerOptions{Level: level, ReplaceAttr: options.filter}))
	}
	return d
}

func (o Options) filter(_ []string, a slog.Attr) slog.Attr {
	if _, isError := a.Value.Any().(error); o.NoValues && (isError || a.Key == "since" || a.Key == "cause") {
		return slog.String(a.Key, "(left out)")
	}
	return a
}

// logWriter writes above the bar, if there is one.
type logWriter struct{ d *Display }

func (w logWriter) Write(line []byte) (int, error) {
	w.d.mu.Lock()
	defer w.d.mu.Unlock()
	if w.d.bar != nil {
		return w.d.bar.Write(line)
	}
	return w.d.out.Write(line)
}

// Beside wraps another file that may be the same terminal. A write takes the bar off the screen first.
func (d *Display) Beside(file *os.File) io.Writer {
	if !Terminal(file) {
		return file
	}
	return besideWriter{d, file}
}

type besideWriter struct {
	d    *Display
	file *os.File
}

func (w besideWriter) Write(text []byte) (int, error) {
	w.d.Done()
	return w.file.Write(text)
}

// Done takes the bar off the screen, until there is more progress.
func (d *Display) Done() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bar != nil {
		d.bar.remove()
		d.bar = nil
	}
}

// Fail writes the error that ends the program.
func (d *Display) Fail(err error) {
	d.Done()
	if d.options.JSON {
		d.Log.Error(err.Error())
		return
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = Printable(strings.ReplaceAll(line, "\t", "  "))
	}
	fmt.Fprintln(d.out, "rowtally:", strings.Join(lines, "\n"))
}

// Terminal reports whether a person may be at the other end of the file.
func Terminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func capable(file *os.File) bool { return Terminal(file) && os.Getenv("TERM") != "dumb" }

// Colored reports whether text for this file may have colours.
func Colored(file *os.File) bool { return capable(file) && os.Getenv("NO_COLOR") == "" }

// Printable escapes what a terminal would act on rather than show.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}
