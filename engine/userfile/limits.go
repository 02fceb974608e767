package userfile

import (
	"maps"

	"github.com/goccy/go-yaml/token"
)

const secondDocument = "a second YAML document starts here; keep one per file"

func tooDeep(at Place) error {
	return at.Errorf("the nesting is deeper than the limit of %d", MaxDepth)
}

// checkTokens refuses, before the parser sees them, the shapes on which its cost grows with the square of their size.
func (f File) checkTokens(tokens token.Tokens) error {
	if len(tokens) > MaxTokens {
		return f.place(tokens[MaxTokens]).Errorf("the file is longer than the limit of %d words and symbols", MaxTokens)
	}
	var brackets, dashes, markers int
	fields := map[int]int{} // of the mappings that are open, by indentation
	for _, t := range tokens {
		column := t.Position.Column
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		case token.DocumentHeaderType, token.DocumentEndType:
			markers++
		}
		isName := t.NextType() == token.MappingValueType
		if brackets == 0 && (isName || t.Type == token.SequenceEntryType) {
			maps.DeleteFunc(fields, func(indent, _ int) bool { return indent > column })
			if isName {
				fields[column]++
			}
		}
		switch {
		case brackets+dashes > MaxDepth || len(fields) > MaxDepth:
			return tooDeep(f.place(t))
		case markers > 2:
			return f.place(t).Errorf(secondDocument)
		case fields[column] > maxFields:
			return f.place(t).Errorf("the mapping has more fields than the limit of %d", maxFields)
		case isName && len(t.Value) > maxNameBytes:
			return f.place(t).Errorf("the name is longer than the limit of %d bytes", maxNameBytes)
		}
		if t.Next != nil && t.Next.Position.Line != t.Position.Line {
			dashes = 0
		}
	}
	return nil
}
