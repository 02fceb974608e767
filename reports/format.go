package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rowtally/rowtally/reports/internal/render"
)

// Format is a way to write a [Document].
type Format string

// The formats.
const (
	Text      Format = "text"
	ColorText Format = "color" // text with a terminal's colours
	JSON      Format = "json"
	JUnit     Format = "junit"
	Markdown  Format = "markdown"
	HTML      Format = "html"
)

// FormatOf picks the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return JSON, nil
	case ".xml":
		return JUnit, nil
	case ".md":
		return Markdown, nil
	case ".html", ".htm":
		return HTML, nil
	}
	return "", fmt.Errorf("cannot tell the format of the report %q; end its name in .json, .xml (JUnit), .md or .html", path)
}

// Write writes the document. The text of a repair is all SQL comments, so that it can follow the script.
func Write(w io.Writer, d Document, format Format) error {
	out := bufio.NewWriter(w)
	var err error
	switch format {
	case Text, ColorText:
		options := render.TextOptions{Color: format == ColorText, Comment: d.Repair != nil && !d.Repair.Applied}
		_, err = out.WriteString(render.Text(d.outline(), options))
	case JSON:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(d)
	case JUnit:
		err = render.JUnit(out, d.outline())
	case Markdown:
		_, err = out.WriteString(render.Markdown(d.outline()))
	case HTML:
		err = render.HTML(out, d.outline())
	default:
		err = fmt.Errorf("unknown report format %q", format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// WriteFile writes the document in the format that the path names, and makes its folder if need be.
func WriteFile(path string, d Document) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err = Write(&content, d, format); err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = os.WriteFile(path, content.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	return nil
}
