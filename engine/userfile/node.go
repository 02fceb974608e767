package userfile

import (
	"slices"
	"strings"
)

// Kind is the shape of a YAML node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota // null, ~, or nothing
	Scalar
	List
	Mapping
)

// Node is a YAML value with its aliases and merge keys resolved.
type Node struct {
	Place Place
	Kind  Kind
	// Text is a scalar as written, so that 007, 1.10 and "007" lose nothing.
	Text   string
	Items  []*Node // of a list
	Fields []Field // of a mapping, in the file's order
}

// Field is one entry of a mapping.
type Field struct {
	Name  string
	Place Place // of the name
	Value *Node
}

// Get is the value of a mapping's field, in any letter case, or nil.
func (n *Node) Get(name string) *Node {
	if i := slices.IndexFunc(n.Fields, func(f Field) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return n.Fields[i].Value
	}
	return nil
}

// Only fails unless the node is a mapping, or null, whose fields each have another of these lower-case names.
func (n *Node) Only(names ...string) error {
	if n.Kind != Mapping && n.Kind != Null {
		return n.Place.Errorf("expected a mapping, with lines such as %q", names[0]+": ...")
	}
	for i, field := range n.Fields {
		if !slices.Contains(names, strings.ToLower(field.Name)) {
			return field.Place.Errorf("%w", Unknown("field", field.Name, names))
		}
		if slices.ContainsFunc(n.Fields[:i], func(f Field) bool { return strings.EqualFold(f.Name, field.Name) }) {
			return field.Place.Errorf("%q is given twice", field.Name)
		}
	}
	return nil
}

// Each is a list's items. Null is an empty list, and any other node a list of one.
func (n *Node) Each() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List || n.Kind == Null:
		return n.Items
	}
	return []*Node{n}
}
