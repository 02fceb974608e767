package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDocument is the size of the largest JSON report that [Read] takes.
const maxDocument = 512 << 20

// Read reads a document that was written as [JSON]. It takes the byte-order mark
// and the UTF-16 that a Windows shell's redirection adds.
func Read(r io.Reader) (Document, error) {
	limited := &io.LimitedReader{R: r, N: maxDocument}
	decoder := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	var d Document
	err := decoder.Decode(&d)
	switch {
	case limited.N == 0:
		return Document{}, fmt.Errorf("the report is larger than %d MiB", maxDocument>>20)
	case err != nil:
		return Document{}, fmt.Errorf("not a JSON report of Rowtally: %w", err)
	case d.Command == "" || verdictOf(d.Verdict) != d.Verdict:
		return Document{}, errors.New("not a JSON report of Rowtally: it lacks a command or a verdict")
	case decoder.More():
		return Document{}, errors.New("more follows the JSON report; keep each report in a file of its own")
	}
	return d, nil
}
