package diff

// Side is where a row was read.
type Side uint8

// The sides.
const (
	Source Side = iota
	Target
)

// Sides lists both.
var Sides = [2]Side{Source, Target}

func (s Side) String() string { return [2]string{"source", "target"}[s] }
