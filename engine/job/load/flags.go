package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rowtally/rowtally/engine/job"
)

// Keys of the annotations of [Flags].
const (
	GroupAnnotation   = "group"   // the flag's [Group]
	ChoicesAnnotation = "choices" // the words that it takes, if they are few
)

// Flags is a new set of the job flags. If groups are named, help shows only theirs.
func Flags(shown ...Group) *pflag.FlagSet {
	flags := pflag.NewFlagSet("job", pflag.ContinueOnError)
	flags.SortFlags = false
	for _, o := range options {
		if o.flag == "" {
			continue
		}
		for _, side := range o.sides() {
			fill := strings.NewReplacer("SIDE", side, "UPPER", strings.ToUpper(side)).Replace
			flag := flags.VarPF(&texts{isSwitch: o.isSwitch()}, fill(o.flag), "", fill(o.help))
			flag.Annotations = map[string][]string{GroupAnnotation: {string(o.group)}, ChoicesAnnotation: o.choices}
			flag.Hidden = len(shown) > 0 && !slices.Contains(shown, o.group)
			if o.isSwitch() {
				flag.NoOptDefVal = "true"
			}
		}
	}
	return flags
}

func (o option) isSwitch() bool { return !strings.Contains(o.help, "`") }

func (o option) sides() []string {
	if o.onServer != nil {
		return []string{"source", "target"}
	}
	return []string{""}
}

// texts keeps a flag's values as they were typed, until the job file has been read.
type texts struct {
	values   []string
	isSwitch bool
}

func (t *texts) Set(value string) error { t.values = append(t.values, value); return nil }

func (t *texts) String() string { return "" }

func (t *texts) Type() string {
	if t.isSwitch {
		return "bool"
	}
	return "string"
}

func given(flags *pflag.FlagSet, name string) []string {
	if flag := flags.Lookup(name); flag != nil {
		if t, ok := flag.Value.(*texts); ok {
			return t.values
		}
	}
	return nil
}

func (d *draft) applyFlags(flags *pflag.FlagSet) error {
	for _, s := range []*server{&d.source, &d.target} {
		if url, _ := d.env(s.variable()); url != "" && s.Address == "" && given(flags, s.side) == nil {
			if err := s.setURL(url); err != nil {
				return fmt.Errorf("%s: %w", s.variable(), err)
			}
		}
	}
	for _, o := range options {
		for _, side := range o.sides() {
			name := strings.ReplaceAll(o.flag, "SIDE", side)
			values := given(flags, name)
			if !o.list {
				values = values[max(0, len(values)-1):]
			}
			for _, value := range values {
				if err := d.applyFlag(o, side, value); err != nil {
					return fmt.Errorf("--%s: %w", name, err)
				}
			}
		}
	}
	return d.checkStartFlags(flags)
}

func (d *draft) applyFlag(o option, side, value string) error {
	switch side {
	case d.source.side:
		return o.onServer(&d.source, value)
	case d.target.side:
		return o.onServer(&d.target, value)
	}
	if o.onJob != nil {
		return o.onJob(&d.job, value)
	}
	for i := range d.job.Flows {
		if err := o.onFlow(&d.job.Flows[i], value); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) checkStartFlags(flags *pflag.FlagSet) error {
	starts := 0
	for name, mode := range map[string]job.SnapshotMode{"start-position": job.SpecificOffset, "start-gtids": job.SpecificOffset, "start-time": job.Timestamp} {
		if given(flags, name) == nil {
			continue
		}
		if starts++; starts > 1 || d.job.Flows[0].Snapshot.Mode != mode {
			return errors.New("--start-position, --start-gtids, --start-time and --snapshot-mode each say where to start; keep one")
		}
	}
	for _, flow := range d.job.Flows {
		if err := checkStart(flow.Snapshot); err != nil {
			return fmt.Errorf("--snapshot-mode: %w", err)
		}
	}
	return nil
}
