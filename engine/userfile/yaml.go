package userfile

import (
	"errors"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// YAML parses the file's one document. An empty file is a [Null] node.
func (f File) YAML() (*Node, error) {
	tokens := lexer.Tokenize(f.Text)
	if err := f.checkTokens(tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0)
	if fault, ok := errors.AsType[yaml.Error](err); ok {
		return nil, f.place(fault.GetToken()).Errorf("%s", fault.GetMessage())
	} else if err != nil {
		return nil, Place{File: f.Name}.Errorf("%w", err)
	}
	documents := slices.DeleteFunc(parsed.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(documents) {
	case 0:
		return &Node{Place: f.at(0)}, nil
	case 1:
		return (&builder{file: f, anchors: map[string]anchor{}}).node(documents[0].Body, 0)
	}
	return nil, f.place(documents[1].Body.GetToken()).Errorf(secondDocument)
}

func (f File) place(t *token.Token) Place {
	if t == nil || t.Position == nil {
		return Place{File: f.Name}
	}
	return Place{File: f.Name, Line: t.Position.Line, Column: t.Position.Column}
}

// maxExpandedBytes bounds the text that aliases can multiply.
const maxExpandedBytes = 8 * MaxBytes

type builder struct {
	file         File
	anchors      map[string]anchor
	nodes, bytes int // so far, counting each alias as what it stands for
	deepest      int // within the anchor that is being read
}

type anchor struct {
	node                 *Node
	nodes, bytes, height int
}

func (b *builder) node(from ast.Node, depth int) (*Node, error) {
	if from == nil {
		return &Node{Place: Place{File: b.file.Name}}, nil
	}
	n := &Node{Place: b.file.place(from.GetToken())}
	if b.deepest = max(b.deepest, depth); depth > MaxDepth {
		return nil, tooDeep(n.Place)
	}
	var err error
	switch from := from.(type) {
	case *ast.AnchorNode:
		return b.anchor(from, depth)
	case *ast.AliasNode:
		return b.alias(from.Value.GetToken().Value, n.Place, depth)
	case *ast.TagNode:
		if from.Start.Value != string(token.StringTag) {
			return nil, n.Place.Errorf("YAML tags are not supported; put a value that starts with ! in quotes")
		}
		return b.node(from.Value, depth+1)
	case *ast.MappingKeyNode:
		return b.node(from.Value, depth+1)
	case *ast.SequenceNode:
		err = b.list(n, from.Values, depth)
	case *ast.MappingNode:
		err = b.mapping(n, from.Values, depth)
	case *ast.MappingValueNode:
		err = b.mapping(n, []*ast.MappingValueNode{from}, depth)
	case *ast.NullNode:
	case *ast.LiteralNode:
		n.Kind, n.Text = Scalar, from.Value.Value
	default:
		n.Kind, n.Text = Scalar, from.GetToken().Value
	}
	if err != nil {
		return nil, err
	}
	return n, b.spend(n.Place, 1, len(n.Text))
}

func (b *builder) anchor(from *ast.AnchorNode, depth int) (*Node, error) {
	nodes, bytes, deepest := b.nodes, b.bytes, b.deepest
	b.deepest = depth
	n, err := b.node(from.Value, depth+1)
	b.anchors[from.Name.GetToken().Value] = anchor{n, b.nodes - nodes, b.bytes - bytes, b.deepest - depth}
	b.deepest = max(b.deepest, deepest)
	return n, err
}

func (b *builder) alias(name string, at Place, depth int) (*Node, error) {
	known, ok := b.anchors[name]
	if !ok {
		return nil, at.Errorf("this alias has no anchor before it; put a value that starts with * in quotes")
	}
	if b.deepest = max(b.deepest, depth+known.height); b.deepest > MaxDepth {
		return nil, tooDeep(at)
	}
	return known.node, b.spend(at, known.nodes, known.bytes)
}

func (b *builder) spend(at Place, nodes, bytes int) error {
	b.nodes += nodes
	b.bytes += bytes
	if b.nodes > maxNodes || b.bytes > maxExpandedBytes {
		return at.Errorf("with its aliases expanded, the file passes the limit of %d values or %d MiB", maxNodes, maxExpandedBytes>>20)
	}
	return nil
}

func (b *builder) list(n *Node, values []ast.Node, depth int) error {
	n.Kind = List
	for _, value := range values {
		item, err := b.node(value, depth+1)
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
	}
	return nil
}

func (b *builder) mapping(n *Node, entries []*ast.MappingValueNode, depth int) error {
	n.Kind = Mapping
	var merged []Field
	seen := map[string]bool{}
	for i, entry := range entries {
		key, err := b.node(entry.Key, depth+1)
		if err != nil {
			return err
		}
		value, err := b.node(entry.Value, depth+1)
		if err != nil {
			return err
		}
		if i == 0 {
			n.Place = key.Place
		}
		switch {
		case entry.Key.IsMergeKey():
			for _, other := range value.Each() {
				if other.Kind != Mapping {
					return key.Place.Errorf("<< takes a mapping, or a list of them")
				}
				merged = append(merged, other.Fields...)
			}
		case key.Kind != Scalar:
			return key.Place.Errorf("expected a name before the colon")
		case seen[key.Text]:
			return key.Place.Errorf("%q is given twice", key.Text)
		default:
			seen[key.Text] = true
			n.Fields = append(n.Fields, Field{Name: key.Text, Place: key.Place, Value: value})
		}
	}
	for _, field := range merged {
		if !seen[field.Name] {
			seen[field.Name] = true
			n.Fields = append(n.Fields, field)
		}
	}
	return nil
}
