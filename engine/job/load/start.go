package load

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/position"
)

// firstOffset is where a binlog file's first event stands.
const firstOffset = 4

// otherModeNames are Flink's names, and Debezium's newer one.
var otherModeNames = map[string]job.SnapshotMode{
	"snapshot": job.InitialOnly, "latest-offset": job.SchemaOnly, "no-data": job.SchemaOnly, "earliest-offset": job.Never,
}

func setSnapshotMode(f *job.Flow, value string) error {
	if mode, ok := otherModeNames[spelling(value)]; ok {
		f.Snapshot.Mode = mode
		return nil
	}
	err := setChoice(&f.Snapshot.Mode, value,
		job.Initial, job.InitialOnly, job.WhenNeeded, job.Always, job.SchemaOnly, job.Never, job.SpecificOffset, job.Timestamp)
	if err != nil {
		return fmt.Errorf("%w (Flink's snapshot, latest-offset and earliest-offset work too)", err)
	}
	return nil
}

func setStartPosition(f *job.Flow, value string) error {
	file, offset, found := strings.Cut(value, ":")
	if !found || file == "" {
		return fmt.Errorf("expected FILE:OFFSET, such as binlog.000042:154, not %q", value)
	}
	f.Snapshot.File, f.Snapshot.GTIDs = file, ""
	return setStartOffset(f, offset)
}

func setStartOffset(f *job.Flow, value string) error {
	f.Snapshot.Mode = job.SpecificOffset
	err := setNumber(&f.Snapshot.Offset, value, 0, math.MaxUint32)
	f.Snapshot.Offset = max(f.Snapshot.Offset, firstOffset)
	return err
}

func setStartGTIDs(f *job.Flow, value string) error {
	f.Snapshot.Mode, f.Snapshot.File, f.Snapshot.Offset = job.SpecificOffset, "", 0
	if err := setText(&f.Snapshot.GTIDs, strings.Join(strings.Fields(value), "")); err != nil {
		return err
	}
	return position.Position{GTIDs: f.Snapshot.GTIDs}.Check()
}

// earliestMillis tells milliseconds from seconds: it is 1973 in the one, and the year 5138 in the other.
const earliestMillis = 1e11

func setStartTime(f *job.Flow, value string) (err error) {
	f.Snapshot.Mode = job.Timestamp
	value = strings.TrimSpace(value)
	if millis, err := strconv.ParseInt(value, 10, 64); err == nil {
		if millis >= 1e9 && millis < earliestMillis {
			return fmt.Errorf("%d looks like seconds; give milliseconds", millis)
		}
		f.Snapshot.Time = time.UnixMilli(millis).UTC()
		return nil
	}
	if f.Snapshot.Time, err = time.Parse(time.RFC3339, strings.Replace(value, " ", "T", 1)); err != nil {
		return fmt.Errorf("expected a time with its zone, such as 2026-01-31T09:00:00Z, or Unix milliseconds, not %q", value)
	}
	return nil
}

// checkStart fails if the mode needs a place to start at, and has none.
func checkStart(s job.Snapshot) error {
	switch {
	case s.Mode == job.SpecificOffset && s.GTIDs == "" && (s.File == "" || s.Offset == 0):
		return errors.New("specific-offset needs --start-position or --start-gtids; in a job file, " + offsetKey + "file and .pos, or .gtid-set")
	case s.Mode == job.Timestamp && s.Time.IsZero():
		return errors.New("timestamp needs --start-time; in a job file, " + timestampKey)
	}
	return nil
}

// dropOverruledStart keeps only the start settings that Flink would honour.
func (d *draft) dropOverruledStart(given settings) settings {
	unused := func(reason string, names ...string) {
		for _, name := range names {
			if s, ok := given.take(name); ok {
				d.job.Unused = append(d.job.Unused, s.name+" ("+reason+")")
			}
		}
	}
	mode := startupKey
	if spelling(given.value(incrementalKey)) != "false" {
		unused("Flink honours it only when "+incrementalKey+" is false", debeziumKey)
	} else if given.value(debeziumKey) != "" {
		unused(debeziumKey+" overrules it", startupKey)
		mode = debeziumKey
	}
	if spelling(given.value(mode)) != string(job.SpecificOffset) {
		unused(startupKey+" is not specific-offset", offsetKey+"file", offsetKey+"pos", offsetKey+"gtid-set")
	}
	if spelling(given.value(mode)) != string(job.Timestamp) {
		unused(startupKey+" is not timestamp", timestampKey)
	}
	return given
}
