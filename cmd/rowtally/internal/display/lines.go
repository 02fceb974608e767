package display

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"
)

// lineHandler writes "time message key=value" for people. A text handler quotes the attributes.
type lineHandler struct {
	slog.Handler
	out io.Writer

	mu    *sync.Mutex
	attrs *bytes.Buffer // where the text handler writes
}

func newLineHandler(out io.Writer, level slog.Level, filter func([]string, slog.Attr) slog.Attr) lineHandler {
	attrs := new(bytes.Buffer)
	text := slog.NewTextHandler(attrs, &slog.HandlerOptions{Level: level, ReplaceAttr: func(groups []string, a slog.Attr) slog.Attr {
		if groups == nil && (a.Key == slog.TimeKey || a.Key == slog.LevelKey || a.Key == slog.MessageKey) {
			return slog.Attr{}
		}
		return filter(groups, a)
	}})
	return lineHandler{Handler: text, out: out, mu: new(sync.Mutex), attrs: attrs}
}

func (h lineHandler) Handle(ctx context.Context, record slog.Record) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.attrs.Reset()
	if err := h.Handler.Handle(ctx, record); err != nil {
		return err
	}
	message := Printable(record.Message)
	if record.Level != slog.LevelInfo {
		message = record.Level.String() + " " + message
	}
	_, err := fmt.Fprintln(h.out, strings.TrimSpace(record.Time.Format(time.DateTime)+" "+message+" "+h.attrs.String()))
	return err
}

func (h lineHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.Handler = h.Handler.WithAttrs(attrs)
	return h
}

func (h lineHandler) WithGroup(name string) slog.Handler {
	h.Handler = h.Handler.WithGroup(name)
	return h
}
