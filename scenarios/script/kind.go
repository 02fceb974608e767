package script

// Kind is the name of a step.
type Kind string

// The steps that steer the sync.
const (
	Start   Kind = "start"
	Spawn   Kind = "spawn"
	Wait    Kind = "wait"
	Stop    Kind = "stop"
	Restart Kind = "restart"
	Once    Kind = "once"
	Reset   Kind = "reset"
)

// The steps that change data or let time pass.
const (
	OnSource    Kind = "source"
	OnTarget    Kind = "target"
	RunWorkload Kind = "workload"
	Sleep       Kind = "sleep"
)

// The faults, and the step that ends a pause or a stall.
const (
	Kill          Kind = "kill"
	Pause         Kind = "pause"
	Cut           Kind = "cut"
	Stall         Kind = "stall"
	RestartServer Kind = "restart-server"
	CrashServer   Kind = "crash-server"
	Rotate        Kind = "rotate"
	Purge         Kind = "purge"
	Resume        Kind = "resume"
)

// The checks.
const (
	Expect       Kind = "expect"
	ExpectQuery  Kind = "expect-query"
	ExpectSynced Kind = "expect-synced"
	ExpectError  Kind = "expect-error"
	Verify       Kind = "verify"
)

// Fault reports whether the step is meant to get in the sync's way.
func (k Kind) Fault() bool {
	switch k {
	case Kill, Pause, Cut, Stall, RestartServer, CrashServer, Rotate, Purge:
		return true
	}
	return false
}
